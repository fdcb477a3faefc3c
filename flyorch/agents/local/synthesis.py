"""Finds short arithmetic expressions that give the values the tests ask for."""

import ast
import itertools
import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

ROUND_NUMBERS = (1, 2, 10, 100)
MOST_VARIABLES, MOST_CONSTANTS, MOST_EXAMPLES = 4, 6, 8
MOST_OPERATORS = 3

Example = tuple[dict[str, float], float]
Values = tuple[float, ...]
Terms = dict[Values, str]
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
    """Yield fits, shortest first. Of the expressions that agree on every example, only one is built upon."""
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
    for size in range(1, MOST_OPERATORS):
        built: Terms = {}
        for lefts, rights in _operands(by_size, size):
            for (left, first), (right, second) in itertools.product(lefts.items(), rights.items()):
                for sign, operation in operations.items():
                    try:
                        values = tuple(map(operation, left, right))
                        fits = all(map(_close, values, wanted)) if has_fractions else values == wanted
                    except ArithmeticError:
                        continue
                    if fits:
                        yield _tidied(first, sign, second)
                    elif values not in seen:
                        seen.add(values)
                        built[values] = f"({first} {sign} {second})"
        by_size.append(built)
    for lefts, rights in _operands(by_size, MOST_OPERATORS):
        yield from _largest_fits(lefts, rights, operations, wanted)


def _operands(by_size: list[Terms], size: int) -> list[tuple[Terms, Terms]]:
    return [(by_size[left_size], by_size[size - 1 - left_size]) for left_size in reversed(range(size))]


def _largest_fits(
    lefts: Terms, rights: Terms, operations: dict[str, Operation], wanted: Values
) -> Iterator[str]:
    """Nothing is built on these, so one example sifts them, and terms that agree on it are sifted as one."""
    # The largest value is the one that fewest expressions hit by chance.
    sieve = max(range(len(wanted)), key=lambda example: abs(wanted[example]))
    fits = []
    groups = itertools.product(_grouped(lefts, sieve), _grouped(rights, sieve))
    for (left_value, left_group), (right_value, right_group) in groups:
        for rank, (sign, operation) in enumerate(operations.items()):
            try:
                value = operation(left_value, right_value)
                if value != wanted[sieve] and (operations is WHOLE or not _close(value, wanted[sieve])):
                    continue
            except ArithmeticError:
                continue
            for (row, left), (column, right) in itertools.product(left_group, right_group):
                try:
                    if all(map(_close, map(operation, left, right), wanted)):
                        fits.append((row, column, rank, lefts[left], sign, rights[right]))
                except ArithmeticError:
                    continue
    return (_tidied(first, sign, second) for *_, first, sign, second in sorted(fits))


def _grouped(terms: Terms, example: int) -> list[tuple[float, list[tuple[int, Values]]]]:
    groups = defaultdict(list)
    for place, values in enumerate(terms):
        groups[values[example], type(values[example])].append((place, values))
    return [(value, group) for (value, _), group in groups.items()]


def _tidied(first: str, sign: str, second: str) -> str:
    return ast.unparse(ast.parse(f"{first} {sign} {second}"))


def _close(value: float, wanted: float) -> bool:
    return value == wanted or (isinstance(value, float) and math.isclose(value, wanted, abs_tol=1e-9))
