"""The forms on a page, as a browser would send them."""

from dataclasses import dataclass
from urllib.parse import urljoin

import lxml.html


@dataclass
class PageForm:
    """A form, as sent by one of its buttons."""

    action: str
    values: dict
    element: lxml.html.FormElement | None


def address_of(response):
    return response.wsgi_request.get_full_path()


def forms_on(response, action=None):
    """Return the forms that are sent by POST, or only those sent to `action`."""
    found = []
    for form in lxml.html.fromstring(response.text).xpath("//form[@method='post']"):
        for button in form.xpath(".//button[not(@type='button')]"):
            values = dict(form.form_values())
            if button.get("name"):
                values[button.get("name")] = button.get("value", "")
            target = button.get("formaction") or form.get("action", "")
            found.append(PageForm(urljoin(address_of(response), target), values, form))
    return [form for form in found if action in (None, form.action)]
