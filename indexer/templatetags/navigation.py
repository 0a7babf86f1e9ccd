"""What the bar at the top of every page shows."""

from dataclasses import dataclass

from django import template
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from indexer.models import Domain, Role
from indexer.services.accounts.access import domains_of
from indexer.services.records.queued import queue_length

register = template.Library()


@dataclass(frozen=True, slots=True)
class Tab:
    label: str
    url: str
    current: bool
    count: int | None


@register.simple_tag
def domain_tabs(request: HttpRequest, domain: Domain, role: Role, queued: int | str) -> list[Tab]:
    """Return the sections of a domain that the role opens. The page may have counted `queued`."""
    sections = {
        "queue": _("Queue"),
        "records": _("Records"),
        "paste": _("Paste a text"),
        "vocabulary": _("Vocabulary"),
        "upkeep": _("Upkeep"),
        "quality": _("Quality"),
    }
    if role == Role.TRAINEE:
        del sections["upkeep"]
    elif role == Role.MANAGER:
        sections |= {
            "import": _("Import"),
            "automatic": _("Automatic"),
            "export": _("Export"),
            "jobs": _("Jobs"),
            "domain_settings": _("Settings"),
        }
    length = queued if isinstance(queued, int) else queue_length(domain)
    tabs = []
    for name, label in sections.items():
        url = reverse(name, args=[domain.slug])
        count = length if name == "queue" else None
        tabs.append(Tab(label, url, request.path.startswith(url), count))
    return tabs


@register.simple_tag
def own_domains(request: HttpRequest) -> list[Domain]:
    """Return the domains that the user may switch to."""
    return list(domains_of(request.user)) if request.user.is_authenticated else []
