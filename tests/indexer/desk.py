"""A small domain, and an indexer who works in it through the site's own requests."""

from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from indexer.models import Role
from indexer.services.accounts.access import set_role
from tests.indexer.factories import make_domain, make_record

INDEXED = [
    (
        "Amphores de Gaule",
        "Le commerce du vin suit les amphores.",
        ["Amphore", "Commerce", "Gaule"],
    ),
    ("Un four de potier", "La céramique sort du four.", ["Céramique", "Four", "Gaule"]),
    ("Le vin romain", "Une amphore porte le vin à Rome.", ["Amphore", "Commerce", "Vin"]),
    ("Sépultures de l'âge du Fer", "Une épée est dans la tombe.", ["Sépulture", "Âge du Fer"]),
]
PENDING = [
    ("L'amphore et le commerce", "Les timbres amphoriques datent l’amphore. L'épave est à Arles."),
    ("Une épave à Marseille", "L'épave livre des amphores et des timbres amphoriques."),
    ("La céramique sigillée", "Un four produit la céramique en Gaule."),
    ("Une sépulture gauloise", "La sépulture contient une épée et une amphore."),
    ("Le vin en Gaule", "Le commerce du vin remonte le Rhône."),
    ("Un atelier de potier", "Deux fours ont cuit la céramique commune."),
]


def pottery_domain():
    """Return a domain with the indexed records i1 to i4, and the pending p1 to p6."""
    domain = make_domain("pottery", name="Pottery")
    for number, (title, abstract, keyphrases) in enumerate(INDEXED, 1):
        make_record(domain, f"i{number}", title, abstract, keyphrases)
    for number, (title, abstract) in enumerate(PENDING, 1):
        make_record(domain, f"p{number}", title, abstract)
    return domain


def member(domain, name, role=Role.INDEXER):
    user = User.objects.create_user(name)
    set_role(user, domain, role)
    return user


def labels(domain, identifier):
    record = domain.records.get(identifier=identifier)
    return [use.keyphrase.label for use in record.indexing.all()]


class Desk:
    """An indexer with one tab. `draft` is that of the review page last opened."""

    def __init__(self, domain, name, role=Role.INDEXER):
        self.domain, self.user, self.client = domain, member(domain, name, role), Client()
        self.client.force_login(self.user, backend="django.contrib.auth.backends.ModelBackend")

    def url(self, name, *arguments):
        return reverse(name, args=[self.domain.slug, *arguments])

    def get(self, name, *arguments, **query):
        return self._seen(self.client.get(self.url(name, *arguments), query, follow=True))

    def post(self, name, *arguments, **form):
        return self._seen(self.client.post(self.url(name, *arguments), form, follow=True))

    def open(self, identifier, **query):
        return self.get("review", self.domain.records.get(identifier=identifier).pk, **query)

    def choose(self, label, verdict="accepted", **more):
        return self.post("choose", self.draft.pk, label=label, verdict=verdict, **more)

    def finish(self):
        return self.post("finish", self.draft.pk)

    def index(self, identifier, *chosen):
        self.open(identifier)
        for label in chosen:
            self.choose(label)
        return self.finish()

    def undo(self):
        return self.post("undo", self.user.reviews.filter(undoes=None).latest("id").pk)

    def _seen(self, response):
        if response.context and response.context.get("draft"):
            self.draft = response.context["draft"]
        return response


def chosen(response):
    return [choice.label for choice, _ in response.context["chosen"]]


def listed(response, kind):
    return [row.item.reasons.suggestion.label for row in response.context[kind]]


def shown_record(response):
    return response.context["record"].identifier


def pks(domain, *identifiers):
    return [domain.records.get(identifier=each).pk for each in identifiers]


def queued(desk, **query):
    """Return the ids that a page of the queue lists."""
    return [record.identifier for record in desk.get("queue", **query).context["records"]]
