from keyco import DomainModel, Keyphrase, Record
from keyco.omissions.leaving_out import assigned_without_themselves


def test_a_record_left_out_with_others_is_helped_by_its_sibling_and_not_by_itself():
    """Of 300 records, three are left out at a time. Each pair shares a word and a keyphrase."""
    words = [f"{a}{b}{c}ite" for a in "bdfgk" for b in "aeiou" for c in "lmnprt"]
    records = [
        Record(f"{word}{n}", f"La {word}", keyphrases=(Keyphrase(f"Pair {at}"), own))
        for at, word in enumerate(words)
        for n, own in enumerate([Keyphrase(f"First {at}"), Keyphrase(f"Second {at}")])
    ]
    model = DomainModel.build(records, language="fr")

    assigned = assigned_without_themselves(model, records[:20], 0)

    for record, suggestions in zip(records[:20], assigned, strict=True):
        shared, own = (each.label for each in record.keyphrases)
        labels = [each.label for each in suggestions]
        assert shared in labels[:2]
        assert own not in labels
