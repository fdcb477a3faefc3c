"""Finds the tests that live inside source files, so that the rest of such a file can stay editable.

Each function gives pieces of text without their layout. It must cope with code that does not parse.
"""

import re
from collections.abc import Collection, Iterator

# Brackets inside strings, characters and comments do not count.
_TOKEN = re.compile(
    r"""r(#*)".*?"\1|"(?:\\.|[^"\\])*"|`(?:\\.|[^`\\])*`|'(?:\\.[^']{0,8}|[^'\\])'|//[^\n]*|/\*.*?\*/|[{};]""",
    re.S,
)
_ATTRIBUTES = r"(?:#\[[^\]\n]*\]\s*)*"
_RUST_TEST = re.compile(rf"{_ATTRIBUTES}#\[(?:\w+::)*(?:test|rstest|test_case|quickcheck)\b")
_RUST_FOR_TESTS = re.compile(rf"{_ATTRIBUTES}#\[cfg\((?:all\([^\]]*?)?\btest\b")
_NOT_RUST = "text|ignore|toml|json|sh$"
_VITEST = re.compile(r"if\s*\(\s*import\.meta\.vitest\s*\)")


def doctests(text: str) -> list[str]:
    """List each doctest, with the output that it expects."""
    pieces = []
    for found in re.finditer(r"""(?m)^[ \t]*(?:r?\"{3}|r?'{3})?(>>> .*(?:\n[ \t]*\S.*)*)""", text):
        pieces.append(re.split(r"""(?m)(?:"{3}|'{3})[ \t]*$""", found[1])[0])
    return [_tidy(example) for piece in pieces for example in re.split(r"\n[ \t]*(?=>>> )", piece)]


def python_definitions(text: str, names: Collection[str]) -> list[str]:
    """List the top-level functions and classes of those names, with their decorators."""
    found = re.finditer(
        r"(?m)^(?:@.*\n(?:[ \t)].*\n)*)*(?:async def|def|class) (\w+).*\n(?:[ \t)].*\n|\n)*", text + "\n"
    )
    return [_tidy(definition[0]) for definition in found if definition[1] in names]


def rust_tests(text: str) -> list[str]:
    """List tests and their modules, which only a test may join: other code could shadow what they call."""
    pieces = list(_items(text, _RUST_TEST))
    for module in _items(text, _RUST_FOR_TESTS):
        for test in _items(module, _RUST_TEST):
            module = module.replace(test, "")
        pieces.append(module)
    comments = "\n".join(re.findall(r"(?m)^\s*//[/!](.*)", text))
    examples = re.findall(r"(?s)```([^\n]*)\n(.*?)```", comments)
    pieces += [f"{kind} {code}" for kind, code in examples if not re.search(_NOT_RUST, kind)]
    return list(map(_tidy, pieces))


def vitest_tests(text: str) -> list[str]:
    # In JavaScript, single quotes hold strings of any length.
    return list(map(_tidy, _items(text.replace("'", '"'), _VITEST)))


def _items(text: str, start: re.Pattern[str]) -> Iterator[str]:
    """Yield the text from each match to the end of the block or statement that follows it."""
    for found in start.finditer(text):
        depth, end = 0, len(text)
        for token in _TOKEN.finditer(text, found.end()):
            depth += {"{": 1, "}": -1}.get(token[0], 0)
            if depth <= 0 and token[0] in ("}", ";"):
                end = token.end()
                break
        yield text[found.start() : end]


def _tidy(piece: str) -> str:
    return " ".join(piece.split())
