"""Three records in every format, written out from the formats' specifications."""

import io
import shutil
import subprocess
import zipfile

import openpyxl
import pytest

from keyco.formats import Entry, ReadOptions, Refusal, read, write_records

RECORDS = [
    ("a1", "La céramique du Fer", "Étude des amphores.", ["Céramique", "Âge du Fer"]),
    ("a2", "Le verbe français", "Une analyse de son œuvre.", ["Verbe"]),
    ("a3", "Côte et côté", "Un résumé très court.", ["Phonétique", "Accent"]),
]


def each(template, keyword, separator=""):
    return "".join(
        template.format(i=i, t=t, a=a, k=separator.join(keyword.format(k) for k in ks))
        for i, t, a, ks in RECORDS
    )


def iso2709(leader, *fields, encoding="utf-8"):
    """Lay out (tag, content) pairs, in which `$` starts a subfield."""
    directory = body = b""
    for tag, content in fields:
        data = content if isinstance(content, bytes) else content.encode(encoding)
        data = data.replace(b"$", b"\x1f") + b"\x1e"
        directory += b"%s%04d%05d" % (tag.encode(), len(data), len(body))
        body += data
    base = 24 + len(directory) + 1
    head = f"{base + len(body) + 1:05}{leader[5:12]}{base:05}{leader[17:]}".encode()
    return head + directory + b"\x1e" + body + b"\x1d"


def marcxml(leader, *fields):
    xml = f"<record><leader>{leader}</leader>"
    for tag, content in fields:
        if tag < "010":
            xml += f'<controlfield tag="{tag}">{content}</controlfield>'
            continue
        indicators, *subfields = content.split("$")
        xml += f'<datafield tag="{tag}" ind1="{indicators[0]}" ind2="{indicators[1]}">'
        xml += "".join(f'<subfield code="{s[0]}">{s[1:]}</subfield>' for s in subfields)
        xml += "</datafield>"
    return f"{xml}</record>\n".encode()


def collection(*records):
    return b'<collection xmlns="http://www.loc.gov/MARC21/slim">\n%s</collection>' % b"".join(
        records
    )


MARC21 = "00000nam a2200000 a 4500"
UNIMARC = "00000nam  2200000   450 "


def marc21(container):
    return b"".join(
        container(
            MARC21,
            ("001", i),
            ("245", f"10$a{t} /$cX."),
            ("520", f"  $a{a}"),
            *(("650", f" 6$a{k}.") for k in ks),
        )
        for i, t, a, ks in RECORDS
    )


def unimarc(container):
    return b"".join(
        container(
            UNIMARC,
            ("001", i),
            ("200", f"1 $a{t}$fX"),
            ("330", f"  $a{a}"),
            *(("606", f"  $a{k}$2rameau") for k in ks),
        )
        for i, t, a, ks in RECORDS
    )


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


TEI = (
    '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>{t}</title>'
    '</titleStmt><publicationStmt><idno type="inistIdentifier">{i}</idno></publicationStmt>'
    "</fileDesc><profileDesc><abstract><p>{a}</p></abstract><textClass>"
    '<keywords scheme="inist-francis" xml:lang="fr">{k}</keywords>'
    "</textClass></profileDesc></teiHeader></TEI>\n"
)
MODS = (
    "<mods><titleInfo><title>{t}</title></titleInfo><abstract>{a}</abstract>{k}"
    "<recordInfo><recordIdentifier>{i}</recordIdentifier></recordInfo></mods>\n"
)
OAI = (
    '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">'
    "<ListRecords>\n{}</ListRecords></OAI-PMH>"
)
TOPIC = "<subject><topic>{}</topic></subject>"
DC = (
    "<record><header><identifier>{i}</identifier></header><metadata>"
    '<dc xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{t}</dc:title>'
    "<dc:description>{a}</dc:description>{k}</dc></metadata></record>\n"
)
TEXT_FILES = {
    "jsonl": (
        "f.jsonl",
        each(
            '{{"id": "{i}", "title": "{t}", "abstract": "{a}", "keyphrases": [{k}]}}\n',
            '"{}"',
            ", ",
        ),
    ),
    "csv": (
        "f.csv",
        '"id","title","abstract","keyphrases"\n' + each('"{i}","{t}","{a}","{k}"\n', "{}", "; "),
    ),
    "tsv": (
        "f.tsv",
        "Mots-clés\tTitre\tIdentifiant\tRésumé\tAnnée\n"
        + each("{k}\t{t}\t{i}\t{a}\t9\n", "{}", ";"),
    ),
    "ris": (
        "f.ris",
        each("TY  - JOUR\nID  - {i}\nTI  - {t}\nAB  - {a}\n{k}ER  - \n\n", "KW  - {}\n"),
    ),
}
FILES = {
    **{name: (filename, text.encode()) for name, (filename, text) in TEXT_FILES.items()},
    "tei": ("f.xml", f"<teiCorpus>\n{each(TEI, '<term>{}</term>')}</teiCorpus>".encode()),
    "mods": (
        "f.xml",
        f"<modsCollection>\n{each(MODS, TOPIC)}</modsCollection>".encode(),
    ),
    "dc": ("f.xml", OAI.format(each(DC, "<dc:subject>{}</dc:subject>")).encode()),
    "marc21": ("f.mrc", marc21(iso2709)),
    "unimarc": ("f.mrc", unimarc(iso2709)),
    "marc21-xml": ("f.xml", collection(marc21(marcxml))),
    "unimarc-xml": ("f.xml", collection(unimarc(marcxml))),
    "xlsx": (
        "f.xlsx",
        workbook(
            s=[
                ["id", "title", "abstract", "keywords"],
                *([*r[:3], ";".join(r[3])] for r in RECORDS),
            ]
        ),
    ),
    "deft": (
        "f.zip",
        zipped(
            {"d/ref": each("{i}.txt\t{k};\n", "{}", "; ")}
            | {f"d/txt/{i}.txt": f"{t}\n{a}\n" for i, t, a, _ in RECORDS}
        ),
    ),
    "inspec": (
        "f.zip",
        zipped(
            {f"{i}.abstr": f"{t}\n{a}\n" for i, t, a, _ in RECORDS}
            | {f"{i}.contr": "; ".join(ks) for i, _, _, ks in RECORDS}
        ),
    ),
    "text": (
        "f.zip",
        zipped(
            {f"{i}.txt": f"{t}\n{a}\n" for i, t, a, _ in RECORDS}
            | {f"{i}.key": "\n".join(ks) for i, _, _, ks in RECORDS}
        ),
    ),
}


class Read:
    """What reading some paths gave."""

    def __init__(self, *paths, **options):
        items = list(read(paths, ReadOptions(**options)))
        self.entries = [item for item in items if isinstance(item, Entry)]
        self.refused = [item for item in items if isinstance(item, Refusal)]
        self.refusals = [str(item) for item in self.refused]
        self.records = [entry.record for entry in self.entries]
        self.labels = [[k.label or k.uri for k in record.keyphrases] for record in self.records]
        self.rows = [
            (record.id, record.title, record.abstract, labels)
            for record, labels in zip(self.records, self.labels, strict=True)
        ]


def assert_strictly_valid(data):
    """Have xmllint read a TEI file, or each one of a zip file. It only warns of a bad `xml:id`."""
    if not shutil.which("xmllint"):
        pytest.skip("xmllint is not installed (Debian's libxml2-utils)")
    documents = [data]
    if zipfile.is_zipfile(io.BytesIO(data)):
        archive = zipfile.ZipFile(io.BytesIO(data))
        documents = map(archive.read, archive.namelist())
    for document in documents:
        result = subprocess.run(["xmllint", "--noout", "-"], input=document, capture_output=True)
        assert (result.returncode, result.stderr) == (0, b""), result.stderr.decode()


def written(records, format, **options):
    data = io.BytesIO()
    assert write_records(records, data, format, **options) == []
    if format == "tei":
        assert_strictly_valid(data.getvalue())
    return data.getvalue()
