"""What an OAI-PMH reply says about a record that it holds."""

from keyco.formats.xml.elements import Element

_OAI = "{http://www.openarchives.org/OAI/2.0/}"


def is_deleted(element: Element) -> bool:
    header = _oai_header(element)
    return header is not None and header.get("status") == "deleted"


def is_about_a_record(element: Element) -> bool:
    """Tell whether an element is what an OAI-PMH reply says of a record's rights or origin."""
    return next(element.iterancestors(f"{_OAI}about"), None) is not None


def oai_identifier(element: Element) -> str:
    """Return the id that an OAI-PMH reply gives to the record, if it came in one."""
    header = _oai_header(element)
    return "" if header is None else header.findtext(f"{_OAI}identifier", "").strip()


def _oai_header(element: Element) -> Element | None:
    record = next(element.iterancestors(f"{_OAI}record"), None)
    return None if record is None else record.find(f"{_OAI}header")
