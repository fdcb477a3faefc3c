"""Finds short arithmetic expressions that give the values the tests ask for."""

import ast
import itertools
import math
import operator
from collections.abc import Callable, Iterator, Sequence

from flyorch.agents.local.suite import Example

ROUND_NUMBERS = (1, 2, 10, 100)
MOST_VARIABLES, MOST_CONSTANTS, MOST_EXAMPLES = 4, 6, 8
MOST_OPERATORS = 3

Values = tuple[float, ...]
Operation = Callable[[float, float], float]
WHOLE: dict[str, Operation] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
}
FRACTIONAL: dict[str, Operation] = {**{sign: WHOLE[sign] for sign in "+-*"}, "/": operator.truediv}


def fitting_expressions(examples: Sequence[Example], literals: Sequence[float]) -> Iterator[str]:
    """Shortest first. Of the expressions that agree on every example, only one is built upon."""
    examples = list({repr(example): example for example in examples}.values())[:MOST_EXAMPLES]
    wanted = tuple(value for _, value in examples)
    if len(set(wanted)) < 2:
        return  # a constant would fit, so these examples say nothing about a formula
    names = [name for name in examples[0][0] if all(name in variables for variables, _ in examples)]
    leaves = {tuple(variables[name] for variables, _ in examples): name for name in names[:MOST_VARIABLES]}
    for number in list(dict.fromkeys([*ROUND_NUMBERS, *literals]))[:MOST_CONSTANTS]:
        leaves.setdefault((number,) * len(examples), repr(number))
    has_fractions = any(isinstance(value, float) for values in (wanted, *leaves) for value in values)
    operations = FRACTIONAL if has_fractions else WHOLE

    by_size, seen = [leaves], set(leaves)
    for size in range(1, MOST_OPERATORS + 1):
        built: dict[Values, str] = {}
        for (left, first), (right, second) in _operand_pairs(by_size, size):
            for sign, operation in operations.items():
                try:
                    # Nothing is built on the largest size, so one wrong value settles it.
                    if size == MOST_OPERATORS and not _close(operation(left[0], right[0]), wanted[0]):
                        continue
                    values = tuple(map(operation, left, right))
                    fits = all(map(_close, values, wanted))
                except ArithmeticError:
                    continue
                if fits:
                    yield ast.unparse(ast.parse(f"{first} {sign} {second}"))
                elif values not in seen:
                    seen.add(values)
                    built[values] = f"({first} {sign} {second})"
        by_size.append(built)


def _operand_pairs(
    by_size: list[dict[Values, str]], size: int
) -> Iterator[tuple[tuple[Values, str], tuple[Values, str]]]:
    for left_size in reversed(range(size)):
        yield from itertools.product(by_size[left_size].items(), by_size[size - 1 - left_size].items())


def _close(value: float, wanted: float) -> bool:
    return value == wanted or (isinstance(value, float) and math.isclose(value, wanted, abs_tol=1e-9))
