"""What release 1 stored opens whole. `write.py` tells what was done in that installation.

The tests share it, so one that changes a record has that record to itself.
"""

import json
import re
import shutil
import sqlite3
from contextlib import closing

from benchmarks.installation import Installation, draft_path
from tests.releases import exports
from tests.releases.site import of_class, texts

BUILDINGS = "https://example.org/buildings/"
CHIPS = f"*{of_class('chip')}"
# A keyphrase's label: its status unless it is approved, and its successor.
STATUSES = {
    # By the thesauri
    "Carrels": ("deprecated", "Study spaces"),
    "Interviews": ("deprecated", "User studies"),
    "Log analysis": ("deprecated", ""),
    "E-books": ("", ""),
    # By a manager
    "Microfilm readers": ("deprecated", "Scanners"),
    "Lighting": ("excluded", ""),
    "Card cabinets": ("", ""),
    "Seed libraries": ("", ""),
    "Green roofs": ("", ""),
    "Wayfinding": ("", ""),
    "Library cafés": ("", ""),
    # By an indexer
    "Tool lendng": ("proposed", ""),
}
FORMER_LABELS = {
    "Quiet zones": "Study spaces",
    "Bookmobiles": "Mobile libraries",
    "Self check": "Self-service kiosks",
    "Signage": "Wayfinding",
    "Cafes": "Library cafés",
    "Electronic books": "E-books",
}


def keyphrases(record_page):
    return texts(record_page, f"//article//{CHIPS}")


def history(record_page):
    """Return each review, latest first: who did it, then what it kept, added and removed."""
    reviews = record_page.xpath(f"//ol{of_class('history')}/li[ul]")
    return [(*texts(review, ".//strong"), set(texts(review, f".//{CHIPS}"))) for review in reviews]


def statuses(manager):
    def status(page):
        badges = " ".join(texts(page, f"//h1/*{of_class('badge')}")).lower()
        return badges, " ".join(texts(page, "//p[contains(., 'Use instead')]/a"))

    return {label: status(manager.keyphrase("libraries", label)) for label in STATUSES}


def suggest(api, domain, records):
    documents = [{"text": f"{record['title']}\n{record['abstract']}"} for record in records]
    answers = api(f"projects/{domain}/suggest-batch", {"documents": documents})
    return [answer["results"] for answer in answers]


def test_records_are_exported_as_before(frozen, exported):
    for name in "libraries.jsonl", "fouilles.jsonl":
        exports.assert_same_json_lines(frozen / "answers" / name, exported / name)
    exports.assert_same_table(frozen / "answers/libraries.csv", exported / "libraries.csv")


def test_records_that_were_reviewed_are_undelivered(installation, exported):
    lines = installation.run("export_records", "libraries", "--undelivered").stdout.splitlines()
    titles = {json.loads(line)["title"] for line in lines}
    assert titles >= {"Lending seeds and tools", "Roofs that hold the rain"}
    assert "Bookmobiles in the hills" not in titles


def test_marc_and_tei_records_keep_what_their_sources_said(frozen, exported):
    answers, inputs = frozen / "answers", frozen / "inputs"
    for name, source in ("libraries.marc21", "marc21.xml"), ("fouilles.unimarc", "unimarc.xml"):
        exports.assert_same_marc(answers / name, exported / name, inputs / source)
    exports.assert_same_tei(answers / "fouilles.tei", exported / "fouilles.tei")


def test_the_vocabularies_are_exported_as_before(frozen, exported):
    for name, language in ("libraries.ttl", "en"), ("fouilles.ttl", "fr"):
        exports.assert_same_skos(frozen / "answers" / name, exported / name, language)
    assert "Tool lendng" not in (exported / "libraries.ttl").read_text("utf-8")


def test_keyphrases_keep_their_statuses_and_successors(user):
    assert statuses(user("manager")) == STATUSES


def test_the_vocabulary_counts_each_keyphrases_records(user):
    page = user("manager").page("/d/libraries/vocabulary/")
    counts = list(map(int, texts(page, "//td[@class='number']")))
    most_used = user("manager").page(page.xpath("//td/a/@href")[0])
    assert counts == sorted(counts, reverse=True)
    assert f"{counts[0]} records" in texts(most_used, "//h2")


def test_what_was_merged_or_renamed_is_no_keyphrase_of_its_own(user):
    for former, label in FORMER_LABELS.items():
        page = user("manager").page("/d/libraries/vocabulary/", q=former)
        found = texts(page, "//td/a")
        assert label in found
        assert former not in found


def test_former_labels_and_uris_still_lead_to_their_keyphrases(installation, user, tmp_path):
    table = tmp_path / "later.csv"
    table.write_text(
        "id,title,keyphrases,uris\n"
        f"later-1,By former labels,{'; '.join(FORMER_LABELS)},\n"
        f"later-2,By a former URI,,{BUILDINGS}bookmobiles\n"
    )
    installation.run("import_records", "libraries", table)
    by_label = user("manager").record("libraries", "By former labels")
    assert keyphrases(by_label) == list(FORMER_LABELS.values())
    assert keyphrases(user("manager").record("libraries", "By a former URI")) == [
        "Mobile libraries"
    ]


def test_the_same_thesauri_imported_again_undo_no_decision(installation, user, frozen):
    files = frozen / "inputs/buildings.ttl", frozen / "inputs/second.ttl"
    installation.run("import_vocabulary", "libraries", *files)
    manager = user("manager")
    assert statuses(manager) == STATUSES
    assert "Bookmobiles" not in texts(
        manager.page("/d/libraries/vocabulary/", q="Bookmobiles"), "//td/a"
    )


def test_a_keyphrase_that_was_kept_apart_is_not_offered_for_merging(user):
    offers = user("manager").page("/d/libraries/vocabulary/offers/").text_content()
    assert "Stacks" in offers
    assert "Reading halls" not in offers


def test_reviews_and_undos_are_in_the_records_histories(user):
    expected = {
        "Lending seeds and tools": [
            ("Reviewed by indexer", {"+ Public libraries", "+ Seed libraries", "+ Tool lendng"})
        ],
        "Roofs that hold the rain": [
            ("Undone by manager", {"− Flood protection"}),
            ("Reviewed by manager", {"+ Flood protection"}),
        ],
        "A makerspace for schools": [("Reviewed by indexer", {"+ Makerspaces"})],
        "Bookmobiles in the hills": [],
    }
    found = {title: history(user("manager").record("libraries", title)) for title in expected}
    assert found == expected
    assert history(user("indexer").record("fouilles", "Une sépulture gauloise")) == [
        ("Reviewed by gestionnaire", {"Sépulture", "Épée", "+ Amphore"})
    ]


def test_an_undo_puts_back_keyphrases_that_were_merged_and_renamed_since(user):
    manager, title = user("manager"), "Noise in the quiet zones"
    page = manager.record("libraries", title)
    assert keyphrases(page) == ["Wayfinding", "Acoustics"]
    manager.post(*page.xpath("//ol//form[contains(@action, '/undo/')]/@action"))
    restored = keyphrases(manager.record("libraries", title))
    assert restored == ["Study spaces", "Mobile libraries", "Wayfinding"]


def test_the_queue_keeps_its_skip_its_claim_and_a_draft_that_can_be_finished(user):
    indexer, title = user("indexer"), "Where students work"

    def row(reader, title):
        queue = reader.page("/d/libraries/queue/")
        [found] = queue.xpath("//tr[td/a[normalize-space() = $title]]", title=title)
        return found

    assert "skipped" in texts(row(indexer, "Signs that nobody reads"), ".//span")
    assert "with indexer" in texts(row(user("manager"), title), ".//span")
    drafted = row(indexer, title)
    assert "your draft" in texts(drafted, ".//span")
    review_page = indexer.visitor.get(*drafted.xpath("td[1]/a/@href"))
    assert re.search(r"<data [^>]*>rejected</data>", review_page.text)
    indexer.post(f"{draft_path(review_page)}finish/")
    finished = keyphrases(indexer.record("libraries", title))
    assert finished == ["Students", "Study spaces", "Desk booking"]


def test_users_keep_their_passwords_and_roles(user):
    rows = user("admin").page("/users/").xpath("//tbody/tr")
    assert {texts(row, "td[1]/a")[0]: set(texts(row, f".//{CHIPS}")) for row in rows} == {
        "admin": set(),
        "manager": {"libraries · manager"},
        "indexer": {"libraries · indexer", "Fouilles romaines · indexer"},
        "gestionnaire": {"Fouilles romaines · manager"},
    }


def test_a_domain_keeps_its_settings(user):
    page = user("admin").page("/d/fouilles/settings/")
    [form] = page.xpath("//form[.//input[@name = 'topic_lambda']]")
    expected = {
        "name": "Fouilles romaines",
        "closed": "on",
        "topic_lambda": "0.2",
        "keyphrase_lambda": "0.7",
    }
    assert {name: form.fields[name] for name in expected} == expected


def test_jobs_keep_their_reports_and_files(user):
    manager = user("manager")
    pages = [manager.page(f"/d/libraries/jobs/{number}/") for number in range(1, 6)]
    badges = [texts(page, f"//*[h1]/*{of_class('badge')}") for page in pages]
    assert badges == [["preview only"], ["done"], ["done"], ["done"], ["done"]]
    [download] = pages[3].xpath("//a[contains(@href, '/files/')]/@href")
    assert "Lending seeds and tools" in manager.visitor.get(download).text


def test_the_training_and_the_evaluation_are_kept(user):
    settings = " ".join(texts(user("manager").page("/d/libraries/settings/"), "//p"))
    # Other tests add records, on which it may be fitted again.
    assert int(re.search(r"last fitted on .*? on (\d+) records", settings)[1]) >= 75
    quality = user("manager").page("/d/libraries/quality/").text_content()
    assert "No reviews yet" not in quality
    assert "topiccorank" in quality.lower()


def test_the_token_opens_its_owners_domains(api):
    projects = api("projects")["projects"]
    assert {each["project_id"]: each["language"] for each in projects} == {
        "libraries": "en",
        "fouilles": "fr",
    }


def test_what_release_1_was_sure_of_is_still_suggested(api, frozen):
    """The ranker may change, so only suggestions that scored 0.8 or more must stay in the ten."""
    for domain in "libraries", "fouilles":
        records = exports.json_lines(frozen / f"answers/{domain}.jsonl")
        by_id = {record["id"]: record for record in records}
        earlier = exports.json_lines(frozen / f"answers/{domain}.suggestions.jsonl")
        later = suggest(api, domain, [by_id[line["id"]] for line in earlier])
        sure = {
            (line["id"], each["label"])
            for line in earlier
            for each in line["suggestions"]
            if each["score"] >= 0.8
        }
        suggested = {
            (line["id"], each["label"])
            for line, results in zip(earlier, later, strict=True)
            for each in results
        }
        assert sure
        assert sure - suggested == set()


def test_suggestions_follow_the_decisions_and_the_editions(api):
    successors = {
        "Carrels": "Study spaces",
        "Interviews": "User studies",
        "Microfilm readers": "Scanners",
    }
    redirected = successors | FORMER_LABELS
    titles = [*redirected, "Lighting", "Log analysis"]
    answers = suggest(api, "libraries", [{"title": title, "abstract": ""} for title in titles])
    for title, results in zip(titles, answers, strict=True):
        labels = [each["label"] for each in results]
        assert title not in labels
        if title in redirected:
            assert redirected[title] in labels


def test_a_note_that_was_stored_with_tags_is_plain(frozen, tmp_path):
    home = shutil.copytree(frozen / "home", tmp_path / "home")
    stored = sqlite3.connect(home / "keyco.sqlite3", isolation_level=None)
    with closing(stored):
        tagged = '<span lang="fr">Grande jarre</span>&nbsp;'
        stored.execute("UPDATE indexer_keyphrase SET note = ? WHERE note != ''", [tagged])

    Installation(home).run("migrate")

    with closing(sqlite3.connect(home / "keyco.sqlite3")) as upgraded:
        notes = set(upgraded.execute("SELECT note FROM indexer_keyphrase"))
    assert notes == {("",), ("Grande jarre",)}
