"""Subject headings as MEDLINE's hosts write them, with stars and qualifiers."""

import re

# NLM's topical qualifiers, with the retired ones that older exports hold.
_QUALIFIER_LIST = """abnormalities, administration & dosage, adverse effects, agonists,
analogs & derivatives, analysis, anatomy & histology, antagonists & inhibitors, biosynthesis, blood,
blood supply, cerebrospinal fluid, chemical synthesis, chemically induced, chemistry,
classification, complications, congenital, contraindications, cytology, deficiency, diagnosis,
diagnostic imaging, diagnostic use, diet therapy, drug effects, drug therapy, economics, education,
embryology, enzymology, epidemiology, ethics, ethnology, etiology, genetics, growth & development,
history, immunology, injuries, innervation, instrumentation, isolation & purification,
legislation & jurisprudence, manpower, metabolism, methods, microbiology, mortality, nursing,
organization & administration, parasitology, pathogenicity, pathology, pharmacokinetics,
pharmacology, physiology, physiopathology, poisoning, prevention & control, psychology,
radiation effects, radiography, radionuclide imaging, radiotherapy, rehabilitation, secondary,
secretion, standards, statistics & numerical data, supply & distribution, surgery, therapeutic use,
therapy, toxicity, transmission, transplantation, trends, ultrasonography, ultrastructure, urine,
utilization, veterinary, virology"""
_QUALIFIERS = frozenset(map(str.strip, _QUALIFIER_LIST.split(",")))
# Not those of `HLA-B*27`, `A*` or `*-algebra`.
_STAR = re.compile(r"(?:^|(?<=[/\[ ]))\*(?=[\w(\"'])|(?<=[a-z)]{2})\*(?=$| ?/)")
_BRACKETED = re.compile(r"(?P<codes>/[a-z]{2}(?:, ?[a-z]{2})*)? \[(?P<names>[^\[\]]+)\]$")


def headings(written: str) -> list[str]:
    """Return a heading without a major topic's star, once for each of its qualifiers.

    PubMed's `Sleep/drug effects/*physiology`, Ovid's `*Sleep/de, ph [Drug Effects, Physiology]` and
    Cochrane's `Sleep [drug effects, *physiology]` give `Sleep/drug effects` and `Sleep/physiology`.
    """
    if "*" not in written and "/" not in written and "[" not in written:
        return [written]
    heading = _STAR.sub("", written.strip())
    if bracketed := _BRACKETED.search(heading):
        descriptor = heading[: bracketed.start()]
        qualifiers = list(map(_normalised, bracketed["names"].split(",")))
        if not (bracketed["codes"] or _QUALIFIERS.issuperset(qualifiers)):
            return [heading]
    else:
        parts, qualifiers = heading.split("/"), []
        if len(parts) == 2 and not parts[1]:  # Ovid ends a heading without qualifiers in a slash.
            parts.pop()
        while len(parts) > 1 and _normalised(parts[-1]) in _QUALIFIERS:
            qualifiers.append(_normalised(parts.pop()))
        qualifiers.reverse()
        descriptor = "/".join(parts).strip()
    return [f"{descriptor}/{qualifier}" for qualifier in qualifiers] or [descriptor]


def _normalised(qualifier: str) -> str:
    return qualifier.strip().lower().replace("&amp;", "&").replace(" and ", " & ")
