"""Interprets a function that returns one integer expression, without running its file."""

import ast
import operator
import warnings
from collections.abc import Callable, Mapping, Sequence

MOST_SOURCE_BYTES = 20_000
MOST_BITS = 4096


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


def call(source: bytes, name: str, arguments: Sequence[int]) -> int:
    if len(source) > MOST_SOURCE_BYTES:
        raise Unsupported(f"the file is over {MOST_SOURCE_BYTES:,} bytes")
    try:
        with warnings.catch_warnings(action="ignore"):
            function = _only_function(ast.parse(source), name)
        return _value(
            _returned(function), dict(zip(_parameters(function, len(arguments)), arguments, strict=True))
        )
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


def _only_function(module: ast.Module, name: str) -> ast.FunctionDef:
    match _statements(module.body):
        case [ast.FunctionDef(decorator_list=[]) as function] if function.name == name:
            return function
    raise Unsupported(f"the file must hold only the function {name}, with no decorator")


def _parameters(function: ast.FunctionDef, count: int) -> list[str]:
    names = [parameter.arg for parameter in (*function.args.posonlyargs, *function.args.args)]
    if len(names) != count or len(set(names)) != count or function.args.kwonlyargs:
        raise Unsupported(f"the function must take {count} parameters")
    return names


def _returned(function: ast.FunctionDef) -> ast.expr:
    match _statements(function.body):
        case [ast.Return(value=ast.expr() as expression)]:
            return expression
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
