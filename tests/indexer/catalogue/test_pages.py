from io import BytesIO
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from indexer.models import Domain, Job, Keyphrase, Membership, Record, Review
from indexer.services import browsing, curating
from tests.indexer.catalogue.state import content, indexing, keyphrase, shown, vocabulary
from tests.indexer.factories import make_domain, make_keyphrase, make_record

pytestmark = pytest.mark.usefixtures("untrained")


def url(name, *arguments):
    return reverse(name, args=["d", *arguments])


def text(response):
    return response.content.decode()


@pytest.fixture
def finish(manager, run_jobs):
    """Return a function that posts a form which starts a job, and gives the job's last page."""

    def post(address, **data):
        response = manager.post(address, data)
        run_jobs()
        return text(manager.get(response.url))

    return post


def upload(name, content):
    return SimpleUploadedFile(name, content.encode())


def latest(name):
    return url(name, Job.objects.latest("pk").pk)


def test_an_import_is_previewed_mapped_and_confirmed(finish):
    table = upload("notices.csv", "N,Quoi,Sur\n1,Les vases,Vase\n2,,Pot\n")
    page = finish(url("upload_records"), uploads=table)
    assert "Choose the column of the title" in page
    assert "Confirm the import" not in page
    mapping = {"id": "N", "title": "Quoi", "keyphrases": "Sur"}

    page = finish(latest("preview_import"), **mapping)
    assert "Les vases" in page
    assert not Record.objects.exists()

    page = finish(latest("confirm_import"), **mapping)
    assert indexing() == {"1": ["Vase"]}
    assert ">notices.csv, line 3: " in page


def test_options_that_were_not_previewed_are_previewed_before_anything_is_imported(finish):
    table = upload("notices.csv", "id,title,keywords,Cote\n1,Les vases,Vase,B-12\n")
    finish(url("upload_records"), uploads=table)
    mapping = {"id": "id", "title": "title", "keyphrases": "Cote"}

    assert "B-12" in finish(latest("confirm_import"), **mapping)
    assert not Record.objects.exists()

    finish(latest("confirm_import"), **mapping)
    assert indexing() == {"1": ["B-12"]}


def test_the_list_of_jobs_does_not_call_a_preview_done(finish, manager):
    finish(url("upload_records"), uploads=upload("notices.csv", "id,title\n1,Les vases\n"))
    page = text(manager.get(url("jobs")))
    assert ">preview only<" in page
    assert ">done<" not in page


def test_a_preview_is_confirmed_once(finish, manager, thesaurus):
    finish(url("upload_vocabulary"), uploads=upload("t.ttl", thesaurus(a="Vase").read_text()))
    confirm = latest("confirm_import")
    assert vocabulary() == {}

    finish(confirm)
    again = manager.post(confirm, follow=True)

    assert vocabulary() == {"Vase <a>": "approved"}
    assert "no longer kept" in text(again)
    assert Job.objects.count() == 2


def test_an_unusable_file_is_named_with_its_cause(finish):
    page = finish(url("upload_records"), uploads=upload("<b>.jsonl", ""))

    assert ">&lt;b&gt;.jsonl: the file is empty" in page


@pytest.mark.parametrize(
    ("names", "cause"), [([], "required"), (["a", "a"], "Two files are named")]
)
def test_an_upload_that_cannot_start_says_why(manager, names, cause):
    response = manager.post(url("upload_records"), {"uploads": [upload(n, "x") for n in names]})

    assert cause in text(response)
    assert not Job.objects.exists()


@pytest.mark.parametrize(
    ("what", "format", "name"),
    [("records", "csv", "d.csv"), ("vocabulary", "skos-turtle", "d-vocabulary.ttl")],
)
def test_a_download_is_what_the_command_writes(
    finish, manager, domain, keyco, tmp_path, what, format, name
):
    make_record(domain, keyphrases=["Vase"])
    keyco(f"export_{what}", "d", "--output", tmp_path / name)

    assert name in finish(url(f"export_{what}"), format=format)

    job = Job.objects.get()
    download = manager.get(url("job_file", job.pk, job.files.get().pk))
    assert download.getvalue() == (tmp_path / name).read_bytes()


def test_tei_is_downloaded_as_a_file_for_each_record(finish, manager):
    tei = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
        <titleStmt><title>Les vases</title></titleStmt></fileDesc></teiHeader></TEI>"""
    finish(url("upload_records"), uploads=upload("vases.xml", tei))
    finish(latest("confirm_import"))

    assert "d.zip" in finish(url("export_records"), format="tei.zip")

    job = Job.objects.get(kind="export")
    archive = ZipFile(BytesIO(manager.get(url("job_file", job.pk, job.files.get().pk)).getvalue()))
    (name,) = archive.namelist()
    assert b"<title>Les vases</title>" in archive.read(name)


@pytest.fixture
def stocked(keyco, dump, thesaurus, domain):
    keyco("import_records", "d", dump(a=["Vase", "Été"], b=["Vase", "Été", "Feu"], c=["Vase"]))
    keyco("import_vocabulary", "d", thesaurus(a='récipient en terre; skos:altLabel "vase"@fr'))


@pytest.mark.usefixtures("stocked")
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({}, [("Vase", 3), ("Été", 2), ("Feu", 1), ("récipient en terre <a>", 0)]),
        ({"order": "label"}, [("Été", 2), ("Feu", 1), ("récipient en terre <a>", 0), ("Vase", 3)]),
        ({"q": "TERRE recip"}, [("récipient en terre <a>", 0)]),
        ({"q": "vas", "order": "unknown"}, [("Vase", 3), ("récipient en terre <a>", 0)]),
        ({"q": "http://example.org/a"}, [("récipient en terre <a>", 0)]),
        ({"q": "%"}, []),
        ({"status": "excluded"}, []),
    ],
)
def test_the_vocabulary_is_searched_and_sorted(manager, query, expected):
    rows = manager.get(url("vocabulary"), query).context["rows"]

    assert [(shown(row.keyphrase), row.uses) for row in rows] == expected


@pytest.mark.usefixtures("stocked")
def test_a_keyphrase_shows_its_records_and_neighbours(manager):
    context = manager.get(url("keyphrase", keyphrase("Vase").pk)).context

    assert [record.identifier for record in context["latest"]] == ["c", "b", "a"]
    assert [(each.keyphrase.label, each.uses) for each in context["neighbours"]] == [
        ("Été", 2),
        ("Feu", 1),
    ]


@pytest.mark.usefixtures("stocked")
def test_pages_make_as_many_queries_for_many_keyphrases_as_for_few(manager, domain):
    def queries():
        counts = []
        for address in (
            url("vocabulary"),
            url("keyphrase", keyphrase("Vase").pk),
            url("merge_offers"),
        ):
            with CaptureQueriesContext(connection) as captured:
                manager.get(address)
            counts.append(len(captured))
        return counts

    few = queries()
    for number in range(10):
        make_record(domain, keyphrases=["Vase", f"Vase {number}"])
        make_keyphrase(domain, f"Vase {number}", f"urn:x:{number}")

    assert queries() == few


@pytest.mark.usefixtures("stocked")
def test_each_action_has_its_address(manager):
    def act(name, label, /, **data):
        return text(manager.post(url(name, keyphrase(label).pk), data, follow=True))

    assert "by a merge" in act("rename_keyphrase", "Feu", label="été")
    act("exclude_keyphrase", "Vase")
    act("deprecate_keyphrase", "Feu", target=keyphrase("Été").pk)
    assert "Choose another" in act("merge_keyphrase", "Été", target="x")
    act("merge_keyphrase", "Été", target=keyphrase("Vase").pk)
    manager.post(url("add_to_vocabulary"), {"label": "Eau"})

    assert vocabulary() == {
        "Vase": "excluded",
        "Feu": "deprecated",
        "Eau": "approved",
        "récipient en terre <a>": "approved",
    }
    act("approve_keyphrase", "Vase")
    assert vocabulary()["Vase"] == "approved"


@pytest.mark.usefixtures("stocked")
@pytest.mark.parametrize(
    ("answer", "label", "left"),
    [("a", "récipient en terre <a>", 0), ("apart", "Vase", 0), ("", "Vase", 1)],
)
def test_an_offer_is_taken_declined_or_left(manager, domain, answer, label, left):
    value = keyphrase(label).pk if answer == "a" else answer

    manager.post(url("decide_offers"), {str(keyphrase("Vase").pk): value})

    assert (indexing()["c"], browsing.offered(domain).count()) == ([label], left)


def test_ticked_proposals_of_this_domain_are_approved(manager, domain):
    ticked, _ = (make_keyphrase(domain, label, status="proposed") for label in "AB")
    foreign = make_keyphrase(make_domain("other"), "C", status="proposed")

    manager.post(url("approve_keyphrases"), {"keyphrase": [ticked.pk, foreign.pk, "x"]})

    assert list(Keyphrase.objects.filter(status="approved")) == [ticked]


def test_another_domains_keyphrase_is_not_found(manager):
    foreign = make_keyphrase(make_domain("other"), "Secret")

    assert manager.get(url("keyphrase", foreign.pk)).status_code == 404
    assert manager.post(url("exclude_keyphrase", foreign.pk)).status_code == 404


def test_settings_are_checked_and_saved(manager):
    given = {"name": "Fouilles", "closed": "on", "topic_lambda": 0.2, "keyphrase_lambda": 0.5}
    assert manager.post(url("domain_settings"), given | {"topic_lambda": 2}).status_code == 200
    assert Domain.objects.get().name == "Archéologie"

    manager.post(url("domain_settings"), given)

    assert Domain.objects.values_list("name", "closed", "topic_lambda").get() == (
        "Fouilles",
        True,
        0.2,
    )


@pytest.fixture
def admin(manager):
    User.objects.update(is_superuser=True)
    return manager


def test_an_admin_creates_a_domain_with_a_free_short_name(admin):
    given = {"name": "Chimie", "language": "de"}

    assert "already exists" in text(admin.post(reverse("new_domain"), given | {"slug": "d"}))
    admin.post(reverse("new_domain"), given | {"slug": "chimie"})

    assert Domain.objects.values_list("name", "language").get(slug="chimie") == ("Chimie", "de")


@pytest.mark.usefixtures("stocked")
def test_a_domain_is_deleted_only_by_its_name_and_alone(admin):
    make_record(make_domain("other"), keyphrases=["Vase"])
    Review.objects.create(record=Record.objects.get(identifier="a"), username="indexer")
    curating.deprecate(keyphrase("Feu"), keyphrase("Vase"))
    other = content("other")

    assert "Nothing was deleted" in text(admin.post(url("delete_domain"), {"name": "archéo"}))
    assert Membership.objects.exists()
    admin.post(url("delete_domain"), {"name": "Archéologie"})

    assert (Domain.objects.get().slug, content("other")) == ("other", other)
    assert Keyphrase.objects.count() == Record.objects.count() == 1
