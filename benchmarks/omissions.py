"""How many removed keyphrases the list of probable omissions recovers in its first 100 lines.

One keyphrase is removed at random from each of 50 records of a training part. The domain is then
trained on the damaged records, and judges them as the Upkeep page's job does.
"""

import random
from argparse import ArgumentParser
from dataclasses import replace

from benchmarks.corpora import CORPORA, add_corpora_option
from benchmarks.markdown import header, row
from keyco.formats import read_records
from keyco.learning.training import train
from keyco.omissions.conditional import OmissionFinder
from keyco.omissions.leaving_out import assigned_without_themselves
from keyco.records import Record

DAMAGED = 50
LINES = 100, 300


def damage(records: list[Record], seed: int) -> tuple[list[Record], set[tuple[str, str]]]:
    """Return the records afterwards, and each removed pair of an id and a keyphrase's key."""
    chance = random.Random(seed)
    chosen = chance.sample([each for each in records if len(each.keyphrases) > 1], DAMAGED)
    removed = {(each.id, chance.choice(each.keyphrases).key) for each in chosen}

    def without(record: Record) -> Record:
        kept = (each for each in record.keyphrases if (record.id, each.key) not in removed)
        return replace(record, keyphrases=tuple(kept))

    return list(map(without, records)), removed


def measure(name: str, seed: int) -> None:
    records, removed = damage(list(read_records(CORPORA[name].train)), seed)
    model = train(records, language=records[0].language)
    model.closed = True
    found = OmissionFinder(model, records).find(records)
    listed = [(-each.score, each.record.id, each.keyphrase.key) for each in found]
    assigned = assigned_without_themselves(model, records, 0)
    ranker_alone = [
        (-each.score, record.id, each.keyphrase.key)
        for record, suggestions in zip(records, assigned, strict=True)
        for each in suggestions
        if each.keyphrase and each.keyphrase.key not in {own.key for own in record.keyphrases}
    ]
    in_use = {each.key for record in records for each in record.keyphrases}
    recovered = (
        sum(line[1:] in removed for line in sorted(lines)[:length])
        for lines in (listed, ranker_alone)
        for length in LINES
    )
    row(name, str(seed), str(sum(key in in_use for _, key in removed)), *map(str, recovered))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_corpora_option(parser, ["linguistics", "inspec-contr"])
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    options = parser.parse_args()
    lengths = [f"{what}, first {length}" for what in ("list", "ranker alone") for length in LINES]
    header("corpus", "seed", "still in the vocabulary", *lengths)
    for name in options.corpora:
        for seed in options.seeds:
            measure(name, seed)


if __name__ == "__main__":
    main()
