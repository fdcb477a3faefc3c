"""A type for Numba that holds one value for each neuron of a group, with the usual operators.

LLVM maps it onto whatever vector instructions the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from flyneural.engine.intrinsics import bits_of, operation, repeat, vector_at
from flyneural.engine.slots import WIDTH

intrinsic: Callable[[Callable[..., Any]], Any] = extending.intrinsic


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"Vector({item})")


@register_model(Vector)
class VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(manager.lookup(vector.item).get_value_type(), WIDTH))


FLAGS, DOUBLES = Vector(types.boolean), Vector(types.float64)


def lanes(context: Any, builder: Any, value: Any, given: Any, item: Any) -> Any:
    """Return a vector as it is, and a scalar in every lane."""
    if isinstance(given, Vector):
        return value
    return repeat(builder, [context.cast(builder, value, given, item)], WIDTH)


def define(function: Any, emit: Callable[..., Any], result: Vector | None = None) -> None:
    """Define an operator whose left side is a vector."""

    def typer(left: Any, right: Any) -> Any:
        return result or left if isinstance(left, Vector) else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        left, right = signature.args
        return emit(builder, values[0], lanes(context, builder, values[1], right, left.item))

    type_callable(function)(lambda _: typer)
    lower_builtin(function, Vector, types.Any)(lower)


def add(builder: Any, left: Any, right: Any) -> Any:
    return (builder.add if isinstance(left.type.element, ir.IntType) else builder.fadd)(left, right)


define(operator.add, add)
define(operator.sub, ir.IRBuilder.fsub)
define(operator.mul, ir.IRBuilder.fmul)
define(operator.gt, lambda builder, left, right: builder.fcmp_ordered(">", left, right), FLAGS)
define(operator.le, lambda builder, left, right: builder.fcmp_ordered("<=", left, right), FLAGS)


@operation(DOUBLES, DOUBLES, types.float64, DOUBLES)
def fused(builder: Any, vector: Any, factor: Any, added: Any) -> Any:
    """Return vector * factor + added, rounded once if the processor can do that."""
    kind = ir.FunctionType(vector.type, [vector.type] * 3)
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{WIDTH}f64")
    return builder.call(function, [vector, repeat(builder, [factor], WIDTH), added])


@intrinsic
def where(_: Any, flags: Any, chosen: Any, other: Any) -> Any:
    result = chosen if isinstance(chosen, Vector) else other

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sides = (lanes(context, builder, values[side], signature.args[side], result.item) for side in (1, 2))
        return builder.select(values[0], *sides)

    return result(flags, chosen, other), emit


def address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    items = context.make_array(signature.args[0])(context, builder, values[0]).data
    return vector_at(builder, items, values[1], WIDTH)


@intrinsic
def load(_: Any, array: Any, group: Any) -> Any:
    return Vector(array.dtype)(array, types.int64), lambda *call: call[1].load(address(*call), align=4)


@intrinsic
def store(_: Any, array: Any, group: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = lanes(context, builder, values[2], value, array.dtype)
        builder.store(vector, address(context, builder, signature, values), align=4)

    return types.void(array, types.int64, value), emit


@operation(DOUBLES, Vector(types.float32))
def doubled(builder: Any, singles: Any) -> Any:
    return builder.fpext(singles, ir.VectorType(ir.DoubleType(), WIDTH))


@operation(FLAGS, types.int64)
def as_flags(builder: Any, bits: Any) -> Any:
    return builder.bitcast(builder.trunc(bits, ir.IntType(WIDTH)), ir.VectorType(ir.IntType(1), WIDTH))


as_bits = operation(types.int64, FLAGS)(bits_of)
