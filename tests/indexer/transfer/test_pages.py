from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from indexer.models import Job, StoredRecord
from tests.indexer.factories import make_record
from tests.indexer.forms import forms_on
from tests.indexer.state import indexing, text, url, vocabulary

pytestmark = pytest.mark.usefixtures("untrained")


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
    assert not StoredRecord.objects.exists()

    page = finish(latest("confirm_import"), **mapping)
    assert indexing() == {"1": ["Vase"]}
    assert ">notices.csv, line 3: " in page


def test_a_long_list_of_refusals_is_shown_in_part_and_whole_on_request(
    finish, as_manager, monkeypatch
):
    monkeypatch.setattr("indexer.views.site.reports.FIRST_LINES", 2)
    table = upload("notices.csv", "id,title,keywords\n1,Les vases,Vase\n2,,A\n3,,B\n4,,C\n")
    finish(url("upload_records"), uploads=table)
    finish(latest("confirm_import"), id="id", title="title", keyphrases="keywords")

    for address in latest("job"), url("import_report", 1):
        part, whole = (text(as_manager.get(address + query)) for query in ("", "?all"))
        assert (part.count("notices.csv, line"), whole.count("notices.csv, line")) == (2, 3)
        assert "the first 2 of 3 lines" in part
        assert "Show all lines" not in whole


def test_options_that_were_not_previewed_are_previewed_before_anything_is_imported(finish):
    table = upload("notices.csv", "id,title,keywords,Cote\n1,Les vases,Vase,B-12\n")
    finish(url("upload_records"), uploads=table)
    mapping = {"id": "id", "title": "title", "keyphrases": "Cote"}

    assert "B-12" in finish(latest("confirm_import"), **mapping)
    assert not StoredRecord.objects.exists()

    finish(latest("confirm_import"), **mapping)
    assert indexing() == {"1": ["B-12"]}


def test_the_list_of_jobs_does_not_call_a_preview_done(finish, as_manager):
    finish(url("upload_records"), uploads=upload("notices.csv", "id,title\n1,Les vases\n"))
    page = text(as_manager.get(url("jobs")))
    assert ">preview only<" in page
    assert ">done<" not in page


def test_a_preview_is_confirmed_once(finish, as_manager, thesaurus):
    finish(url("upload_vocabulary"), uploads=upload("t.ttl", thesaurus(a="Vase").read_text()))
    confirm = latest("confirm_import")
    assert vocabulary() == {}

    finish(confirm)
    again = as_manager.post(confirm, follow=True)

    assert vocabulary() == {"Vase <a>": "approved"}
    assert "already confirmed" in text(again)
    assert Job.objects.count() == 2


@pytest.mark.parametrize("later_is_done", [True, False])
def test_an_earlier_preview_is_confirmed_with_its_own_options(finish, as_manager, later_is_done):
    table = upload("notices.csv", "id,title,keywords,Cote\n1,Les vases,Vase,B-12\n")
    finish(url("upload_records"), uploads=table)
    first = latest("job")
    [update] = forms_on(as_manager.get(first), latest("preview_import"))
    for column in ("Cote", "id"):
        form = update.values | {"keyphrases": column}
        finish(update.action, **form) if later_is_done else as_manager.post(update.action, form)

    [confirm] = forms_on(as_manager.get(first), update.action.replace("preview", "confirm"))

    assert "Everything is imported" in finish(confirm.action, **confirm.values)
    assert indexing() == {"1": ["Vase"]}
    assert not Job.objects.filter(status="failed").exists()
    assert "Confirm the import" not in text(as_manager.get(first))


def test_a_cancelled_import_can_be_confirmed_again(finish, as_manager, thesaurus):
    finish(url("upload_vocabulary"), uploads=upload("t.ttl", thesaurus(a="Vase").read_text()))
    confirm = latest("confirm_import")
    as_manager.post(confirm)
    as_manager.post(latest("cancel_job"))

    finish(confirm)

    assert vocabulary() == {"Vase <a>": "approved"}


def test_an_unusable_file_is_named_with_its_cause(finish):
    page = finish(url("upload_records"), uploads=upload("<b>.jsonl", ""))

    assert ">&lt;b&gt;.jsonl: the file is empty" in page


@pytest.mark.parametrize(
    ("names", "cause"), [([], "required"), (["a", "a"], "Two files are named")]
)
def test_an_upload_that_cannot_start_says_why(as_manager, names, cause):
    response = as_manager.post(url("upload_records"), {"uploads": [upload(n, "x") for n in names]})

    assert cause in text(response)
    assert not Job.objects.exists()


@pytest.mark.parametrize(
    ("what", "format", "name"),
    [("records", "csv", "d.csv"), ("vocabulary", "skos-turtle", "d-vocabulary.ttl")],
)
def test_a_download_is_what_the_command_writes(
    finish, as_manager, domain, keyco, tmp_path, what, format, name
):
    make_record(domain, keyphrases=["Vase"])
    keyco(f"export_{what}", "d", "--output", tmp_path / name)

    assert name in finish(url(f"export_{what}"), format=format)

    job = Job.objects.get()
    download = as_manager.get(url("job_file", job.pk, job.files.get().pk))
    assert download.getvalue() == (tmp_path / name).read_bytes()


def test_tei_is_downloaded_as_a_file_for_each_record(finish, as_manager):
    tei = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
        <titleStmt><title>Les vases</title></titleStmt></fileDesc></teiHeader></TEI>"""
    finish(url("upload_records"), uploads=upload("vases.xml", tei))
    finish(latest("confirm_import"))

    assert "d.zip" in finish(url("export_records"), format="tei.zip")

    job = Job.objects.get(kind="export")
    archive = ZipFile(
        BytesIO(as_manager.get(url("job_file", job.pk, job.files.get().pk)).getvalue())
    )
    (name,) = archive.namelist()
    assert b"<title>Les vases</title>" in archive.read(name)
