"""A Python file as bytes and as a tree, and the small edits that leave the rest of its text alone."""

import ast
import codecs
import itertools
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

LARGEST_FILE_BYTES = 300_000
OPERATORS = (
    ("+", "-", "*", "//", "/", "%"),
    ("+=", "-=", "*=", "//=", "="),
    ("<", "<=", ">", ">=", "==", "!="),
    ("and", "or"),
    ("in", "not in"),
    ("is", "is not"),
    ("&", "|", "^"),
    ("<<", ">>"),
    ("**", "*"),
)
NAMES = (
    ("min", "max"),
    ("any", "all"),
    ("sum", "len"),
    ("int", "round"),
    ("floor", "ceil"),
    ("lower", "upper", "title"),
    ("startswith", "endswith"),
    ("strip", "lstrip", "rstrip"),
    ("find", "rfind"),
    ("keys", "values", "items"),
    ("append", "extend"),
    ("pop", "popleft"),
)
MOST_OTHER_VARIABLES = 6
# Where `x + 1` can stand in for `x` without brackets.
LOOSE_PLACES = (ast.Return, ast.Assign, ast.AugAssign, ast.Compare, ast.Call, ast.Slice, ast.Subscript)
UNTOUCHED_FIELDS = ("annotation", "returns", "decorator_list", "bases", "type_params")

Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class Edit:
    line: int
    start: int
    end: int
    text: str


class Source:
    def __init__(self, path: str, content: bytes, tree: ast.Module) -> None:
        self.path, self.content, self.tree = path, content, tree
        mark = len(codecs.BOM_UTF8) if content.startswith(codecs.BOM_UTF8) else 0
        lengths = map(len, content[mark:].splitlines(keepends=True))
        self._line_starts = list(itertools.accumulate(lengths, initial=mark))

    def span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        start = self._line_starts[node.lineno - 1] + node.col_offset
        return start, self._line_starts[(node.end_lineno or node.lineno) - 1] + (node.end_col_offset or 0)

    def text(self, node: ast.expr) -> str:
        return self.content[slice(*self.span(node))].decode()

    def line_text(self, line: int) -> str:
        return b"".join(self.content.splitlines()[line - 1 : line]).decode().strip()

    def replacing(self, node: ast.expr | ast.stmt, text: str) -> Edit:
        return Edit(node.lineno, *self.span(node), text)

    def edited(self, edit: Edit) -> "Source | None":
        """Return the source with this edit, or None if that is not Python."""
        return parse(self.path, self.content[: edit.start] + edit.text.encode() + self.content[edit.end :])

    def save(self) -> None:
        Path(self.path).write_bytes(self.content)


def parse(path: str, content: bytes) -> Source | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return Source(path, content, ast.parse(content.decode("utf-8-sig")))
    except (SyntaxError, ValueError, RecursionError):
        return None


def load(path: str) -> Source | None:
    file = Path(path)
    readable = file.suffix == ".py" and file.is_file() and file.stat().st_size <= LARGEST_FILE_BYTES
    return parse(path, file.read_bytes()) if readable else None


def small_edits(source: Source) -> list[Edit]:
    return list(dict.fromkeys(_edits_under(source, source.tree, [])))


def variables_of(function: Function) -> list[str]:
    parameters = [node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)]
    stored = [n.id for n in ast.walk(function) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return [name for name in dict.fromkeys(parameters + stored) if name not in ("self", "cls", "_")]


def _edits_under(source: Source, parent: ast.AST, variables: Sequence[str]) -> Iterator[Edit]:
    if isinstance(parent, Function):
        variables = variables_of(parent)
    for name, value in ast.iter_fields(parent):
        for node in value if isinstance(value, list) else [value]:
            # Positions inside an f-string are wrong before Python 3.12.
            if name in UNTOUCHED_FIELDS or not isinstance(node, ast.AST) or isinstance(node, ast.JoinedStr):
                continue
            yield from _operator_edits(source, node)
            if isinstance(node, ast.expr):
                texts = [*_other_values(source, node, variables), *_in_place(source, node, parent, name)]
                yield from (source.replacing(node, text) for text in texts)
            elif isinstance(node, ast.Break | ast.Continue):
                yield source.replacing(node, "break" if isinstance(node, ast.Continue) else "continue")
            yield from _edits_under(source, node, variables)


def _siblings(word: str, families: Sequence[Sequence[str]]) -> list[str]:
    """List the rest of a word's family, its partner first: they stand in pairs, by the likeliest slip."""
    family = next((family for family in families if word in family), ())
    others = (other for other in family if other != word)
    return sorted(others, key=lambda other: family.index(other) // 2 != family.index(word) // 2)


def _operator_edits(source: Source, node: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.BinOp(left=left, right=right) | ast.AugAssign(target=left, value=right):
            operands = [left, right]
        case ast.Compare(left=left, comparators=others):
            operands = [left, *others]
        case ast.BoolOp(values=operands):
            pass
        case ast.Assign(targets=[left], value=right):
            operands = [left, right]
        case _:
            return
    for before, after in itertools.pairwise(operands):
        start = source.span(before)[1]
        between = source.content[start : source.span(after)[0]]
        if b"#" not in between and (found := re.search(rb"[^\s()\\]+( not| in)?", between)):
            signs = _siblings(found[0].decode(), OPERATORS)
            for other in signs[:1] if isinstance(node, ast.Assign) else signs:
                yield Edit(after.lineno, start + found.start(), start + found.end(), other)


def _other_values(source: Source, node: ast.expr, variables: Sequence[str]) -> Iterator[str]:
    match node:
        case ast.Constant(value=bool() as truth):
            yield str(not truth)
        case ast.Constant(value=int() as number):
            nearby = (number + 1, number - 1, 0, 1, number * 10, number // 10)
            yield from (str(other) for other in nearby if other != number)
        case ast.Name(id=name, ctx=ast.Load()):
            yield from _siblings(name, NAMES)
            if name in variables:
                yield from [other for other in variables if other != name][:MOST_OTHER_VARIABLES]
        case ast.Attribute(attr=name, ctx=ast.Load()):
            yield from (source.text(node).removesuffix(name) + other for other in _siblings(name, NAMES))
        case ast.UnaryOp(op=ast.Not() | ast.USub()):
            yield source.text(node).removeprefix("not").removeprefix("-").lstrip()
        case ast.BinOp(left=left, op=op, right=right):
            yield from (ast.unparse(part) for part in (left, right))
            if not isinstance(op, ast.Add | ast.Mult):
                yield ast.unparse(ast.BinOp(right, op, left))
        case ast.Call(func=function, args=[first, second], keywords=[]):
            yield f"{source.text(function)}({source.text(second)}, {source.text(first)})"


def _in_place(source: Source, node: ast.expr, parent: ast.AST, field: str) -> Iterator[str]:
    """Yield the edits that depend on where an expression stands."""
    text = source.text(node)
    if field == "test" or (isinstance(parent, ast.Return) and isinstance(node, ast.Compare | ast.BoolOp)):
        if not isinstance(node, ast.UnaryOp | ast.Compare):
            yield f"not ({text})" if isinstance(node, ast.BoolOp) else f"not {text}"
        return
    is_value = isinstance(getattr(node, "ctx", ast.Load()), ast.Load) and field != "func"
    is_indexed = isinstance(parent, ast.Subscript) and field == "value"
    if is_value and not is_indexed and isinstance(node, ast.Name | ast.Call | ast.BinOp | ast.Attribute):
        if isinstance(parent, LOOSE_PLACES):
            yield from (f"{text} + 1", f"{text} - 1")
        elif isinstance(parent, ast.BinOp) and not isinstance(node, ast.BinOp):
            yield from (f"({text} + 1)", f"({text} - 1)")
