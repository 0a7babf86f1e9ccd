"""Real exports and thesauri. The counts and values here were read from the files themselves."""

import pytest

from keyco.formats import ReadOptions, read_vocabulary
from tests.keyco.formats.samples import Read

SCALES = "Cellular structure of dinosaur scales"
YSO = "http://www.yso.fi/onto/yso/"
# For each file: its number of records, and the first one's id, start of title and first subject.
RECORDS = {
    "annif/documents.csv": (6404, None, "Läntinen kristillistymis", f"{YSO}p2557"),
    "annif/documents.jsonl": (6404, None, "Läntinen kristillistymis", f"{YSO}p2557"),
    "annif/documents.tsv": (6404, None, "Läntinen kristillistymis", f"{YSO}p2557"),
    "annif/fulltext": (3, "385445", "Miten löydän maailman", "antiikki"),
    "csv/abes-rameau-six-indexers.csv": (100, "000308838", "Les sommets de l'État", None),
    "csv/zotero.csv": (10, "YVC6GC78", SCALES, "article"),
    "hal-tei/conditor-hal1.xml": (1, "hal-01103402", "Évolution des effets", None),
    "hal-tei/conditor-hal2.xml": (1, "hal-01213935", "A Linear Interpolation", None),
    "hal-tei/conditor-hal_meeting.xml": (1, "hal-01994552", "Detecting highly", None),
    "hal-tei/conditor-sudoc1.xml": (1, "176728937", "Les freins à", "Médecins généralistes"),
    "hal-tei/hal-export-anses-01903744.xml": (1, "anses-01903744", "Is Drinking Water", None),
    "inist-tei/chimie_91-0048510_tei.xml": (1, "91-0048510", "Solvatation", "Thallium «II» Ion"),
    "marc21-iso2709/diacritic.dat": (
        1,
        "17091269",
        "Amateur media : social",
        "Social media -- Law and legislation",
    ),
    "marc21-iso2709/marc.dat": (20, "11778504", "The pragmatic", "Computer programming"),
    "marc21-iso2709/marc8.dat": (1, "2", "Escape from loneliness", "Loneliness"),
    "marc21-iso2709/test.dat": (
        10,
        "fol05731351",
        "ActivePerl",
        "Perl (Computer program language)",
    ),
    "marc21-iso2709/utf8_with_leader_flag.dat": (1, "2", "Escape from loneliness", "Loneliness"),
    "marc21-xml/batch.xml": (2, "5637241", "The Great Ray Charles", "Jazz -- 1951-1960"),
    "marc21-xml/test.xml.gz": (10, "990037818200205131", "Maurice Duruflé Requiem", "Requiems"),
    "mods/abstract_xml.xml": (1, None, "", None),
    "mods/example.xml": (3, "FSU_2010002_J1232_SR5-02", "Fire Line System", "Concert halls"),
    "oai-dc/getrecord-1.xml": (1, "hdl:1765/315", "De vrouwenbeweging", "social movement internet"),
    "oai-dc/getrecord-2.xml": (1, "hdl:1765/1162", "Has the tradeoff", "Productivity"),
    "oai-dc/listrecords-small.xml": (16, "hdl:1765/308", "Kijken in het brein", "neuroimaging"),
    "ris/embase.ris": (10, "10.1038/s41467-024-48400-3", SCALES, "keratin"),
    "ris/endnote.ris": (10, "889", "Description of a new specimen", "article"),
    "ris/scopus.ris": (10, "10.1038/s41467-024-46843-2", "Global latitudinal", "Animals"),
    "ris/zotero.ris": (10, "10.1038/s41467-024-48400-3", SCALES, "article"),
    "unimarc-iso2709/bnf-bib.mrc": (6, "FRBNF323046990000009", "Greek printing types, 1465", None),
    "unimarc-iso2709/short.bnr.1993.mrc": (
        10,
        "000000100",
        # Its library encoded it twice. That is valid UTF-8, which is read as it stands.
        "3 numarali mÃ¼himme",
        "Arhive turceÅ\x9fti",
    ),
    "unimarc-xml/bnf-bib.xml": (6, "FRBNF323046990000009", "Greek printing types, 1465", None),
    "unimarc-xml/sudoc-thesis.xml": (
        1,
        "184322707",
        "État des lieux",
        "Bison d'Amérique -- Élevage",
    ),
}
# For each file: a language, its number of concepts, and the end of one's URI with its label.
VOCABULARIES = {
    "annif/subjects.csv": ("fi", 125, "p10174", "fosfaattianalyysi"),
    "annif/subjects.tsv": ("fi", 125, "p10295", "kykladinen kulttuuri"),
    "pactols/pactols_sujets_activites.rdf": ("fr", 596, "pcrtKJVpuP3AET", "architecture"),
    "pactols/pactols_sujets_entites_materielles.rdf": ("fr", 1707, "pcrthiOYVkEyZg", "mât"),
    "pactols/pactols_sujets_entites_temporelles.rdf": (
        "fr",
        627,
        "crtFFSgMHpkoL",
        "bataille de Marathon",
    ),
    "skos-rdfxml/deft2016-archeologie-figure2-TRANSCRIBED.rdf": ("fr", 6, "ma_97567", "Académie"),
    "skos-rdfxml/inist-catsem.rdf": ("fr", 110, "/catsem/OBJC/", "Objet céleste"),
    "skos-rdfxml/loterre-sample.rdf": ("de", 3, "#mashed", "Kartoffelpüree"),
    "skos-rdfxml/pactols_sujets_processus_naturels.rdf": (
        "fr",
        101,
        "pcrtKPzJU4VDa5",
        "extinction",
    ),
    "skos-rdfxml/yso-archaeology.rdf": ("sv", 130, "p10415", "myntfynd"),
    "skos-turtle/tadirah_2.0.3.ttl": ("en", 168, "/preprocessing", "Preprocessing"),
    "skos-turtle/yso-archaeology.ttl": ("fi", 130, "p29546", "muinais-DNA"),
}


@pytest.mark.parametrize("name", RECORDS)
def test_a_file_of_records(shared_data, name):
    count, identifier, title, subject = RECORDS[name]

    result = Read(shared_data / "formats" / name)

    assert (len(result.records), result.refusals) == (count, [])
    assert identifier in (None, result.records[0].id)
    assert result.records[0].title.startswith(title)
    assert next(iter(result.labels[0]), None) == subject


@pytest.mark.parametrize("name", VOCABULARIES)
def test_a_vocabulary(shared_data, name):
    language, count, uri, label = VOCABULARIES[name]

    result = read_vocabulary([shared_data / "formats" / name], ReadOptions(language=language))

    assert (len(result.keyphrases), result.refusals) == (count, ())
    assert [k.label for k in result.keyphrases if k.uri.endswith(uri)] == [label]
    assert not any(keyphrase.deprecated for keyphrase in result.keyphrases)


def test_mods_records_without_a_text_of_their_own_are_refused(shared_data):
    (hosted,) = Read(shared_data / "formats/mods/abstract_xml.xml").records
    result = Read(shared_data / "formats/mods/subject_xml.xml")

    assert (hosted.title, hosted.abstract) == ("", "Remain calm! This is only a test!")
    assert (len(result.records), len(result.refusals)) == (0, 6)


def test_the_abes_table_gives_an_indexers_keyphrases_once_mapped(shared_data):
    path = shared_data / "formats/csv/abes-rameau-six-indexers.csv"

    assert Read(path, columns={"keyphrases": "INDEX_JMF"}).labels[1] == [
        "Intellectuels français -- Sociologie",
        "Intellectuels -- France -- 1958-.... (5e République)",
    ]


def test_the_archaeology_tei_files_give_what_the_json_lines_hold(shared_data):
    corpus = shared_data / "corpora/archaeology"
    expected = sorted(Read(corpus / "train.jsonl", corpus / "test.jsonl").rows)

    assert len(expected) == 100
    assert sorted(Read(corpus / "tei", language="fr").rows) == expected


@pytest.mark.parametrize(
    ("layout", "subjects", "lines"),
    [
        ("linguistics/test", "", "linguistics/test.jsonl"),
        ("inspec/Test.zip", "", "inspec/contr-test.jsonl"),
        ("inspec/Test.zip", "uncontr", "inspec/uncontr-test.jsonl"),
    ],
)
def test_a_corpus_in_its_first_layout_gives_what_its_json_lines_hold(
    shared_data, layout, subjects, lines
):
    corpora = shared_data / "corpora"

    assert sorted(Read(corpora / layout, subjects=subjects).rows) == sorted(
        Read(corpora / lines).rows
    )
