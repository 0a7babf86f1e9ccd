import pytest
from django.contrib.auth.models import User

from indexer.models import Membership, Role
from tests.indexer.factories import make_domain, make_record

TOPICS = {
    "Amphore": "Les amphores à vin et leur commerce dans le port de {}.",
    "Sépulture": "Une nécropole et ses sépultures à {}.",
    "Monnaie": "Un trésor de monnaies en bronze trouvé à {}.",
}


@pytest.fixture
def domain(db):
    domain = make_domain("archeo", name="Archéologie <b>x</b>")
    for label, text in TOPICS.items():
        for town in ("Arles", "Lyon"):
            make_record(domain, f"{label}-{town}", text.format(town), "", [label, "Gaule"])
    return domain


@pytest.fixture
def manager(domain):
    user = User.objects.create_user("manager")
    Membership.objects.create(domain=domain, user=user, role=Role.MANAGER)
    return user
