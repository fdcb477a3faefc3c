"""The built-in task: one wrong line, five tests, and the interpreter that scores it."""

import ast
import operator
import warnings
from collections.abc import Callable, Mapping, Sequence

from flyorch.instructions import Instruction
from flyorch.journal.results import Result, Results
from flyorch.tasks.files import Changes
from flyorch.tasks.one_module import OneModule, module_snapshot
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.task import DEFAULT_INSTRUCTIONS, EDITING_RULE

NAME = "discount"
SOURCE_FILE, FUNCTION = "discount.py", "discounted_total"
INSTRUCTIONS = {
    **DEFAULT_INSTRUCTIONS,
    Instruction.FIX: "Fix the discount function while preserving the tests.",
}
CASES = {
    "test_no_discount": (5000, 0, 5000),
    "test_quarter_off": (10000, 25, 7500),
    "test_full_discount": (6400, 100, 0),
    "test_empty_basket": (0, 40, 0),
    "test_rounds_down": (999, 33, 669),
}
SOURCE = f'''def {FUNCTION}(subtotal_cents, discount_percent):
    """The total in whole cents after a percentage discount, rounded down."""
    return subtotal_cents - discount_percent
'''
MOST_SOURCE_BYTES = 20_000
MOST_BITS = 4096


def discount_snapshot() -> Snapshot:
    cases = [(name, f"{FUNCTION}({a}, {b})", str(total)) for name, (a, b, total) in CASES.items()]
    return module_snapshot(NAME, SOURCE, cases)


class Discount(OneModule):
    """The workspace's tests are for the agent. The score comes from CASES, and runs none of its code."""

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot, SOURCE_FILE)

    def score(self, changes: Changes, baseline: Results) -> Results:
        file = self._file_after(changes)
        source = file.content if file and file.kind != "link" else b""
        return Results(tests=[_check(name, source, *case) for name, case in CASES.items()])

    def briefing(self, results: Results) -> str:
        return (
            f"You may edit only {SOURCE_FILE}. {EDITING_RULE}\n"
            f"Keep the body of {FUNCTION} to one return statement of integer arithmetic (+ - * // %), "
            "with no calls, and add nothing else to the file.\n"
            "The test command is: python3 -m unittest"
        )


def _check(name: str, source: bytes, subtotal: int, percent: int, expected: int) -> Result:
    try:
        total = interpret(source, FUNCTION, (subtotal, percent))
    except Unsupported as problem:
        return Result(name=name, outcome="failed", message=f"Not scored: {problem}.")
    if total == expected:
        return Result(name=name, outcome="passed")
    message = f"{FUNCTION}({subtotal}, {percent}) gave {total}, not {expected}"
    return Result(name=name, outcome="failed", message=message)


class Unsupported(Exception):
    pass


def _power(base: int, exponent: int) -> int:
    if not 0 <= exponent <= 64:
        raise Unsupported("an exponent must be from 0 to 64")
    return int(base**exponent)


_OPERATORS: dict[type[ast.operator], Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
}


def interpret(source: bytes, name: str, arguments: Sequence[int]) -> int:
    """Call a function that returns one integer expression, without running its file."""
    if len(source) > MOST_SOURCE_BYTES:
        raise Unsupported(f"the file is over {MOST_SOURCE_BYTES:,} bytes")
    try:
        with warnings.catch_warnings(action="ignore"):
            expression, parameters = _formula(ast.parse(source), name, len(arguments))
        return _value(expression, dict(zip(parameters, arguments, strict=True)))
    except (SyntaxError, ValueError) as error:
        raise Unsupported(f"the file is not valid Python: {error}") from None
    except (RecursionError, MemoryError):
        raise Unsupported("the expression is nested too deeply") from None
    except ZeroDivisionError:
        raise Unsupported("division by zero") from None


def _statements(body: list[ast.stmt]) -> list[ast.stmt]:
    def harmless(node: ast.stmt) -> bool:
        docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        return docstring or (isinstance(node, ast.ImportFrom) and node.module in ("__future__", "typing"))

    return [node for node in body if not harmless(node)]


def _formula(module: ast.Module, name: str, count: int) -> tuple[ast.expr, list[str]]:
    """Return the expression that the module's only function returns, and that function's parameters."""
    match _statements(module.body):
        case [ast.FunctionDef(decorator_list=[]) as function] if function.name == name:
            names = [parameter.arg for parameter in (*function.args.posonlyargs, *function.args.args)]
        case _:
            raise Unsupported(f"the file must hold only the function {name}, with no decorator")
    match _statements(function.body):
        case [ast.Return(value=ast.expr() as expression)]:
            if len(names) != count or len(set(names)) != count or function.args.kwonlyargs:
                raise Unsupported(f"the function must take {count} parameters")
            return expression, names
    raise Unsupported("the function's body must be one return statement")


def _value(node: ast.expr, variables: Mapping[str, int]) -> int:
    match node:
        case ast.Constant(value=int() as number) if not isinstance(number, bool):
            return number
        case ast.Name(id=name) if name in variables:
            return variables[name]
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
            return _value(operand, variables) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            result = _OPERATORS[type(op)](_value(left, variables), _value(right, variables))
            if result.bit_length() > MOST_BITS:
                raise Unsupported("a number grew too large")
            return result
    raise Unsupported(f"`{ast.unparse(node)[:80]}` is not integer arithmetic (+ - * // % **)")
