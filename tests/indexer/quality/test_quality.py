import re

import pytest

from indexer.models import Domain, Job, Review
from indexer.services.quality.acceptance import quality_of
from indexer.services.quality.charts.drawing import round_ticks
from indexer.services.vocabulary import curating
from tests.indexer.factories import make_domain, make_keyphrase, make_record

PAGE = "/d/archeo/quality/"


def review(domain, shown, added=(), seconds=30, method="learned", **fields):
    """Store a review. `shown` maps each label to its score and verdict."""

    def entry(label, **more):
        return {"label": label, "keyphrase": make_keyphrase(domain, label).pk, **more}

    accepted = [label for label, (_, verdict) in shown.items() if verdict == "accepted"]
    return Review.objects.create(
        record=domain.records.first(),
        seconds=seconds,
        method=method,
        shown=[entry(label, score=s, verdict=v) for label, (s, v) in shown.items()],
        chosen=[entry(label, suggested=label in accepted) for label in [*accepted, *added]],
        **fields,
    )


def troubles(found):
    return [(each.label, each.count, each.out_of) for each in found]


def test_reviews_are_summed_up_as_on_paper(domain):
    review(domain, {"Gaule": (0.9, "accepted"), "Vin": (0.9, "rejected")}, ["Fer", "Or"], 50)
    review(domain, {"Gaule": (0.3, "rejected"), "Vin": (0.3, "rejected")}, ["Fer"], 40)
    review(domain, {"Fer": (0.01, "accepted"), "Vin": (0.01, "")}, [], 3, "topiccorank")
    found = quality_of(domain)
    assert (found.total.accepted, found.total.suggested, found.total.seconds) == (2 / 6, 2 / 5, 40)
    assert [period.suggested for period in found.periods] == [1 / 3, 0, 1]
    assert [(each.probability, each.accuracy) for each in found.calibration] == [
        (0.3, 0),
        (0.9, 0.5),
    ]
    assert troubles(found.rejected) == [("Vin", 2, 3), ("Gaule", 1, 2)]
    assert troubles(found.missed) == [("Fer", 2, 3), ("Or", 1, 1)]


def test_undone_reviews_and_other_domains_do_not_count(domain):
    review(domain, {}, undoes=review(domain, {"Vin": (0.5, "rejected")}))
    other = make_domain("other")
    make_record(other)
    review(other, {"Vin": (0.5, "rejected")})
    assert quality_of(domain) is None


def test_a_merged_keyphrases_troubles_pass_to_the_one_that_took_its_place(domain):
    for label in ("Vins", "Vin"):
        review(domain, {label: (0.5, "rejected")}, ["Fer"])
    curating.merge(make_keyphrase(domain, "Vins"), make_keyphrase(domain, "Vin"))
    assert troubles(quality_of(domain).rejected) == [("Vin", 2, 2)]


def test_many_reviews_fall_into_even_runs_and_cost_no_more_queries(
    domain, django_assert_max_num_queries
):
    first = review(domain, {"Vin": (0.5, "rejected")}, ["Fer"])
    fields = {
        name: getattr(first, name) for name in ("record", "domain", "method", "shown", "chosen")
    }
    Review.objects.bulk_create(Review(**fields) for _ in range(99))
    with django_assert_max_num_queries(5):
        sizes = [period.records for period in quality_of(domain).periods]
    assert (sum(sizes), set(sizes)) == (100, {6, 7})


def test_a_new_domains_page_says_what_will_appear(client, manager):
    client.force_login(manager)
    page = client.get(PAGE).text
    assert "No reviews yet" in page
    assert "No evaluation yet" in page


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_page_links_each_troublesome_keyphrase_and_draws_in_any_language(
    client, domain, manager, language
):
    review(domain, {"<b>x</b>": (0.55, "rejected")}, ["Fer"], seconds=0)
    client.force_login(manager)
    page = client.get(PAGE, headers={"Accept-Language": language}).text
    links = {text: href for href, text in re.findall('<a href="([^"]*)" lang="fr">(.*?)</a>', page)}
    assert set(links) == {"&lt;b&gt;x&lt;/b&gt;", "Fer"}
    assert client.get(links["Fer"]).context["keyphrase"].label == "Fer"
    assert page.count("<figure") == 3
    assert all(value.isdigit() for value in re.findall(r' c?[xy]\d?="(.*?)"', page))


def test_an_evaluation_runs_once_in_the_background_then_shows_with_its_report(
    client, manager, run_jobs
):
    client.force_login(manager)
    job_pages = {client.post(f"{PAGE}evaluate/").url for _ in range(2)}
    assert Job.objects.count() == len(job_pages) == 1
    assert "under way" in client.get(PAGE).text
    run_jobs()
    assert "Scored on 6 records" in client.get(*job_pages).text
    page = client.get(PAGE).text
    assert all(text in page for text in ("kea++", "Choosing a threshold", "λ for topics"))
    report = client.get(re.search('href="([^"]*)">Download the report', page)[1])
    assert b"Paired t-tests" in b"".join(report.streaming_content)


def test_the_settings_page_tunes_in_the_background(client, domain, manager, run_jobs):
    Domain.objects.update(topic_lambda=1, keyphrase_lambda=0)
    client.force_login(manager)
    address = re.search('action="([^"]*/tune/)"', client.get("/d/archeo/settings/").text)[1]
    job_page = client.post(address).url
    run_jobs()
    domain.refresh_from_db()
    assert [domain.topic_lambda, domain.keyphrase_lambda] == Job.objects.get().result["best"]
    assert "After tuning" in client.get(job_page).text


@pytest.mark.parametrize(
    ("highest", "ticks"),
    [(1, [0, 0.2, 0.4, 0.6, 0.8, 1]), (0.31, [0, 0.1, 0.2, 0.3, 0.4]), (130, [0, 50, 100, 150])],
)
def test_an_axis_has_round_ticks_that_cover_the_data(highest, ticks):
    assert round_ticks(highest) == pytest.approx(ticks)
