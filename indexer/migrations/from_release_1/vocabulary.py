"""Release 1's keyphrases, taken apart into what a thesaurus said, decisions and uses.

Release 1 kept only the outcome, so each decision is inferred from where a keyphrase differs from
what its thesaurus last stated. What everyone sees stays as it is.
"""

import json
from collections import defaultdict
from typing import Any
from urllib.parse import quote, urlsplit

from django.db.models import F

from keyco.keyphrases import fold, label_key
from keyco.matching import LabelMatch, match_label
from keyco.succession import last_successors
from keyco.thesauri.concepts import plain_note

_TYPE = ("rdf:type", "http://www.w3.org/2004/02/skos/core#Concept", "")
_DEPRECATED = ("owl:deprecated", "true", "^http://www.w3.org/2001/XMLSchema#boolean")
_COLUMNS = (
    *("key", "spelling", "proposed", "listed", "thesaurus_id"),
    *("matches", "homonyms", "successors", "successor_id", "note"),
)


def into_layers(apps: Any, schema_editor: Any) -> None:
    def table(name: str) -> Any:
        return apps.get_model("indexer", name).objects.using(schema_editor.connection.alias)

    table("Indexing").update(chosen=F("keyphrase"))
    for domain in table("Domain").all():
        _Conversion(table, domain).run()


class _Conversion:
    def __init__(self, table: Any, domain: Any) -> None:
        self.table, self.domain = table, domain
        self.rows = table("StoredKeyphrase").filter(domain=domain).order_by("pk").in_bulk()
        self.by_key = {row.key: row for row in self.rows.values()}
        self.labels: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
        self.labelled: defaultdict[tuple[str, str], list[Any]] = defaultdict(list)
        labels = table("Label").filter(domain=domain).order_by("pk")
        for pk, kind, text in labels.values_list("keyphrase", "kind", "text"):
            self.labels[pk, kind].append(text)
            self.labelled[label_key(text), kind].append(self.rows[pk])
        self.decisions: list[Any] = []

    def run(self) -> None:
        rows = list(self.rows.values())
        for row in rows:
            self.name(row)
        for row in rows:
            self.infer_merges(row)
        self.describe([row for row in rows if _is_stated(row)])
        for row in rows:
            self.infer_status(row)
        self.table("Decision").bulk_create(self.decisions, 500)
        self.follow_successors(rows)
        self.convert_uses()
        self.convert_reviews()
        self.table("Label").filter(domain=self.domain, kind="former_uri").delete()
        for row in rows:
            row.note = plain_note(row.note)
            values = {column: getattr(row, column) for column in _COLUMNS}
            self.table("StoredKeyphrase").filter(pk=row.pk).update(**values)

    def add_row(self, key: str, **fields: Any) -> Any:
        row = self.table("StoredKeyphrase").create(domain=self.domain, key=key, **fields)
        self.by_key[key] = self.rows[row.pk] = row
        return row

    def decide(self, row: Any, kind: str, **fields: Any) -> None:
        fields = {"label": row.label or row.uri, "made_at": None} | fields
        model = self.table("Decision").model
        self.decisions.append(model(domain=self.domain, keyphrase=row, kind=kind, **fields))

    def name(self, row: Any) -> None:
        """A rename changed a free term's key, which goes back to the label that it came with."""
        former = self.labels[row.pk, "former"]
        row.spelling, row.proposed = row.label, row.status == "proposed"
        if row.listed and not _is_stated(row) and not row.proposed:
            added = row.renamed and not (former or row.uri)
            self.decide(row, "addition" if added else "approval", text=row.label * added)
            row.renamed &= not added
        if row.renamed or row.stated_label not in ("", row.label):
            old = row.stated_label or next(reversed(former), row.label)
            # Unless another keyphrase has that label by now, and would be taken for this one.
            free = not (row.uri or self.labelled[label_key(old), "preferred"])
            if free and self.by_key.setdefault(label_key(old), row) is row:
                if label_key(old) != row.key:
                    del self.by_key[row.key]
                row.key, row.spelling = label_key(old), old
            known = [f"label:{row.stated_label}"] if row.stated_label else []
            self.decide(row, "rename", text=row.label, label=old, known=known)
        if row.kept_apart:
            self.decide(row, "no_merge")

    def infer_merges(self, row: Any) -> None:
        """A merge deleted its source, and left its label and URI on the target."""
        known = ["target:"] if row.stated_deprecated else []
        names = [(uri, "") for uri in self.labels[row.pk, "former_uri"]]
        if not _is_stated(row):
            names += [("", label) for label in self.labels[row.pk, "former"]]
            for synonym in self.labels[row.pk, "synonym"]:
                self.decide(row, "synonym", text=synonym)
        for uri, label in names:
            if (key := uri or label_key(label)) not in self.by_key:
                source = self.add_row(key, uri=uri, spelling=label, label=label, redirect=row)
                self.decide(source, "merge", other=row, known=known)
            elif label and self.by_key[key] is not row:
                self.decide(row, "synonym", text=label)

    def describe(self, rows: list[Any]) -> None:
        links = self.links(rows)
        thesauri: dict[str, Any] = {}
        model, tag = self.table("StoredDescription").model, f"@{self.domain.language}"
        descriptions = []
        for row in rows:
            host = (
                urlsplit(row.uri.replace("[", "")).netloc or ":".join(row.uri.split(":")[:2])[:40]
            )
            if host not in thesauri:
                fields = {"name": host[:200], "hosts": [host] if host else []}
                thesauri[host] = self.table("Thesaurus").create(domain=self.domain, **fields)
            row.thesaurus_id = thesauri[host].pk
            said = [
                _TYPE,
                ("skos:prefLabel", row.stated_label, tag),
                *(("skos:altLabel", text, tag) for text in self.labels[row.pk, "synonym"]),
                ("skos:scopeNote", row.note, tag),
                ("skos:notation", row.notation, "@"),
                *links[row.pk],
            ]
            # Release 1 did not tell a concept that an edition lacked from a deprecated one.
            succeeded = any(each[0] == "dct:isReplacedBy" for each in said)
            former = self.labels[row.pk, "former"]
            description = model(
                domain=self.domain,
                thesaurus_id=row.thesaurus_id,
                key=row.key,
                subject=_subject(row),
                statements=json.dumps(
                    sorted({s for s in said + [_DEPRECATED] * succeeded if s[1]})
                ),
                former_labels=[t for t in former if label_key(t) != label_key(row.stated_label)],
                missing=row.stated_deprecated and not succeeded,
            )
            descriptions.append(description)
        self.table("StoredDescription").bulk_create(descriptions, 500)

    def links(self, rows: list[Any]) -> defaultdict[int, list[tuple[str, str, str]]]:
        """Give a row to each concept that a link waited for, and return all links as statements."""
        loose = self.table("LooseLink").filter(source__domain=self.domain)
        waiting = list(loose.values_list("source", "kind", "uri"))
        waiting += [
            (row.pk, "successor", row.stated_successor)
            for row in rows
            if row.stated_deprecated and row.stated_successor not in ("", row.key)
        ]
        relations = self.table("Relation")
        for source, kind, key in waiting:
            target = self.by_key.get(key) or self.find(key) or self.add_row(key, uri=key)
            kind = "replaced_by" if kind == "successor" else kind
            relations.get_or_create(source_id=source, kind=kind, target=target)
        found = defaultdict(list)
        for source, kind, target in relations.filter(source__domain=self.domain).values_list(
            "source", "kind", "target"
        ):
            predicate = "dct:isReplacedBy" if kind == "replaced_by" else f"skos:{kind}"
            found[source].append((predicate, _subject(self.rows[target]), ""))
        return found

    def infer_status(self, row: Any) -> None:
        successor = self.rows.get(row.successor_id)
        stated = self.find(row.stated_successor) if row.stated_deprecated else None
        if row.status == "excluded":
            self.decide(row, "exclusion")
        elif row.status == "approved" and row.stated_deprecated:
            self.decide(row, "approval", known=["deprecated:"])
        elif row.status == "deprecated" and not (row.stated_deprecated and successor == stated):
            known = ["target:"] if successor and successor.stated_deprecated else []
            known += [f"successor:{stated.key}"] if stated else []
            self.decide(row, "deprecation", other=successor, known=known)
            if successor:
                successor.listed = True

    def follow_successors(self, rows: list[Any]) -> None:
        successors = {row.pk: row.successor_id for row in rows if row.successor_id}
        last = last_successors(successors)
        for pk, successor in successors.items():
            self.rows[pk].successors, self.rows[pk].successor_id = [successor], last.get(pk)

    def convert_uses(self) -> None:
        """A record that gave only a concept's label now carries that label, which leads to it."""
        uses = self.table("Indexing").filter(keyphrase__domain=self.domain).order_by()
        reviewed = self.table("Review").filter(undoes=None, undone_by=None).values("record")
        uses.filter(record__in=reviewed).update(by_label=False)
        for pk in list(uses.filter(by_label=True).values_list("keyphrase", flat=True).distinct()):
            row = self.rows[pk]
            if row.uri and (key := label_key(row.label)) not in self.by_key:
                named = {"spelling": row.label, "label": row.label}
                label = self.add_row(key, redirect=row, matches={"": [pk, pk]}, **named)
                self.table("Indexing").filter(keyphrase=pk, by_label=True).update(chosen=label)
        for pk in list(uses.filter(spelling="").values_list("keyphrase", flat=True).distinct()):
            unspelled = self.table("Indexing").filter(keyphrase=pk, spelling="")
            unspelled.update(spelling=self.rows[pk].spelling)
        for row in self.rows.values():
            if not (row.uri or row.redirect_id):
                self.note_homonyms(row)

    def note_homonyms(self, row: Any) -> None:
        """From now on an exact spelling decides among them, but not for the records it has."""
        found = (each for each in self.labelled[row.key, "preferred"] if each.uri)
        concepts = sorted((each for each in found if each.stated_label), key=lambda each: each.key)
        claims = [LabelMatch(c.key, c.label, deprecated=c.stated_deprecated) for c in concepts]
        row.homonyms = [each.pk for each in concepts]
        if len(concepts) > 1 and not (row.kept_apart or match_label("", claims)):
            exact = {each.label: match_label(each.label, claims) for each in concepts}
            row.matches = {text: [self.by_key[key].pk] * 2 for text, key in exact.items() if key}
            uses = self.table("Indexing").filter(keyphrase=row.pk, spelling__in=row.matches)
            uses.update(spelling="")

    def convert_reviews(self) -> None:
        reviews = self.table("Review").filter(record__domain=self.domain)
        for pk, chosen, previous in list(reviews.values_list("pk", "chosen", "previous")):
            uses = {"uses_after": self.uses(chosen), "uses_before": self.uses(previous)}
            self.table("Review").filter(pk=pk).update(**uses)

    def uses(self, entries: list[dict[str, Any]]) -> list[tuple[int, str, bool]]:
        """A keyphrase that was merged or withdrawn since is known by its label alone."""
        rows = (
            self.rows.get(each["keyphrase"])
            or self.find(each["label"])
            or self.proposal(each["label"])
            for each in entries
        )
        return list(
            dict.fromkeys((row.pk, "" if row.matches else row.spelling, False) for row in rows)
        )

    def find(self, name: str) -> Any:
        key = label_key(name)
        if row := self.by_key.get(name) or self.by_key.get(key):
            return self.rows.get(row.redirect_id, row)
        found = (self.labelled[key, kind] for kind in ("preferred", "former"))
        return next((rows[0] for rows in found if len(rows) == 1), None)

    def proposal(self, label: str) -> Any:
        key = label_key(label)
        row = self.add_row(key, spelling=label, label=label, proposed=True, status="proposed")
        fields = {"kind": "preferred", "text": label, "key": key, "folded": fold(label)}
        self.table("Label").create(domain=self.domain, keyphrase=row, **fields)
        return row


def _is_stated(row: Any) -> bool:
    return bool(row.stated_label or row.edition)


def _subject(row: Any) -> str:
    return row.uri or "urn:keyco:phrase:" + quote(row.stated_label or row.spelling, safe="")
