import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]
REQUIRED_BY_DJANGO = {"Command", "DatabaseWrapper", "Migration"}


def test_no_top_level_class_name_is_used_twice():
    modules = defaultdict(list)
    for path in [*ROOT.glob("keyco/**/*.py"), *ROOT.glob("indexer/**/*.py")]:
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.ClassDef):
                modules[node.name].append(str(path.relative_to(ROOT)))

    repeated = {name: paths for name, paths in modules.items() if len(paths) > 1}

    assert {name: repeated[name] for name in repeated.keys() - REQUIRED_BY_DJANGO} == {}
    assert repeated.keys() >= REQUIRED_BY_DJANGO
