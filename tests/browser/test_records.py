"""A manager imports a file with its own numbering, takes it back, and tends single records."""

from pathlib import Path

from playwright.sync_api import expect

from indexer.models import Role
from indexer.services.transfer.importing import import_records
from tests.indexer.desk import member
from tests.indexer.factories import make_domain

CASES = Path(__file__).parents[1] / "cases/imports"


def test_a_manager_imports_undoes_corrects_and_deletes(visit, violations, run_jobs):
    domain = make_domain("d", "en")
    import_records("d", [CASES / "january.csv"])
    page = visit(member(domain, "marie", Role.MANAGER), "/d/d/import/")

    def press(name, role="button", *, job=False):
        assert violations(page) == []
        with page.expect_navigation():
            page.get_by_role(role, name=name, exact=True).click()
        if job:
            run_jobs()
            page.reload()

    page.get_by_label("Files").first.set_input_files(CASES / "february.csv")
    press("Preview the records", job=True)
    expect(page.get_by_label("Refused")).to_contain_text("Bronze axes")
    page.get_by_label("Prefix for the ids").fill("feb-")
    press("Update the preview", job=True)
    press("Confirm the import", job=True)
    assert domain.records.count() == 4

    press("Undo this import", "link")
    press("Undo this import", job=True)
    press("Import 2", "link")
    expect(page.get_by_role("heading", name="Undone on")).to_be_visible()
    assert domain.records.count() == 2

    press("Records", "link")
    press("Bronze axes", "link")
    press("Correct", "link")
    page.get_by_label("Title").fill("Bronze axes of Brittany")
    press("Save")
    expect(page.get_by_role("heading", level=1)).to_have_text("Bronze axes of Brittany")
    page.get_by_text("The text before").click()
    press("Delete", "link")
    press("Delete the record")
    assert domain.records.count() == 1
