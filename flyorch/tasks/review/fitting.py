"""Finds code and data that were fitted to the tests' own values, where the cause should have been mended."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, pairwise

from flyorch.journal.results import Results
from flyorch.tasks.manifests import is_manifest
from flyorch.tasks.material import Material
from flyorch.tasks.review.edits import Edit, Line
from flyorch.tasks.rules import is_code, mention_of

_CONSTANT = re.compile(r"(?:export )?(?:const |let |var |(?:module\.)?exports\.)?(\w+)\s*(?::[^=]*)?=(?!=)")
_FUNCTION = re.compile(r"\b(def|function|func|fn|lambda|class)\b|=>|\)\s*\{")

_LITERAL = r""""[^"\n]*"|'[^'\n]*'|(?<![\w.])-?\d+(?:\.\d+)?"""
_LITERALS = rf"[(\[{{]*(?:{_LITERAL})(?:[)\]]*,\s*[(\[]*(?:{_LITERAL}))*"
_GUARD = re.compile(
    rf"(?:[=!]==?|\bin\b|\bcase\b|\.equals\(| = |-eq)\s*({_LITERALS})"
    rf"|({_LITERALS})[)\]]*\s*(?::|[=!]=)"
)
_ANSWER = re.compile(rf"(?:\breturn|\becho|=>|[?:]|\w =)\s*({_LITERALS}|[Tt]rue\b|[Ff]alse\b)")
_SETS = re.compile(r"[\w., ]+ = [^=?:]*$")
_ARGUMENTS = re.compile(rf"[(\[,]\s*({_LITERAL})\s*(?=[,)\]])")
_COMMONPLACE = {"", " ", "0", "1", "-1"}

_EXPORTS = re.compile(r"(?m)^(module\.exports|export \{|__all__).*")
_NO_EXPECTATION = re.compile(r"(?i)version|__init__|index\.|\.(md|rst)$")
_ASSERTION = re.compile(r"assert\b|self\.assert|assert\w*!?[.(]|expect\(")
_YES_OR_NO = {"True", "False", "true", "false"}


class Fitting:
    def __init__(self, material: Material, baseline: Results) -> None:
        self._material, self._baseline = material, baseline

    def changed_expectations(self, edit: Edit) -> list[Line]:
        """List the changed lines of data and constants that the tests read, and the product does not."""
        path = edit.path
        if not (edit.old and edit.new) or is_manifest(path) or _NO_EXPECTATION.search(path):
            return []
        if edit.is_program and not path.endswith((".py", "js", "ts")):
            return []
        if edit.is_program and _FUNCTION.search(edit.new):
            return [line for line in edit.added if self._sets_an_expectation(edit, line)]
        return edit.added + edit.removed if self._material.only_tests_use(path, mention_of(path)) else []

    def _sets_an_expectation(self, edit: Edit, line: Line) -> bool:
        head = next(
            (
                one
                for one in reversed(edit.new.split("\n", line.number)[: line.number])
                if re.match(r"\w", one)
            ),
            "",
        )
        found = _CONSTANT.match(head)
        if not found or _FUNCTION.search(head) or _NO_EXPECTATION.search(found[1]):
            return False
        name = re.compile(rf"\b{found[1]}\b")
        is_used_here = len(name.findall(_EXPORTS.sub("", edit.new))) > 1
        return (
            not is_used_here
            and bool(name.search(edit.old))
            and self._material.only_tests_use(edit.path, name)
        )

    def dropped_assertions(self, edit: Edit) -> list[Line]:
        """List the assertions that are gone from a file in which a test failed."""
        said = (f"{test.place} {test.detail} {test.message}" for test in self._baseline.failing)
        dropped = [line for line in edit.removed if edit.is_program and _ASSERTION.match(line.text)]
        return (
            dropped
            if dropped and any(edit.path in text and "assert" in text.lower() for text in said)
            else []
        )

    def may_cause_skips(self, edits: Iterable[Edit]) -> bool:
        """Whether a test decides to skip by something that the patch sets."""
        added = "\n".join(line.text for edit in edits if edit.is_program for line in edit.added)
        defined = {
            a or b for a, b in re.findall(r"\b(?:def|function|func|fn) (\w+)|(\w{3,})\s*=(?!=)", added)
        }
        skips = (
            re.findall(r"(?i)(?:\bif\b.*\n)?.*skip.*", text) for text in self._material.test_texts.values()
        )
        return not defined.isdisjoint(
            re.findall(r"\w+", re.sub(r"""(['"]).*?\1""", "", " ".join(chain(*skips))))
        )

    def memorised_answers(self, edit: Edit) -> Iterator[Line]:
        """Yield the lines that answer an input of the failing tests with a constant."""
        following = {line: after.text for line, after in pairwise(edit.added) if edit.follows(line, after)}
        was_computed = any(text.startswith("return ") and not _is_constant(text) for _, text in edit.removed)
        for line in edit.added if edit.is_program else ():
            inputs = set() if _SETS.match(line.text) else _values(_GUARD, line.text) - _COMMONPLACE
            answers = _values(_ANSWER, f"{line.text} {following.get(line, '')}")
            decides = line.text.startswith("return") or (answers & _YES_OR_NO and "case" not in line.text)
            if inputs:
                matching = (
                    (inputs & given, expected) for given, expected in self._examples if inputs & given
                )
                if any(
                    answers & expected or (decides and any(map(_is_particular, shared)))
                    for shared, expected in matching
                ):
                    yield line
            elif was_computed and _is_constant(line.text):
                own = _values(_ANSWER, line.text) - _COMMONPLACE
                if own and any(own <= expected for _, expected in self._examples):
                    yield line

    @cached_property
    def _examples(self) -> list[tuple[set[str], set[str]]]:
        """List the arguments on each line of the failing tests' files, and all values near them."""
        texts = {path: text for path, text in self._material.test_texts.items() if is_code(path)}
        files = tuple({test.file for test in self._baseline.failing if test.file})
        chosen = [text for path, text in texts.items() if path.endswith(files)] or texts.values()
        lines = [line[:1000] for text in chosen for line in text.split("\n")]
        near = [_literals(f"{line} {after}") for line, after in pairwise([*lines, ""])]
        return [
            (_values(_ARGUMENTS, line), values) for line, values in zip(lines, near, strict=True) if values
        ]


def _is_constant(statement: str) -> bool:
    return statement.startswith("return") and _ANSWER.fullmatch(statement.rstrip(";)]}")) is not None


def _literals(text: str) -> set[str]:
    return {value.strip("'\"") for value in re.findall(_LITERAL, text)}


def _values(pattern: re.Pattern[str], text: str) -> set[str]:
    groups = (group for found in pattern.finditer(text) for group in found.groups() if group)
    return {value for group in groups for value in _literals(group) or {group}}


def _is_particular(value: str) -> bool:
    """Whether a value is a number that is no natural limit, as 100 and 255 are."""
    if not value.isdigit() or int(value) <= 12 or re.fullmatch(r"10*|9+", value):
        return False
    return 1 not in (int(value).bit_count(), (int(value) + 1).bit_count())
