"""An admin's way from an empty site to a tended vocabulary and a download."""

import json

from django.contrib.auth.models import User
from playwright.sync_api import expect

from indexer.models import Domain, KeyphraseStatus
from indexer.services.records.writing import set_indexing
from indexer.services.vocabulary.choosing import resolve
from keyco.keyphrases import Keyphrase
from tests.indexer.factories import make_domain, make_record

MARKUP = "<img src=x onerror=alert(1)>"
TABLE = f"N;Quoi;Sur\n1;Les vases;Vase\n2;{MARKUP};{MARKUP}\n3;;Pot\n"
THESAURUS = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:x:1> a skos:Concept; skos:prefLabel "récipient"@fr; skos:altLabel "vase"@fr .
"""


def test_an_admin_imports_merges_exports_and_deletes(visit, violations, run_jobs):
    page = visit(User.objects.create_superuser("admin"), "/domains/new/")

    def press(name, *, job=False):
        assert violations(page) == []
        with page.expect_navigation():
            page.get_by_role("button", name=name, exact=True).click()
        if job:
            run_jobs()
            page.reload()

    def choose(position, name, text):
        file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
        page.get_by_label("Files").nth(position).set_input_files(file)

    page.get_by_label("Name", exact=True).fill("Fouilles")
    page.get_by_label("Short name").fill("d")
    page.get_by_label("Language", exact=True).select_option("French")
    press("Create the domain")

    choose(0, f"{MARKUP}.csv", TABLE)
    press("Preview the records", job=True)
    page.get_by_label("Column of the title").select_option("Quoi")
    page.get_by_label("Column of the keyphrases").select_option("Sur")
    press("Update the preview", job=True)
    expect(page.get_by_role("table")).to_contain_text(MARKUP)
    press("Confirm the import", job=True)
    assert page.get_by_label("Refused").input_value().startswith(f"{MARKUP}.csv, line 4")

    page.goto("/d/d/import/")
    choose(1, "thesaurus.ttl", THESAURUS)
    press("Preview the vocabulary", job=True)
    press("Confirm the import", job=True)
    page.get_by_role("link", name="Open the vocabulary").click()
    expect(page.get_by_role("table")).to_contain_text(MARKUP)
    page.get_by_label("Label, synonym or URI").fill("RECIP")
    expect(page.get_by_text("1 keyphrase", exact=True)).to_be_visible()
    assert violations(page) == []
    page.get_by_role("link", name="Possible merges").click()
    page.get_by_role("radio", name="récipient").check()
    press("Apply these decisions")

    page.goto("/d/d/vocabulary/")
    page.get_by_role("link", name=MARKUP).click()
    page.get_by_label("Label", exact=True).fill("Image")
    press("Rename")
    page.get_by_role("link", name="Deprecate…").click()
    page.get_by_label("Label, synonym or URI").fill("vase")
    page.get_by_role("radio", name="récipient").check()
    press("Deprecate")
    expect(page.get_by_text("Use instead: récipient")).to_be_visible()

    page.goto("/d/d/export/")
    press("Export the records", job=True)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download d.jsonl").click()
    lines = download.value.path().read_text().splitlines()
    assert [json.loads(line)["keyphrases"] for line in lines] == [["récipient"], ["Image"]]

    page.goto("/d/d/settings/")
    press("Save the settings")
    page.get_by_role("link", name="Delete…").click()
    page.get_by_label("Type the domain’s name").fill("Fouilles")
    press("Delete the domain")
    assert not Domain.objects.exists()


def test_all_proposals_are_ticked_at_once_and_one_is_held_back(visit, admin_user):
    domain = make_domain("d")
    proposals = resolve(domain, map(Keyphrase, ["Pot", "Vase", "Vaze"]), proposed=True)
    set_indexing(make_record(domain), proposals)
    page = visit(admin_user, "/d/d/vocabulary/?status=proposed")
    page.get_by_label("Tick all on this page").check()
    page.get_by_label("Vaze").uncheck()
    with page.expect_navigation():
        page.get_by_role("button", name="Approve the ticked proposals").click()
    assert domain.keyphrases.get(status=KeyphraseStatus.PROPOSED).label == "Vaze"
