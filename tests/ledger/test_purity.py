"""The same state, command and dice always give the same events: nothing that decides can reach chance or the clock."""

import ast
from pathlib import Path

import pytest

import ledger

ROOT = Path(ledger.__file__).parent
DECIDING = sorted(path for part in ("model", "rules", "commands", "engine") for path in (ROOT / part).rglob("*.py"))
PURE = {"attrs", "bisect", "collections", "contextlib", "enum", "fractions", "functools", "importlib", "itertools"}
PURE |= {"math", "msgspec", "operator", "re", "threading", "typing"}
OURS = {"commands", "engine", "errors", "limits", "model", "names", "numbers", "rules"}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("path", DECIDING, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_it_imports_only_what_is_pure(path):
    modules = [name.split(".") for name in imported(path)]
    assert [name for name in modules if not (name[1] in OURS if name[0] == "ledger" else name[0] in PURE)] == []
