"""Adding terms to a header's lists of keywords, and changing or removing those it has."""

from collections.abc import Collection

from keyco.formats import xml
from keyco.formats.schemes import UNSPECIFIED
from keyco.formats.tei import terms
from keyco.formats.tei.terms import CONTROLLED, UNCONTROLLED
from keyco.formats.xml import Element
from keyco.keyphrases import Keyphrase, KeyphraseType, subdivided


def new_keywords(holder: Element, scheme: str, language: str) -> Element:
    """Add an empty list after the others. `scheme` is the attribute as it is to be written."""
    text_class = _text_class(holder)
    others = text_class.findall("{*}keywords")
    keywords = xml.add(text_class, "keywords", others[-1] if others else None)
    if not others:  # HAL's schema wants them before the class codes.
        text_class.insert(0, keywords)
    if scheme != UNSPECIFIED:
        keywords.set("scheme", xml.writable(scheme))
    if language:
        keywords.set(xml.LANG, language)
    return keywords


def new_class_code(holder: Element, scheme: str) -> Element:
    code = xml.add(_text_class(holder), "classCode")
    code.set("scheme", scheme)
    return code


def beside(neighbour: Element) -> Element:
    """Add an empty term after another, in the same kind of list and the same language."""
    item = next((n for n in (neighbour, *neighbour.iterancestors()) if xml.name(n) == "item"), None)
    anchor = neighbour if item is None else item
    term = xml.add(next(anchor.iterancestors()), xml.name(anchor), anchor)
    if item is not None:
        term = xml.add(term, "term")
    if xml.name(term) == "classCode":
        term.set("scheme", neighbour.get("scheme", ""))
    if xml.language(term) != xml.language(neighbour):
        term.set(xml.LANG, xml.language(neighbour))
    return term


def fill(term: Element, keyphrase: Keyphrase) -> None:
    term.text = xml.writable(keyphrase.label)
    if keyphrase.uri and xml.name(term) == "term":
        term.set("ref", xml.writable(keyphrase.uri))


def code(term: Element, keyphrase: Keyphrase, scheme: str, used: Collection[str]) -> None:
    """Give a new term a class's notation, or else its types, in the words `used` in its list."""
    if terms.is_class_code(term, scheme):
        if keyphrase.notation:
            term.set("key" if xml.name(term) == "term" else "n", xml.writable(keyphrase.notation))
        return
    types = []
    if not (keyphrase.scheme or keyphrase.uri):
        if terms.thesaurus_of(scheme):
            types.append(UNCONTROLLED)
    elif CONTROLLED in used or UNCONTROLLED in used or (terms.is_inist(scheme) and not used):
        types.append(CONTROLLED)
    if keyphrase.type:
        alike = [n for n in used if terms.type_named(n) == keyphrase.type and "subdiv" not in n]
        types += alike[:1] or [keyphrase.type] * (keyphrase.type != KeyphraseType.TOPIC)
    for attribute, value in zip(("type", "subtype"), types, strict=False):
        term.set(attribute, value)


def relabel(term: Element, label: str) -> None:
    """Change a term's text, and keep its attributes and the id that it may wrap."""
    parts = term.findall("{*}term") or [term]
    texts = subdivided(label) if len(subdivided(label)) == len(parts) else [label]
    for part, text in zip(parts, texts, strict=False):
        named = part[0] if len(part) == 1 and not xml.is_mixed(part) else part
        del named[:]
        named.text = xml.writable(text)
    for part in parts[len(texts) :]:
        xml.remove(part)


def remove(term: Element) -> None:
    """Remove a term, and the lists that TEI does not allow to stay empty."""
    parent = next(term.iterancestors())
    xml.remove(term)
    if xml.name(parent) in ("item", "list", "keywords") and parent.find("*") is None:
        remove(parent)


def _text_class(holder: Element) -> Element:
    profile = holder.find("{*}profileDesc")
    if profile is None:
        before = list(holder.iterchildren("{*}fileDesc", "{*}encodingDesc"))
        profile = xml.add(holder, "profileDesc", before[-1] if before else None)
    text_class = profile.find("{*}textClass")
    if text_class is None:
        text_class = xml.add(profile, "textClass", profile.find("{*}langUsage"))
    return text_class
