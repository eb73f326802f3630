"""Reads from a module's source what it may import, without running it."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field

_IMPORT_FUNCTIONS = ("import_module", "__import__")


@dataclass
class Imports:
    """Absolute, dotted names. Some may be no modules, as in `from package import function`."""

    names: set[str] = field(default_factory=set)
    # Where a name is computed: the packages any of whose modules it may turn out to be.
    packages: set[str] = field(default_factory=set)


def prefixes(name: str) -> list[str]:
    """What importing `a.b.c` runs: a, a.b and a.b.c."""
    parts = name.split(".")
    return [".".join(parts[:count]) for count in range(1, len(parts) + 1)]


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """At every depth. Leaving out expressions makes this much faster than `ast.walk`."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)


def _names_in(statement: ast.AST, package: str) -> list[str]:
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    if not isinstance(statement, ast.ImportFrom):
        return []
    base = [package.rsplit(".", statement.level - 1)[0]] if statement.level else []
    module = ".".join([*base, statement.module] if statement.module else base)
    return [f"{module}.{alias.name}" for alias in statement.names]


def _text_of(node: ast.AST) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def _add_calls(tree: ast.AST, package: str, imports: Imports) -> None:
    """Of `importlib.import_module` and `__import__`."""
    arguments = [
        _text_of(node.args[0]) if node.args else ""
        for node in ast.walk(tree)
        if isinstance(node, ast.Call)
        and getattr(node.func, "attr", getattr(node.func, "id", "")) in _IMPORT_FUNCTIONS
    ]
    imports.names.update(arguments)
    if all(argument and not argument.startswith(".") for argument in arguments):
        return
    # A computed name is put together from the module's own package, or from its strings.
    imports.packages.add(package)
    for text in map(_text_of, ast.walk(tree)):
        if start := re.fullmatch(r"([\w.]+)\S*", text):
            imports.packages.update(prefixes(start[1].strip(".")))


def imports_in(source: bytes, package: str) -> Imports:
    """Those inside functions too. Relative imports start from `package`."""
    imports = Imports()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return imports  # The variant that imports it will fail, and say why.
    for statement in _statements(tree):
        imports.names.update(_names_in(statement, package))
    if any(function.encode() in source for function in _IMPORT_FUNCTIONS):
        _add_calls(tree, package, imports)
    return imports
