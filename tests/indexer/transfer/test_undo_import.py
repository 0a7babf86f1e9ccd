from itertools import permutations

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from indexer.models import Job, RecordEdit, RecordImport, StoredRecord, StoredSource
from indexer.services.jobs.files import inputs
from indexer.services.records.editing import delete_record
from indexer.services.transfer.import_jobs import run_import_records
from indexer.services.transfer.importing import import_records, records, undo_import, undoing
from indexer.services.vocabulary import curating
from keyco.errors import KeycoError
from tests.indexer.state import EXAMPLE, indexing, keyphrase, logged_since, revision, text, url
from tests.keyco.formats import samples

pytestmark = pytest.mark.usefixtures("untrained", "domain")


@pytest.fixture
def exports(keyco):
    """Return a function that gives all that an undo must bring back."""
    return lambda: (
        keyco("export_records", "d").out,
        keyco("export_records", "d", "--status", "pending").out,
        keyco("export_vocabulary", "d").out,
        [(row.record.identifier, row.as_value()) for row in StoredSource.objects.order_by("pk")],
    )


@pytest.fixture
def files(tmp_path, dump):
    """Files that, in this order, add records and change every part of some."""
    paths = [tmp_path / "in.mrc", tmp_path / "in.xml"]
    paths[0].write_bytes(samples.marc21(samples.iso2709))
    paths[1].write_bytes(samples.collection(samples.unimarc(samples.marcxml)))
    changes = dump(
        a1={"title": "La céramique du fer : bilan", "metadata": {"year": "2020"}},
        a2={"title": "Le verbe français", "keyphrases": ["VERBE", "Nom"], "language": "pl"},
        a3={"title": "Quantum codes", "abstract": "Qubits."},
        old={"title": "Notice old", "keyphrases": ["ACCENT", "Nom"]},
        new=["ACCENT"],
    )
    return [paths[0], paths[1], changes]


def break_after(monkeypatch, module, name, calls):
    function, allowed = getattr(module, name), iter(range(calls))

    def call_then_break(*arguments):
        function(*arguments)
        if next(allowed, None) is None:
            raise KeyboardInterrupt

    monkeypatch.setattr(module, name, call_then_break)


def test_each_undo_gives_back_the_exports_from_before_its_import(keyco, dump, exports, files):
    states = []
    for path in [dump(old=[]), *files]:
        states.append(exports())
        assert not keyco("import_records", "d", path, "--replace").error

    for state in reversed(states):
        assert exports() != state
        assert not keyco("undo_import", "d").error
        assert exports() == state
    assert "every import of records into d has been undone" in keyco("undo_import", "d").error


@pytest.mark.parametrize("order", list(permutations([2, 3, 4])))
def test_imports_can_be_undone_in_any_order(keyco, dump, exports, files, order):
    keyco("import_records", "d", dump(old=["Accent"], a2={"title": "Le verbe francais"}))
    before = exports()
    for path in files:
        keyco("import_records", "d", path, "--replace")

    for number in order:
        assert not keyco("undo_import", "d", number).error

    assert exports() == before
    assert RecordEdit.objects.count() == 2


def test_a_record_that_a_later_import_changed_stays_as_that_one_left_it(keyco, dump):
    keyco("import_records", "d", dump(a=["Vase"], b=["Vase"]))
    keyco("import_records", "d", dump(a=["Pot"]))

    run = keyco("undo_import", "d", 1)

    assert run.counts == "1 removed, 0 restored, 1 kept"
    assert "Kept until a later import that changed it is undone: a “Notice a”" in run.out
    assert indexing() == {"a": ["Pot"]}


def test_records_that_were_reviewed_since_stay_and_are_named(keyco, dump, anne):
    keyco("import_records", "d", dump(a=["Vase"], b=[]))
    anne.index("b", "Four")
    keyco("import_records", "d", dump(a=["Pot"], b={"title": "Notice b."}, c=[], d=[]))
    anne.index("a", "Amphore")
    anne.index("c", "Tuile")
    since = revision()

    run = keyco("undo_import", "d")

    assert run.counts == "1 removed, 1 restored, 2 kept"
    assert "Kept, as it was reviewed since: c “Notice c”" in run.out
    assert indexing() == {"a": ["Pot", "Amphore"], "b": ["Four"], "c": ["Tuile"]}
    assert StoredRecord.objects.get(identifier="b").title == "Notice b"
    assert logged_since(since)[0] == {"b"}

    anne.undo()
    assert keyco("undo_import", "d", 2).counts == "1 removed, 0 restored, 1 kept"


def test_a_managers_correction_or_deletion_stands(keyco, dump, as_manager):
    keyco("import_records", "d", dump(a=[], b=[]))
    keyco("import_records", "d", dump(b=["Vase"]))
    first, second = StoredRecord.objects.order_by("pk")
    as_manager.post(url("correct_record", first.pk), {"title": "Autre", "version": 0})
    delete_record(second)

    assert keyco("undo_import", "d").counts == "0 removed, 0 restored, 0 kept"
    assert "Kept, as it was corrected since: a “Autre”" in keyco("undo_import", "d").out
    assert list(indexing()) == ["a"]


def test_restored_keyphrases_follow_the_decisions_taken_since(keyco, dump):
    keyco("import_records", "d", dump(a=["Vase", "Four"], b=["Vase", "Pot"]))
    keyco("import_records", "d", dump(a=["Tuile"]))
    curating.merge(keyphrase("Vase"), keyphrase("Pot"))

    keyco("undo_import", "d")

    assert indexing() == {"a": ["Pot", "Four"], "b": ["Pot"]}


@pytest.mark.parametrize("identifier", ["a", "b"])
def test_a_label_that_an_import_gave_to_a_uri_goes_with_it(keyco, dump, exports, identifier):
    uris = {"uris": [f"{EXAMPLE}x"]}
    keyco("import_records", "d", dump(a=uris | {"keyphrases": [""]}))
    before = exports()
    keyco("import_records", "d", dump(**{identifier: uris | {"keyphrases": ["Vase"]}}))

    keyco("undo_import", "d")

    assert exports() == before


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize("batches", [0, 2, 4])
def test_an_import_that_was_broken_off_is_undone(keyco, exports, files, monkeypatch, batches):
    keyco("import_records", "d", files[0])
    before = exports()
    with monkeypatch.context() as patch:
        break_after(patch, records, "write_batch", batches)
        with pytest.raises(KeyboardInterrupt):
            import_records("d", [files[2]], replace=True)

    assert not keyco("undo_import", "d").error
    assert exports() == before


def test_an_undo_that_was_broken_off_goes_on_with_the_same_import(
    keyco, exports, files, monkeypatch, domain
):
    keyco("import_records", "d", files[0])
    before = exports()
    keyco("import_records", "d", files[2], "--replace")
    monkeypatch.setattr(undoing, "_BATCH", 1)
    with monkeypatch.context() as patch:
        break_after(patch, undoing, "_undo", 2)
        with pytest.raises(KeyboardInterrupt):
            undo_import(domain)

    assert keyco("undo_import", "d").counts == "2 removed, 1 restored, 0 kept"
    assert exports() == before


@pytest.mark.usefixtures("small_batches")
def test_undoing_an_import_that_still_runs_stops_it(dump, domain, monkeypatch):
    monkeypatch.setattr(records.ChangeCounts, "add", lambda *_: undo_import(domain))

    with pytest.raises(KeycoError, match="undone while it ran"):
        import_records("d", [dump(a=[], b=[])])

    assert indexing() == {}


def test_an_import_that_changed_nothing_is_the_latest_all_the_same(keyco, dump):
    for options in ([], [], ["--dry-run"]):
        keyco("import_records", "d", dump(a=["Vase"]), *options)

    assert "Import number: 2" in keyco("undo_import", "d").out
    assert indexing() == {"a": ["Vase"]}


def test_a_wrong_number_is_one_line(keyco, dump):
    assert keyco("undo_import", "d").error == "d has no import of records to undo"
    keyco("import_records", "d", dump(a=[]))
    for number in (0, 2, 10**30):
        assert keyco("undo_import", "d", number).error.endswith("its latest is 1")
    keyco("undo_import", "d")
    assert keyco("undo_import", "d", 1).error == "import 1 has been undone already"


def test_a_commands_import_has_a_report_from_which_it_is_undone(keyco, dump, as_manager, run_jobs):
    keyco("import_records", "d", path := dump(a=["Vase"], b={"title": ""}))
    assert url("import_report", 1) in text(as_manager.get(url("import")))
    page = text(as_manager.get(url("import_report", 1)))
    assert f"{path}, line 2: " in page
    assert url("undo_import", 1) in page

    twice = [as_manager.post(url("undo_import", 1)) for _ in range(2)]
    run_jobs()

    for response in twice:
        assert "<strong>1</strong><span>removed" in text(as_manager.get(response.url))
    assert indexing() == {}
    assert url("undo_import", 1) not in text(as_manager.get(url("import_report", 1)))


@pytest.mark.usefixtures("small_batches")
def test_a_job_that_is_run_again_is_one_import(finish, as_manager, run_jobs, monkeypatch):
    finish(url("upload_records"), uploads=SimpleUploadedFile("a.csv", b"id,title\n1,Un\n2,Deux\n"))
    as_manager.post(url("confirm_import", Job.objects.get().pk), {"id": "id", "title": "title"})
    job = Job.objects.latest("pk")
    assert inputs(job).exists()
    with monkeypatch.context() as patch:
        break_after(patch, records, "write_batch", 1)
        with pytest.raises(KeyboardInterrupt):
            run_import_records(job, lambda *_: None)
    run_jobs()

    assert url("undo_import", 1) in text(as_manager.get(url("job", job.pk)))
    assert list(RecordImport.objects.values_list("username", "files")) == [("manager", ["a.csv"])]
    assert "<strong>2</strong><span>removed" in finish(url("undo_import", 1))
