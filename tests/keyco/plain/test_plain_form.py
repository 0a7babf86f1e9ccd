import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyco import Record
from keyco.plain import plain, plain_form

MATHML = "<mml:math><mml:msub> <mml:mi>CO</mml:mi> <mml:mn>2</mml:mn> </mml:msub></mml:math>"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("CO<sub>2</sub> capture", "CO2 capture"),
        ("CO\n  <jats:sub>2</jats:sub>\n  and H<inf>2</inf>O", "CO2 and H2O"),
        ("<sup>13</sup>C, Ca<sup>2+</sup>, 10<sup>3</sup>", "13C, Ca2+, 10^3"),
        ("the 19<sup>th</sup> tumour<sup>1,2</sup>", "the 19th tumour 1,2"),
        ("Herds of<i>Capra hircus</i>in <I>p</I>H 7", "Herds of Capra hircus in pH 7"),
        ("<p>One<p>Two<br>three<br/>four", "One\n\nTwo\nthree\nfour"),
        ("<ul><li>oak</li><li>ash</li></ul>", "oak\n\nash"),
        ("<jats:title>Aims</jats:title> <jats:p>Goats.</jats:p>", "Aims:\nGoats."),
        ("<font size=2>Herds of <i>Capra and <jats:ital", "Herds of Capra and"),
        (
            r"see \href{http://e.org}{code}, \begin{equation}x = \mu\end{equation}",
            "see code, x = μ",
        ),
        ("inter-\n\nnational behavi-\nor.", "international behavior."),
        ("<h1>Goats</h1>", "Goats"),
        ("<a href='http://e.org/?a=1&amp;b=2'>Oak</a> <img src=\"x.png\">bark", "Oak bark"),
        ("<own>oak</own><own>ash</own>", "oak ash"),
        ("<style>p {color: red}</style><!-- a > b -->Oak<![CDATA[ bark]]>", "Oak bark"),
        (f"of <tex-math>$$CO_2$$</tex-math>{MATHML} gas", "of CO2 gas"),
        ("Lichens &amp; oak", "Lichens & oak"),
        ("&lt;p&gt;Lichens&amp;nbsp;grow.&lt;/p&gt;", "Lichens grow."),
        ("&amp;lt;p&amp;gt;p &amp;amp;gt; 1&amp;lt;/p&amp;gt;", "p > 1"),
        ("Einf&#X00FC;hrung &eacute;t&#233; R&amp;D; x", "Einführung été R&D; x"),
        (
            r"with \emph{noisy comparisons}, 95% \textbf{of 5% \textit{all}}",
            "with noisy comparisons, 95% of 5% all",
        ),
        (r"{\em Random} {\bf graphs} in \texttt{C}", "Random graphs in C"),
        (r"Schr\"odinger, \'etude, G{\"o}del, gar\c{c}on", "Schrödinger, étude, Gödel, garçon"),
        (r"CO$_2$, $^{13}$C, 10$^{3}$, $k$-means", "CO2, 13C, 10^3, k-means"),
        (r"$\alpha$-helix, \(\beta\) and \gamma rays", "α-helix, β and γ rays"),
        (r"$\Omega(n \log n)$ or $\frac{1}{2}$", "Ω(n log n) or 1/2"),
        (r"5\% of R\&D for \$5 in \LaTeX", "5% of R&D for $5 in LaTeX"),
        (r"It costs $5, or $\sim$10 with $n$ nodes", "It costs $5, or ∼10 with n nodes"),
        (r"As shown\cite{knuth84}, \ours{graphs} do", "As shown, graphs do"),
        (
            r"\documentclass{minimal} \usepackage{amsmath} \begin{document}$$\mu$$\end{document}",
            "μ",
        ),
        (
            "cali-\nbration, cali\u00ad\nbration, cali- \r\n  bration",
            "calibration, calibration, calibration",
        ),
        ("Holz\u00adschutz, CALI-\nBRATION", "Holzschutz, CALIBRATION"),
        ("calibration and cali- bration", "calibration and calibration"),
        ("well-\nknown COVID-\n19 in Nord-\nAmerika", "well-known COVID-19 in Nord-Amerika"),
        ("state-of-\nthe-art web-\nbased", "state-of-the-art web-based"),
        ("by-product, by-\nproduct", "by-product, by-product"),
    ],
)
def test_markup_tex_and_line_breaks_leave_the_words(text, expected):
    assert plain(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "p < 0.05 and n > 30, p<0.05 and n>30",
        "if a<b and c>d, or x<y z=2>1",
        "the graphemes <a> and <i>, at <www.e.org/code> or <http://e.org/a>, nach <dt.>",
        "R&D; AT&T, Q&A and ?a=1&copy=2 &notanentity;",
        "from $8 million in 2001 to $1,409 million, $5-$10, $5 in US$ terms",
        "$US2513 vs $US1581 ($US5/$US7), C$723 and C$1515",
        "one ($Can 209) was less than two ($Can 221)",
        "de 5 $ à 10 $, soit 5$/kg ou 10$/kg",
        "$5 for item_a and $10 for item_b",
        r"in C:\Users\alpha, and\or Normen \setzte",
        "95% of {1, 2} -- a_b ~ c^2",
        "short-\nand long-term, Haus- und Hofarbeit, le préfixe re- pour",
        "a list:\n- one\n- two",
    ],
)
def test_ordinary_text_stays_as_it_is(text):
    assert plain(text) == text


@pytest.mark.parametrize("broken", [r"$\frac$", r"\href{a}", r"$\sqrt$", "$" + "{" * 390 + r"\mu$"])
def test_broken_tex_spoils_no_other_word(broken):
    assert re.fullmatch(r"Oak [^\\$]* bark", plain(f"Oak {broken} bark"))


@pytest.mark.parametrize(
    ("text", "phrase", "written"),
    [
        ("&lt;p&gt;Oak&amp;nbsp;bark&lt;/p&gt;", "Oak bark", "Oak&amp;nbsp;bark"),
        ("<p>Pure CO<sub>2</sub> gas</p>", "CO2", "CO<sub>2"),
        ("<b>A</b> cali-\nbration", "calibration", "cali-\nbration"),
        (r"&amp; \emph{noisy graphs}", "graphs", "graphs"),
        (r"an $\alpha$-helix", "α-helix", r"$\alpha$-helix"),
    ],
)
def test_a_phrase_is_traced_back_to_the_text_as_it_came(text, phrase, written):
    form = plain_form(text)
    at = form.text.index(phrase)
    assert text[slice(*form.original_span(at, at + len(phrase)))] == written


PIECES = st.sampled_from(
    [*"<>&;$\\{}-\n \u00ad", "<p>", "</p>", "<i>", "</i>", "&lt;", "&amp;", r"\emph{", r"\mu", "ab"]
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(PIECES, max_size=12), st.lists(PIECES, max_size=12))
def test_a_word_amid_any_markup_is_kept_and_found_again(before, after):
    text = f"{''.join(before)} (42) {''.join(after)}"
    form = plain_form(text)
    at = form.text.index("42")
    assert form.original_span(at, at + 2) == (text.index("42"), text.index("42") + 2)


def test_a_record_keeps_its_text_and_its_digest_as_they_came():
    record = Record("", "CO<sub>2</sub>", "Oak &amp; ash")
    assert (record.title, record.text) == ("CO<sub>2</sub>", "CO2\nOak & ash")
    # As release 1 computed it.
    assert record.digest == "f1f03bf31c8eba04664da5d5"


def test_a_text_without_tex_does_not_load_its_library():
    program = (
        "import sys, keyco; keyco.Record('', 'From $5 to $10', '<i>p</i> < 1').text;"
        "sys.exit('pylatexenc' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
