import re
import subprocess
import sys
from pathlib import Path

import keyco

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/library.md").read_text("utf-8")


def run(code):
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_manuals_examples_run_without_django():
    examples = re.findall("```python\n(.*?)```", MANUAL, re.DOTALL)
    *suggestions, scores, django = run(
        "".join(examples) + "import sys; print('django' in sys.modules)"
    ).splitlines()
    assert (len(suggestions), django) == (5, "False")
    assert float(scores.split()[0]) > 0.2


def test_every_name_of_the_interface_exists_and_is_in_the_manual():
    for name in keyco.__all__:
        assert getattr(keyco, name)
        assert f"`{name}" in MANUAL


def test_importing_the_values_loads_nothing_heavy():
    assert run("import sys, keyco.records; print('numpy' in sys.modules)") == "False\n"
