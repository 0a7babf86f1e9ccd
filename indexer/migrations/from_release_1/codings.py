"""What the sources that release 1 stored say of their records' keyphrases."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from indexer.services.vocabulary.deriving.codings import ThesaurusName, scheme_of
from keyco.codings import as_text, commonest_coding, from_text
from keyco.formats import RECORD_FORMATS, ReadOptions
from keyco.formats.changes import same_in_ascii
from keyco.formats.files import File
from keyco.formats.raw_records import RawRecord, keyed_subject
from keyco.keyphrases import Keyphrase, label_key
from keyco.scratch import scratch_folder

_BATCH = 500
_FORM_TAGS = {("marc21", "655"), ("unimarc", "608")}

logger = logging.getLogger(__name__)


def fill_codings(apps: Any, schema_editor: Any) -> None:
    def table(name: str) -> Any:
        return apps.get_model("indexer", name)._base_manager.using(schema_editor.connection.alias)

    with scratch_folder() as folder:
        for domain in table("Domain").all():
            filling = _Filling(table, domain, folder)
            sources = table("StoredSource").filter(record__domain=domain).order_by("pk")
            pks = iter(list(sources.values_list("pk", flat=True)))
            while batch := list(islice(pks, _BATCH)):
                filling.code_records(list(sources.filter(pk__in=batch)))
            filling.code_keyphrases()


class _Filling:
    def __init__(self, table: Any, domain: Any, folder: Path) -> None:
        self.table, self.domain, self.folder = table, domain, folder
        self.rows = table("StoredKeyphrase").filter(domain=domain).in_bulk()
        merges = table("Decision").filter(domain=domain, kind="merge")
        self.merged_into = set(merges.values_list("other", flat=True))

    def code_records(self, sources: Sequence[Any]) -> None:
        pks = [source.pk for source in sources]
        uses, reviews = defaultdict(list), defaultdict(list)
        for use in self.table("Indexing").filter(record__in=pks):
            uses[use.record_id].append(use)
        for review in self.table("Review").filter(record__in=pks).order_by("pk"):
            reviews[review.record_id].append(review)
        coded = defaultdict(list)
        for source in sources:
            history = reviews[source.pk]
            if not (history[0].uses_before if history else uses[source.pk]):
                continue  # It came as pending, so no keyphrase is from its source.
            names = [(use.chosen_id, use.spelling) for use in uses[source.pk]]
            names += [(use[0], use[1]) for review in history for use in review.uses_before]
            codings = self.codings(source, names)
            for use in uses[source.pk]:
                coded[codings.get(use.chosen_id, "")].append(use.pk)
            for review in history:
                lists = {
                    name: [[*use[:3], codings.get(use[0], "")] for use in getattr(review, name)]
                    for name in ("uses_before", "uses_after")
                }
                self.table("Review").filter(pk=review.pk).update(**lists)
        coded.pop("", None)
        for coding, ids in coded.items():
            self.table("Indexing").filter(pk__in=ids).update(coding=coding)

    def codings(self, source: Any, names: Sequence[tuple[int, str]]) -> dict[int, str]:
        """Return the coding of each keyphrase that is a subject of the source.

        Tell the source of the subjects that release 1 read otherwise, or an export would take
        them for ones that an indexer has dropped.
        """
        chosen = {key: pk for pk, spelling in names for key in self.keys(pk, spelling)}
        codings: dict[int, str] = {}
        unmatched = []
        for subject in self.subjects(source):
            pk = chosen.get(subject.uri) or chosen.get(label_key(subject.label))
            if pk is None:
                unmatched.append(subject)
            else:
                codings.setdefault(pk, as_text(subject))
        read_as = {}
        for subject in unmatched if source.format != "tei" else ():
            # Release 1 guessed at character sets, and so may have spelled it otherwise.
            misread = not (subject.label.isascii() or _is_form(subject))
            taken = codings.keys() | self.merged_into
            left = ((pk, text) for pk, text in names if misread and pk not in taken)
            pk, spelling = next((n for n in left if same_in_ascii(subject.label, n[1])), (None, ""))
            if pk is not None:
                codings[pk] = as_text(subject)
            if pk is not None or _was_passed_over(subject, bytes(source.data)):
                read_as[subject.label] = spelling
        if read_as:
            self.table("StoredSource").filter(pk=source.pk).update(read_as=read_as)
        return codings

    def keys(self, pk: int, spelling: str) -> Iterator[str]:
        row = self.rows[pk]
        # A merge gave its target the uses of another keyphrase, with their spelling.
        merged = (row.redirect_id or pk) in self.merged_into
        yield from filter(
            None, (row.key, label_key(row.spelling), "" if merged else label_key(spelling))
        )

    def subjects(self, source: Any) -> list[Keyphrase]:
        file = File("source", self.folder / "source")
        file.path.write_bytes(source.data)
        options = ReadOptions(language=self.domain.language)
        try:
            (raw,) = RECORD_FORMATS[source.format].module.read(file, options)
            assert isinstance(raw, RawRecord)
            schemes = (scheme for scheme in raw.schemes if scheme.name == source.subjects)
            return [keyed_subject(each)[1] for scheme in schemes for each in scheme.subjects]
        except Exception:  # Whatever the reason, the record itself is whole without them.
            logger.warning("Record %s gets no codings: its source cannot be read", source.pk)
            return []

    def code_keyphrases(self) -> None:
        votes: defaultdict[int, Counter[str]] = defaultdict(Counter)
        uses = self.table("Indexing").filter(record__domain=self.domain).exclude(coding="")
        for pk, coding in uses.order_by().values_list("chosen", "coding").iterator():
            votes[pk][coding] += 1
        codings = {pk: commonest_coding(counts) for pk, counts in votes.items()}
        labels = [(self.rows[pk].matches.get(""), coding) for pk, coding in codings.items()]
        headings = {match[0]: coding for match, coding in labels if match} | codings
        thesauri = self.table("Thesaurus").filter(domain=self.domain)
        names = {each.pk: ThesaurusName(each.name, each.named) for each in thesauri}
        changed = []
        for pk, row in self.rows.items():
            row.coding = codings.get(pk, "")
            if row.redirect_id is None:
                row.heading = headings.get(pk, "")
                carried = from_text(row.heading)
                row.scheme = scheme_of(
                    carried, row.uri, names.get(row.thesaurus_id, ThesaurusName())
                )
                row.type, row.notation = carried.type or "", row.notation or carried.notation
            if row.coding or row.heading or row.scheme:
                changed.append(row)
        columns = ["coding", "heading", "scheme", "type", "notation"]
        self.table("StoredKeyphrase").bulk_update(changed, columns, 100)


def _was_passed_over(subject: Keyphrase, data: bytes) -> bool:
    """Release 1 read no form heading, and took any with a field 883 for machine-made."""
    return _is_form(subject) or b"\\p" in data


def _is_form(subject: Keyphrase) -> bool:
    field = subject.marc_field
    return field is not None and (field.dialect, field.tag) in _FORM_TAGS
