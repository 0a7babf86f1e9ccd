import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from indexer.forms.domains import DomainSettingsForm
from indexer.models import Domain, Membership, Review, StoredKeyphrase, StoredRecord
from indexer.services.vocabulary import curating
from tests.indexer.factories import make_domain, make_record
from tests.indexer.forms import forms_on
from tests.indexer.state import content, keyphrase, text, url

pytestmark = pytest.mark.usefixtures("untrained")


def test_settings_are_checked_and_saved(as_manager):
    given = {"name": "Fouilles", "closed": "on", "topic_lambda": 0.2, "keyphrase_lambda": 0.5}
    assert as_manager.post(url("domain_settings"), given | {"topic_lambda": 2}).status_code == 200
    assert Domain.objects.get().name == "Archéologie"

    as_manager.post(url("domain_settings"), given)

    assert Domain.objects.values_list("name", "closed", "topic_lambda").get() == (
        "Fouilles",
        True,
        0.2,
    )


@pytest.mark.parametrize("refused_first", [False, True])
@pytest.mark.parametrize("language", ["en", "fr"])
def test_an_older_settings_tab_saves_only_what_was_edited_in_it(
    as_manager, language, refused_first
):
    address = url("domain_settings")
    as_manager.cookies["django_language"] = language
    tab = forms_on(as_manager.get(address), address)[0]
    assert all(f"initial-{name}" in tab.values for name in DomainSettingsForm.base_fields)
    Domain.objects.update(closed=True, topic_lambda=0.7, keyphrase_lambda=0.2)

    if refused_first:
        tab = forms_on(as_manager.post(address, tab.values | {"name": ""}), address)[0]
    as_manager.post(address, tab.values | {"name": "Fouilles"})

    stored = Domain.objects.values_list("name", "closed", "topic_lambda", "keyphrase_lambda")
    assert stored.get() == ("Fouilles", True, 0.7, 0.2)

    fresh = forms_on(as_manager.get(address), address)[0].values
    del fresh["closed"]
    as_manager.post(address, fresh)
    assert stored.get() == ("Fouilles", False, 0.7, 0.2)


@pytest.fixture
def admin(as_manager):
    User.objects.update(is_superuser=True)
    return as_manager


def test_an_admin_creates_a_domain_with_a_free_short_name(admin):
    given = {"name": "Chimie", "language": "de"}

    assert "already exists" in text(admin.post(reverse("new_domain"), given | {"slug": "d"}))
    admin.post(reverse("new_domain"), given | {"slug": "chimie"})

    assert Domain.objects.values_list("name", "language").get(slug="chimie") == ("Chimie", "de")


def test_a_domain_is_deleted_only_by_its_name_and_alone(admin, keyco, dump, thesaurus):
    keyco("import_records", "d", dump(a=["Vase", "Été"], b=["Vase", "Feu"]))
    keyco("import_vocabulary", "d", thesaurus(a="Amphore; skos:broader :b", b="Récipient"))
    make_record(make_domain("other"), keyphrases=["Vase"])
    Review.objects.create(record=StoredRecord.objects.get(identifier="a"), username="indexer")
    curating.deprecate(keyphrase("Feu"), keyphrase("Vase"))
    other = content("other")

    assert "Nothing was deleted" in text(admin.post(url("delete_domain"), {"name": "archéo"}))
    assert Membership.objects.exists()
    admin.post(url("delete_domain"), {"name": "Archéologie"})

    assert (Domain.objects.get().slug, content("other")) == ("other", other)
    assert StoredKeyphrase.objects.count() == StoredRecord.objects.count() == 1
