import html
import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml.html import fromstring

from indexer.models import Relation, StoredRecord
from indexer.services.records.writing import add_record
from indexer.services.suggestions.suggesting import suggest
from indexer.views.review.marks import marked
from keyco.records import Record
from tests.indexer.desk import Desk, labels, listed
from tests.indexer.factories import make_domain, make_keyphrase, make_record


def test_a_text_without_a_candidate_can_still_be_indexed(anne, domain):
    make_record(domain, "void", "Et donc, pourquoi pas ?")
    assert listed(anne.open("void"), "extracted") == []
    anne.index("void", "Question")
    assert labels(domain, "void") == ["Question"]


@pytest.mark.parametrize("method", ["learned", "topiccorank"])
def test_an_empty_domain_extracts_the_one_candidate(db, method):
    domain = make_domain()
    make_record(domain, "one", "Céramique.")
    page = Desk(domain, "anne").open("one", method=method)
    assert (listed(page, "assigned"), listed(page, "extracted")) == ([], ["Céramique"])


@pytest.mark.parametrize("apostrophe", "'’ʼ")
def test_an_elided_word_is_marked_as_its_keyphrase(anne, domain, apostrophe):
    make_record(domain, "elided", "Le port", f"On y trouve l{apostrophe}amphore.")
    key = f"k{domain.keyphrases.get(label='Amphore').pk}"
    abstract = anne.open("elided").context["abstract"]
    assert re.findall(rf'<mark data-keys="[^"]*\b{key}\b[^"]*">([^<]*)', abstract) == ["amphore"]


def test_the_page_shows_and_marks_the_plain_form(anne, domain):
    make_record(domain, "tags", "Le <i>port</i> &amp; l'eau", "<p>Une am-\nphore (p &lt; 1).</p>")
    page = anne.open("tags")
    shown = [html.unescape(re.sub("<[^>]*>", "", page.context[p])) for p in ("title", "abstract")]
    assert shown == ["Le port & l'eau", "Une amphore (p < 1)."]
    assert ">amphore</mark>" in page.context["abstract"]
    assert "&lt;i&gt;" not in page.text


def test_only_the_learned_method_shows_percentages(anne):
    assert re.search(r'class="percent">\d', anne.open("p1").text)
    page = anne.open("p1", method="topiccorank")
    assert not re.search(r'class="percent">\d', page.text)
    assert max(row.percent for row in page.context["rows"]) == 100


def test_the_reasons_give_the_sentence_the_similar_records_and_the_thesaurus(anne, domain):
    amphora = domain.keyphrases.get(label="Amphore")
    domain.keyphrases.filter(pk=amphora.pk).update(note="Vase de transport")
    Relation.objects.create(source=amphora, target=make_keyphrase(domain, "Vase"), kind="broader")
    Relation.objects.create(
        source=make_keyphrase(domain, "Dressel"), target=amphora, kind="broader"
    )
    items = {row.item.key: row.item for row in anne.open("p1").context["rows"]}
    item = items[f"k{amphora.pk}"]
    assert item.quote == ("L'", "amphore", " et le commerce")
    assert {record.identifier for record in item.similar_records} == {"i1", "i3"}
    assert (item.keyphrase.note, item.reasons.uses) == ("Vase de transport", 2)
    assert (item.relatives.broader, item.relatives.narrower) == (["Vase"], ["Dressel"])


def test_the_graph_holds_each_suggestion_and_its_outer_edges_join_the_two_kinds(anne):
    page = anne.open("p1")
    network = page.context["graph"].network
    nodes = {node["id"]: node for node in network["nodes"]}
    assert {node["label"] for node in nodes.values()} >= {*listed(page, "assigned")}
    crossing = [
        nodes[edge["from"]]["kind"] != nodes[edge["to"]]["kind"] for edge in network["edges"]
    ]
    assert crossing == [edge["outer"] for edge in network["edges"]]
    assert any(crossing)


def test_a_path_names_the_vertices_by_the_labels_that_they_are_drawn_with(anne):
    page = anne.open("p1")
    nodes = {node["id"]: node for node in page.context["graph"].network["nodes"]}
    edges = [{edge["from"], edge["to"]} for edge in page.context["graph"].network["edges"]]
    row = next(each for each in page.context["rows"] if len(each.path) > 2)
    path = nodes[row.item.reasons.vertex]["path"]
    assert [nodes[step]["label"] for step in path] == row.path
    assert all(set(step) in edges for step in pairwise(path))


def test_padding_is_listed_only_on_request(anne, domain):
    for number in range(30):
        make_record(domain, title=f"Une monnaie de bronze {number}", keyphrases=["Monnaie", "Or"])
    make_record(domain, "coin", "Une monnaie de bronze", "Elle fut perdue près d'un four en Gaule.")

    usual, longer = anne.open("coin"), anne.open("coin", more=1)
    for kind, threshold in ("assigned", 0.05), ("extracted", 0.02):
        scores = {
            s.label: s.score for s in (r.item.reasons.suggestion for r in longer.context[kind])
        }
        assert min(scores.values()) < threshold
        assert listed(usual, kind) == [label for label in scores if scores[label] >= threshold]


def citation(desk, language="", **metadata):
    StoredRecord.objects.filter(identifier="p1").update(language=language, metadata=metadata)
    return fromstring(desk.open("p1").text).find_class("citation")


def test_the_citation_gives_what_the_records_file_said(anne):
    [found] = citation(
        anne,
        "de",
        authors=[f"<i>A{number}</i>" for number in range(7)],
        source=["Gallia"],
        year=["1998"],
        link=["https://doi.org/10.1/x?a=1&b=2"],
        keywords=["Handel", "Wein"],
        classes=["ddc: 930"],
    )
    authors = "; ".join(f"<i>A{number}</i>" for number in range(6))
    assert " ".join(found.text_content().split()) == (
        f"{authors} et al. Gallia 1998 doi.org German Other subjects Handel · Wein "
        "Class codes ddc: 930"
    )
    assert found.xpath(".//a/@href") == ["https://doi.org/10.1/x?a=1&b=2"]


@pytest.mark.parametrize(
    "link",
    [
        "javascript:alert(1)",
        "JavaScript://x/%0aalert(1)",
        "file:///x",
        "//x.org",
        "http://[",
        "http:x",
    ],
)
def test_only_a_web_link_and_another_language_than_the_domains_are_cited(anne, link):
    assert citation(anne, "fr", link=[link]) == []


spans = st.tuples(st.integers(0, 12), st.integers(1, 6)).map(lambda s: (s[0], s[0] + s[1]))


@given(
    st.text("a <&\"'", min_size=14, max_size=14),
    st.dictionaries(st.sampled_from("xyz"), st.lists(spans)),
)
def test_marking_keeps_the_text_and_covers_each_character_with_its_keys(text, spans):
    pieces = re.findall(
        r'<\w+ data-keys="([^"]*)">([^<]*)</\w+>|([^<]+)', marked(text, (2, 14), spans, "x")
    )
    characters = [
        (character, set(keys.split()))
        for keys, inside, outside in pieces
        for character in html.unescape(inside + outside)
    ]
    assert characters == [
        (text[at], {key for key, some in spans.items() if any(a <= at < b for a, b in some)})
        for at in range(2, 14)
    ]


def test_an_authors_records_are_a_reason_from_the_next_page_on(anne, domain):
    for number in range(6):
        record = Record(f"a{number}", f"Une amphore {number}", metadata={"authors": ("<Dressel>",)})
        add_record(domain, record)
    anne.index("a0", "Amphore")
    assert "On this author’s one indexed record" in anne.open("a5").text
    for number, label in enumerate(["Amphore", "Amphore", "Amphore", "Monnaie"], 1):
        anne.index(f"a{number}", label)
    page = anne.open("a5").text
    assert re.search(r"On 4 of this author’s 5 records\s*<[^>]*>\(&lt;Dressel&gt;\)", page)


def test_the_page_marks_where_the_own_length_list_ends(anne, domain):
    page = anne.open("p1", more=1).content.decode()
    record = domain.records.get(identifier="p1").as_value()
    within = re.findall(r'<li id="row-\w+" class="[\w ]+" tabindex.*?data-label="(.*?)"', page)
    assert set(within) == {each.label for each in suggest(domain, record, limit="auto").suggestions}
    assert "data-beyond" in page
    assert "data-beyond" not in anne.open("p1", method="topiccorank").content.decode()
