import base64
import json
from urllib.parse import urlencode

import pytest
from django.test import Client

from indexer.models import Membership, RecordStatus, Review
from indexer.services.accounts.tokens import create_token, revoke_tokens
from indexer.services.quality.acceptance import quality_of
from indexer.services.review import undoing
from keyco.methods import learned
from tests.indexer.factories import make_domain, make_keyphrase, make_record

PROJECT = "/v1/projects/archeo"
FORM = "application/x-www-form-urlencoded"
FIBULA = "Une fibule en argent. Les fibules du sanctuaire."


@pytest.fixture
def token(manager):
    return create_token(manager)


@pytest.fixture
def api(token):
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})


def suggest(api, text, **form):
    return api.post(f"{PROJECT}/suggest", urlencode({"text": text, **form}), FORM)


def results(api, text, **form):
    return {each["label"]: each for each in suggest(api, text, **form).json()["results"]}


def send(api, path, body):
    return api.post(f"{PROJECT}/{path}", json.dumps(body), "application/json")


def document(text, *uris):
    return {"text": text, "subjects": [{"uri": uri} for uri in uris]}


def detail(response, status):
    assert (response.status_code, response.json()["status"]) == (status, status)
    assert response["Content-Type"] == "application/problem+json"
    return response.json()["detail"]


def indexing(domain, identifier=None):
    records = domain.records.filter(identifier=identifier) if identifier else domain.records
    return [str(use.keyphrase) for use in records.order_by("pk").last().indexing.all()]


def test_only_the_callers_domains_are_projects(api):
    make_domain("other")
    (project,) = api.get("/v1/projects").json()["projects"]
    vocabulary = {"vocab_id": "archeo", "languages": ["fr"], "size": 4, "loaded": True}
    assert project == api.get(PROJECT).json()
    assert [project["vocab"]] == api.get("/v1/vocabs").json()["vocabs"] == [vocabulary]
    for slug in ("other", "none"):
        assert "not found" in detail(api.get(f"/v1/projects/{slug}"), 404)


@pytest.mark.parametrize(
    ("operation", "body", "media_type"),
    [
        ("suggest", "text=Vase", FORM),
        ("suggest-batch", {"documents": [{"text": "Vase"}]}, "application/json"),
        ("learn", [document(FIBULA, "urn:a")], "application/json"),
    ],
)
def test_an_outsider_can_neither_ask_nor_teach_a_domain(api, operation, body, media_type):
    other = make_domain("other")
    assert "not found" in detail(api.post(f"/v1/projects/other/{operation}", body, media_type), 404)
    assert not other.records.exists()


def test_a_token_counts_as_bearer_or_password_until_it_or_the_membership_ends(manager, token):
    basic = base64.b64encode(f"anyone:{token}".encode()).decode()
    clients = [Client(headers={"Authorization": h}) for h in (f"Bearer {token}", f"Basic {basic}")]
    assert [client.get(PROJECT).status_code for client in clients] == [200, 200]
    Membership.objects.all().delete()
    assert [client.get(PROJECT).status_code for client in clients] == [404, 404]
    revoke_tokens(manager)
    assert [client.get(PROJECT).status_code for client in clients] == [401, 401]


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer é", "Basic ???", "Basic YQ==", "x y z"])
def test_without_a_valid_token_the_answer_says_how_to_send_one(db, header):
    response = Client().get("/v1/", headers={"Authorization": header})
    assert "Bearer" in detail(response, 401)
    assert response["WWW-Authenticate"].startswith('Basic realm="keyco"')


def test_a_result_has_the_vocabularys_uri_or_a_minted_one(api, domain):
    make_keyphrase(domain, "Fibule", "http://example.org/fibula")
    found = results(api, "Une fibule et une sépulture du premier âge du Fer.", limit=99)
    assert found["Fibule"]["uri"] == "http://example.org/fibula"
    assert found["Sépulture"]["uri"] == "urn:keyco:phrase:S%C3%A9pulture"
    assert {each["kind"] for each in found.values()} == {"assigned", "extracted"}


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Une amphore", ""),
        ("Le 🏺 vin. Une amphore.", ""),
        ("Le vin\r\nUne amphore.", ""),
        ("\nUne amphore", ""),
        ("Le vin.Une\0amphore.", ""),
        ("vin " * 99 + "et amphore", ""),
        ("Le vin. Une amphore.", "Les amphores"),
        ("<p>Le <i>vin</i> &amp; l'eau.</p> <p>Une <b>amphore</b>.</p>", ""),
        ("<b>Le vin. Une</b> amphore.", ""),
        ("Une <i>amphore</i> &amp; du vin\nLe port.", ""),
        ("Le trans-\nport en $\\alpha$ \\emph{amphore}", "Le <i>vin</i>"),
    ],
)
def test_offsets_count_the_characters_of_the_text_as_it_was_sent(api, text, title):
    start = text.index("amphore")
    found = results(api, text, metadata_title=title, limit=99)
    assert found["Amphore"]["offsets"] == [[start, start + 7]]


def test_the_limit_auto_ends_the_list_before_the_unlikely_suggestions(api):
    every, own = (list(results(api, FIBULA, limit=limit)) for limit in (99, "auto"))
    assert 0 < len(own) < len(every)
    assert own == every[: len(own)]
    [answer] = send(api, "suggest-batch?limit=auto", {"documents": [{"text": FIBULA}]}).json()
    assert [each["label"] for each in answer["results"]] == own


def test_limit_and_threshold_cut_the_list(api):
    every = list(results(api, FIBULA, limit=2**31 - 1).values())
    assert list(results(api, FIBULA, limit=2).values()) == every[:2]
    assert results(api, FIBULA, limit=0) == {}
    kept = list(results(api, FIBULA, threshold=every[1]["score"]).values())
    assert kept == [each for each in every if each["score"] >= every[1]["score"]] != every


def test_a_batch_answers_in_order_as_single_requests_would(api):
    documents = [{"text": FIBULA, "document_id": "a"}, {"text": "Une amphore"}]
    assert send(api, "suggest-batch?limit=3", {"documents": documents}).json() == [
        {"document_id": "a", **suggest(api, FIBULA, limit=3).json()},
        {"document_id": None, **suggest(api, "Une amphore", limit=3).json()},
    ]


def test_a_suggestion_costs_three_queries(api, django_assert_max_num_queries):
    suggest(api, FIBULA)
    with django_assert_max_num_queries(3):
        suggest(api, FIBULA)


def test_bad_requests_get_a_problem_that_names_the_cause(api, settings):
    assert "text" in detail(api.post(f"{PROJECT}/suggest", "", FORM), 400)
    assert "limit" in detail(suggest(api, "a", limit=-1), 400)
    assert "threshold" in detail(suggest(api, "a", threshold="nan"), 400)
    assert '"sv" not supported' in detail(suggest(api, "a", language="sv"), 400)
    assert "500,000" in detail(suggest(api, "a" * 500_001), 413)
    assert "32" in detail(send(api, "suggest-batch", {"documents": [{"text": ""}] * 33}), 400)
    assert "1000" in detail(send(api, "learn", [{}] * 1001), 400)
    assert "500" in detail(send(api, "learn", [document("a", *["urn:a"] * 501)]), 400)
    assert "text" in detail(send(api, "learn", [document("\ud800", "urn:a")]), 400)
    assert "parse" in detail(api.post(f"{PROJECT}/learn", "[" * 99_999, "application/json"), 400)
    assert "POST" in detail(api.get(f"{PROJECT}/suggest"), 405)
    assert "no such operation" in detail(api.post("/v1/translate"), 404)
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 2**20
    assert "1 MiB" in detail(send(api, "learn", [document("a" * 2**20)]), 413)


def test_what_is_learned_counts_on_the_next_request_and_only_once(api, domain):
    before = results(api, "Une fibule", limit=99)["fibule"]
    assert before["kind"] == "extracted"
    for _ in range(2):
        assert send(api, "learn", [document(FIBULA, before["uri"])] * 2).status_code == 204
    assert results(api, "Une autre fibule")["fibule"]["kind"] == "assigned"
    assert (domain.records.count(), Review.objects.count()) == (7, 1)
    assert not domain.keyphrases.exclude(uri="").exists()
    assert quality_of(domain) is None


def test_learning_a_queued_text_indexes_that_record(api, domain):
    make_record(domain, "queued", *FIBULA.split(" ", 1))
    subject = {"uri": "http://example.org/fibula", "label": "Fibule"}
    send(api, "learn", [{"text": FIBULA, "subjects": [subject]}])
    assert domain.records.get(identifier="queued").status == RecordStatus.INDEXED
    assert indexing(domain) == ["Fibule"]


def test_a_correction_replaces_the_indexing_and_can_be_undone(api, domain, manager):
    text = domain.records.get(identifier="Amphore-Lyon").title
    send(api, "learn", [document(text, "urn:keyco:phrase:Vin")])
    assert indexing(domain, "Amphore-Lyon") == ["Vin"]
    undoing.undo(Review.objects.get(user=manager), manager)
    assert indexing(domain, "Amphore-Lyon") == ["Amphore", "Gaule"]


def test_a_uri_in_angle_brackets_is_the_same_subject(api, domain):
    make_keyphrase(domain, "Fibule", uri="http://example.org/fibula")
    send(api, "learn", [document(FIBULA, "<http://example.org/fibula>", "<urn:keyco:phrase:Or>")])
    assert indexing(domain) == ["Fibule", "Or"]


def test_documents_with_nothing_to_teach_are_skipped(api, domain):
    assert send(api, "learn", [{}, document(FIBULA), document(" ", "urn:a")]).status_code == 204
    assert domain.records.count() == 6


@pytest.mark.parametrize(
    ("closed", "uri", "cause"),
    [
        (True, "urn:unknown", "closed"),
        (False, " ", "empty"),
        (False, "u" * 1001, "1000"),
        (False, "Syntaxe", "is no URI"),
        (False, "urn:keyco:phrase:", "empty"),
    ],
)
def test_one_unusable_subject_refuses_the_whole_request(api, domain, closed, uri, cause):
    domain.closed = closed
    domain.save(update_fields=["closed"])
    good = [document(f"Texte {n}", "urn:keyco:phrase:Gaule") for n in range(9)]
    assert cause in detail(send(api, "learn", [*good, document(FIBULA, uri)]), 400)
    assert domain.records.count() == 6


def test_an_authoritys_number_that_a_file_brought_is_learned_like_a_uri(api, domain):
    make_keyphrase(domain, "Fibule", "FRBNF119")
    assert send(api, "learn", [document(FIBULA, "FRBNF119")]).status_code == 204
    assert indexing(domain) == ["Fibule"]


GOLD = "urn:keyco:phrase:Or"


def test_an_id_tells_two_editorials_apart_and_without_one_the_text_cannot(api, domain):
    for identifier in ("e1", "e2"):
        make_record(domain, identifier, "Editorial", keyphrases=["Gaule"])
    sent = document("Editorial", GOLD)

    assert "e1, e2: send a document_id" in detail(send(api, "learn", [sent]), 409)
    send(api, "learn", [sent | {"document_id": name} for name in ("e2", "e3")])

    assert [indexing(domain, name) for name in ("e1", "e2", "e3")] == [["Gaule"], ["Or"], ["Or"]]


@pytest.mark.parametrize(
    ("text", "title", "abstract"),
    [
        (
            "Les fibules. Un bilan",
            "Les fibules. Un bilan",
            "Elles ornent des capes. Elles brillent.",
        ),
        (
            "Elles ornent des capes. Elles brillent.",
            "Les fibules. Un bilan",
            "Elles ornent des capes. Elles brillent.",
        ),
        (
            "Elles ornent des capes. Elles brillent au soleil.",
            "Les fibules. Un bilan",
            "Elles ornent des capes. Elles brillent au soleil.",
        ),
        (
            "Les fibules. Un bilan. Elles ornent des capes.",
            "Les fibules. Un bilan",
            "Elles ornent des capes.",
        ),
        (
            "Les fibules : un bilan\nElles ornent des capes.",
            "Les fibules : un bilan",
            "Elles ornent des capes.",
        ),
    ],
)
def test_a_known_id_takes_a_corrected_text_and_blanks_nothing(api, domain, text, title, abstract):
    record = make_record(
        domain, "f", "Les fibules. Un bilan", "Elles ornent des capes. Elles brillent."
    )

    send(api, "learn", [document(text, GOLD) | {"document_id": "f"}])

    record.refresh_from_db()
    assert (record.title, record.abstract, indexing(domain, "f")) == (title, abstract, ["Or"])


@pytest.mark.parametrize("identifier", ["Amphore-Lyon", "new"])
def test_a_different_work_under_a_known_id_refuses_the_whole_request(api, domain, identifier):
    good = [document(f"Texte {n}", GOLD) for n in range(9)]
    good.append(document("Le port", GOLD) | {"document_id": "new"})

    response = send(api, "learn", [*good, document(FIBULA, GOLD) | {"document_id": identifier}])

    assert "looks like a different work" in detail(response, 409)
    assert (domain.records.count(), Review.objects.count()) == (6, 0)


def test_a_learned_text_is_normalised_like_a_files(api, domain):
    make_record(domain, "queued", "Une épée", "Elle est brisée.")

    send(api, "learn", [document("Une e\u0301pe\u0301e\r\nElle est brise\u0301e.", GOLD)])
    send(api, "learn", [document(" Un e\u0301tui\r\nEn\0cuir.\r\n", GOLD) | {"document_id": " a "}])

    assert indexing(domain, "queued") == ["Or"]
    assert domain.records.get(identifier="a").as_value().text == "Un étui\nEn cuir."


def test_metadata_is_stored_by_learning_and_added_to(api, domain):
    for metadata in ({"title": "Or", "year": "2019"}, {"title": "Or", "authors": ["A", "B"]}):
        send(api, "learn", [document(FIBULA, GOLD) | {"metadata": metadata}])

    record = domain.records.get(title="Or")
    assert record.metadata == {"year": ["2019"], "authors": ["A", "B"]}
    too_much = document(FIBULA, GOLD) | {"metadata": {"note": "x" * 500_000}}
    assert "metadata" in detail(send(api, "learn", [too_much]), 413)


def test_metadata_reaches_the_method(api, monkeypatch):
    seen, real = [], learned.rank_all
    monkeypatch.setattr(learned, "rank_all", lambda it: seen.extend(it.records) or real(it))
    form = "text=Or&metadata_title=T&metadata_authors=A&metadata_authors=B"

    api.post(f"{PROJECT}/suggest", form, FORM)
    metadata = {"title": "T", "authors": ["A", "B"]}
    send(api, "suggest-batch", {"documents": [{"text": "Or", "metadata": metadata}]})

    assert [(each.text, each.metadata) for each in seen] == [("T\nOr", {"authors": ("A", "B")})] * 2


def test_a_refusal_names_the_field_as_it_was_sent(api):
    def field(response, status=400):
        return detail(response, status).partition(": ")[0]

    def batch(second):
        return send(api, "suggest-batch", {"documents": [{"text": "a"}, second]})

    assert field(suggest(api, "a", limit=-1)) == "limit"
    assert field(api.post(f"{PROJECT}/suggest", "", FORM)) == "text"
    assert field(send(api, "suggest-batch?limit=x", {"documents": []})) == "limit"
    assert field(api.get(f"{PROJECT}/changes?limit=0")) == "limit"
    assert field(batch({"text": "a", "metadata": {"year": 2020}})) == "documents.1.metadata.year"
    assert field(batch({"text": "a" * 500_001}), 413) == "documents.1"
    assert field(send(api, "learn", [{"subjects": [{}]}])) == "documents.0.subjects.0.uri"
