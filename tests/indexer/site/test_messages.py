"""What readers, writers, importers and jobs say reaches each page in its reader's language.

`test_french.py` checks that each template has its French.
"""

import ast
import pickle
import re
from string import Formatter

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import translation

from indexer.models import Job
from indexer.services.vocabulary.conflicts import conflict_sentence
from indexer.translation import translated
from keyco.errors import KeycoError
from keyco.messages import Message
from tests.conftest import ROOT
from tests.indexer.factories import make_record
from tests.indexer.state import url

SPEAKING_TO_PAGES = (
    "keyco/formats/**/*.py",
    "keyco/thesauri/*.py",
    "keyco/codings.py",
    "keyco/keyphrases.py",
    "keyco/records.py",
    "keyco/evaluation/held_out.py",
    "indexer/services/transfer/**/*.py",
    "indexer/services/suggestions/*.py",
    "indexer/services/quality/*.py",
    "indexer/services/records/updates.py",
    "indexer/services/db/locking.py",
)
TAKES_A_MESSAGE = re.compile(r"(KeycoError|IdentityError|Unreadable|Doubt|Refusal|Place|.*refusal)")
TAKES_A_TEMPLATE = re.compile(r"Message|_|n?gettext\w*|logger\.\w+|re\.\w+|.*\.execute")
SENTENCE = re.compile(r"\b(it|its|is|are|has|the|not|cannot|must) [a-z{]|^[a-z]+ \{\}")


def nodes_in(*patterns):
    for path in (path for pattern in patterns for path in ROOT.glob(pattern)):
        yield from ((path.name, node) for node in ast.walk(ast.parse(path.read_text())))


def calls(node, name):
    return isinstance(node, ast.Call) and name.fullmatch(ast.unparse(node.func))


def wording(node):
    """Return the text of a string literal, with `{}` for each value that is put into it."""
    if isinstance(node, ast.JoinedStr):
        return "".join(wording(part) or "{}" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def bypasses(node):
    """Yield what a page would show in English, among the node's own children."""
    if calls(node, TAKES_A_MESSAGE):
        for argument in node.args:
            built = isinstance(argument, ast.JoinedStr | ast.BinOp)
            # A worker would translate into its own language.
            early = calls(argument, re.compile(r"_|n?gettext|.*\.(format|join)"))
            if built or early or " " in wording(argument):
                yield argument
    elif calls(node, re.compile("Message")) and not isinstance(node.args[0], ast.Constant):
        yield node
    elif not (calls(node, TAKES_A_TEMPLATE) or isinstance(node, ast.Expr | ast.JoinedStr)):
        yield from (each for each in ast.iter_child_nodes(node) if SENTENCE.search(wording(each)))


def test_nothing_is_said_but_through_a_message():
    found = [
        f"{file}:{each.lineno}: {ast.unparse(each)}"
        for file, node in nodes_in(*SPEAKING_TO_PAGES)
        for each in bypasses(node)
    ]
    assert found == []


@pytest.mark.parametrize(
    "code",
    [
        'raise Unreadable("too long")',
        'file.refusal(f"{number}", error)',
        'raise KeycoError(_("Too long."))',
        'Refusal(place, reason + "!")',
        'fault = "the row breaks off"',
        'position = f"page {number}"',
        'Message(f"{count} rows")',
    ],
)
def test_the_ways_around_a_message_are_noticed(code):
    assert any(list(bypasses(node)) for node in ast.walk(ast.parse(code)))


def test_views_translate_the_errors_that_they_show():
    found = [
        f"{file}:{each.lineno}"
        for file, node in nodes_in("indexer/views/**/*.py", "indexer/forms/*.py")
        if isinstance(node, ast.ExceptHandler)
        for each in ast.walk(node)
        if ast.unparse(each) == f"str({node.name})"
    ]
    assert found == []


def test_each_french_template_has_the_fields_of_the_english():
    def fields(template):
        return {(name, spec) for _, name, spec, _ in Formatter().parse(template) if name}

    nodes = nodes_in("keyco/**/*.py", "indexer/**/*.py")
    templates = {wording(node.args[0]) for _, node in nodes if calls(node, re.compile("Message"))}
    assert len(templates) > 100
    with translation.override("fr"):
        assert [t for t in templates if fields(translation.gettext(t)) != fields(t)] == []


def test_a_message_is_english_text_until_it_is_translated():
    place = Message("record {number} (byte {offset:,})", number=1200, offset=34567)
    error = KeycoError(Message("{place}: {reason}", place=place, reason="the file is empty {x}"))
    copy = pickle.loads(pickle.dumps(error))
    assert str(copy) == translated(copy) == "record 1200 (byte 34,567): the file is empty {x}"
    with translation.override("fr"):
        french = translated(copy).split()
    assert " ".join(french) == "notice 1200 (octet 34 567) : the file is empty {x}"


def test_each_message_in_a_list_is_translated():
    sentence = conflict_sentence("split", "Vase", "Vase", ["Pot", "Jarre"])
    assert sentence.endswith("several concepts: “Pot”, “Jarre”.")
    with translation.override("fr"):
        assert " ".join(translated(sentence).split()).endswith("concepts : « Pot », « Jarre ».")


@pytest.fixture
def in_both_languages(finish, as_manager, untrained):
    """Return a function that runs a job, and gives its page in English and in French."""

    def pages(name, *arguments, **form):
        english = finish(url(name, *arguments), **form)
        job = url("job", Job.objects.latest("pk").pk)
        french = as_manager.get(job, headers={"Accept-Language": "fr"}).text
        return english, " ".join(french.split())

    return pages


@pytest.mark.parametrize(
    ("form", "name", "content", "english", "french"),
    [
        (
            "upload_records",
            "a.csv",
            "id,title\n1,Vases\n2,\n",
            ">a.csv, line 3: record 2 has no title",
            ">a.csv, ligne 3 : la notice 2 n’a ni titre ni résumé",
        ),
        (
            "upload_records",
            "a.csv",
            "id,title\n1,Vases\n1,Pots\n",
            "has another text at a.csv, line 3 (no record is usable",
            "a un autre texte dans a.csv, ligne 3 (aucune notice n’est utilisable",
        ),
        ("upload_vocabulary", "a.ttl", "", ">a.ttl: the file is", ">a.ttl : le fichier est vide"),
        ("upload_vocabulary", "a.txt", "Vase\nPot\n", "List of labels", "Liste de libellés"),
    ],
)
def test_a_stored_report_is_shown_in_each_readers_language(
    in_both_languages, form, name, content, english, french
):
    pages = in_both_languages(form, uploads=SimpleUploadedFile(name, content.encode()))
    assert english in pages[0]
    assert french in pages[1]


def test_the_report_of_a_commands_import_is_shown_in_french(as_manager, keyco, write, untrained):
    run = keyco("import_records", "d", write("csv", "id,title\n1,Vases\n2,\n"))
    assert "line 3: record 2 has no title" in run.out + run.err
    page = as_manager.get(url("import_report", 1), headers={"Accept-Language": "fr"})
    assert "ligne 3 : la notice 2 n’a ni titre" in " ".join(page.text.split())


def test_a_jobs_failure_is_shown_in_each_readers_language(in_both_languages, domain):
    make_record(domain)
    english, french = in_both_languages("export_records", format="tei")
    assert "no record can be written: record r1: it did not come as TEI" in english
    assert "aucune notice ne peut être écrite : notice r1 : elle n’a pas été importée" in french
    assert "aucune notice n’a de mots-clés" in in_both_languages("evaluate")[1]
