import sqlite3
from contextlib import closing

import pytest
from django.contrib.auth.models import User

import keyco
from indexer.models import Domain, KeyphraseStatus, RecordStatus
from indexer.services.automatic.running import auto_index
from indexer.services.domains import delete_domain
from indexer.services.records.writing import set_indexing
from indexer.services.review import reasons
from indexer.services.review.approving import hand_out_approval
from indexer.services.review.trainees import starting_choices
from indexer.services.transfer import demo
from indexer.services.vocabulary.choosing import resolve
from indexer.services.vocabulary.keyphrases import vocabulary_of


def test_the_demo_completes_after_an_interruption_learns_and_is_then_left_alone(
    run_jobs, monkeypatch
):
    with monkeypatch.context() as broken:
        broken.setattr(demo, "import_records", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            demo.load_demo()
    demo.load_demo()
    run_jobs()

    for slug, phrase, counts in (
        ("demo-linguistique", "forme schématique", (74, 12)),
        ("demo-information-science", "large language models", (151, 33)),
    ):
        domain = Domain.objects.get(slug=slug)
        pending = domain.records.filter(status=RecordStatus.PENDING).order_by("identifier")
        assert (domain.records.count(), pending.exclude(expected_f1=None).count()) == counts
        assert vocabulary_of(domain).exclude(uri="").count() == 81
        assert domain.keyphrases.get(status=KeyphraseStatus.DEPRECATED).successor

        first, second = pending[:2]
        shown = [reasons.explain(domain, each.as_value(), "learned") for each in pending[:6]]
        assert sum(bool(each.extracted) for each in shown) > 3
        rows = resolve(domain, [keyco.Keyphrase(phrase)], proposed=True)
        set_indexing(first, rows)
        assigned = reasons.explain(domain, second.as_value(), "learned").assigned
        assert phrase in [each.suggestion.label for each in assigned]

    report = auto_index(domain, min_f1=0.7, sample=0.2)
    assert min(report.indexed, report.sampled, report.doubtful) > 1
    assert report.forecast_f1

    assert not User.objects.exists()
    approver = User.objects.create_superuser("boss")
    record = domain.records.get(pk=hand_out_approval(domain, approver, skipped_too=False))
    choices = starting_choices(record, approver)
    assert [bool(choice.keyphrase) for choice in choices] == [True, True, False]

    revisions = list(Domain.objects.values_list("revision"))
    demo.load_demo()
    assert list(Domain.objects.values_list("revision")) == revisions

    delete_domain(Domain.objects.get(slug="demo-linguistique"))
    demo.load_demo()
    assert Domain.objects.get().slug == "demo-information-science"


def test_an_upgrade_does_not_bring_back_a_demo_that_was_deleted(installation):
    installation.run("migrate", "indexer", "0001", "--skip-checks")
    with closing(sqlite3.connect(installation.home / "keyco.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO indexer_domain (slug, name, language, closed, topic_lambda, "
            "keyphrase_lambda, revision, created_at) "
            "VALUES ('demo-information-science', 'Demo', 'en', 0, 0.1, 0.5, 0, '2027-01-01')"
        )
    installation.serve("--demo", "--no-worker")
    refusal = installation.run("export_records", "demo-linguistique", check=False).stderr
    assert refusal.endswith("the domains are: demo-information-science\n")
