"""Operations that Numba lacks, as portable LLVM IR: vectors of neurons, prefetching and atomics.

LLVM maps the vectors onto whatever the processor has, and each lane rounds as a scalar would.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from flyneural.draws import GOLDEN, scramble
from flyneural.engine.jit import helper
from flyneural.engine.slots import TINY

LANES = 16  # neurons in a group
FLOAT, INT32 = ir.FloatType(), ir.IntType(32)
ARRAY = None


def operation(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make an intrinsic of `emit(builder, *values)`. An ARRAY arrives as a pointer to its first item."""

    def define(emit: Callable[..., Any]) -> Callable[..., Any]:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = [
                context.make_array(given)(context, builder, value).data
                if wanted is ARRAY
                else context.cast(builder, value, given, wanted)
                for wanted, given, value in zip(
                    parameters, signature.args[0], cgutils.unpack_tuple(builder, arguments[0]), strict=True
                )
            ]
            outcome = emit(builder, *values)
            return context.get_dummy_value() if result is types.void else outcome

        def signature(_: Any, *given: Any) -> Any:
            return result(types.StarArgTuple.from_types(given)), generate

        signature.__name__ = emit.__name__
        return cast(Callable[..., Any], intrinsic(signature))

    return define


def vector_at(builder: Any, floats: Any, index: Any, width: int) -> Any:
    first = builder.gep(floats, [builder.mul(index, index.type(width))])
    return builder.bitcast(first, ir.VectorType(floats.type.pointee, width).as_pointer())


def pick(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(INT32, len(lanes)), lanes))


def repeat(builder: Any, values: list[Any], times: int) -> Any:
    vector = ir.Constant(ir.VectorType(values[0].type, len(values)), None)
    for lane, value in enumerate(values):
        vector = builder.insert_element(vector, value, INT32(lane))
    return pick(builder, vector, list(range(len(values))) * times)


def separate(builder: Any, pairs: Any) -> list[Any]:
    return [pick(builder, pairs, list(range(first, 2 * LANES, 2))) for first in (0, 1)]


def bits_of(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), ir.IntType(64))


@operation(types.float32, ARRAY, types.int64, *[types.float32] * 3)
def add_to_pair(builder: Any, pairs: Any, index: Any, weight: Any, first: Any, second: Any) -> Any:
    """Do pairs[index] += weight * (first, second), and return the new first item."""
    address = vector_at(builder, pairs, index, 2)
    change = builder.fmul(repeat(builder, [weight], 2), repeat(builder, [first, second], 1))
    total = builder.fadd(builder.load(address, align=4), change)
    builder.store(total, address, align=4)
    return builder.extract_element(total, INT32(0))


@operation(types.int64, ARRAY, ARRAY, types.int64, types.float32, types.float32)
def lanes_above(builder: Any, pairs: Any, levels: Any, group: Any, first: Any, second: Any) -> Any:
    """Return a bit for each pair of the group with pair[0] * first - pair[1] * second > level."""
    values = builder.load(vector_at(builder, pairs, group, 2 * LANES), align=4)
    scaled = builder.fmul(values, repeat(builder, [first, second], LANES))
    level = builder.load(vector_at(builder, levels, group, LANES), align=4)
    return bits_of(builder, builder.fcmp_ordered(">", builder.fsub(*separate(builder, scaled)), level))


@operation(types.int64, ARRAY, types.int64, types.float32, types.float32, types.float32, types.float32)
def rescale_group(
    builder: Any, pairs: Any, group: Any, first: Any, second: Any, first_limit: Any, difference_limit: Any
) -> Any:
    """Multiply the group's pairs by (first, second); return a bit for each that is over a limit."""
    address = vector_at(builder, pairs, group, 2 * LANES)
    scaled = builder.fmul(builder.load(address, align=4), repeat(builder, [first, second], LANES))
    tiny = builder.and_(
        builder.fcmp_ordered("<", scaled, repeat(builder, [FLOAT(TINY)], 2 * LANES)),
        builder.fcmp_ordered(">", scaled, repeat(builder, [FLOAT(-TINY)], 2 * LANES)),
    )
    builder.store(builder.select(tiny, ir.Constant(scaled.type, None), scaled), address, align=4)
    firsts, seconds = separate(builder, scaled)
    over = builder.or_(
        builder.fcmp_ordered(">", firsts, repeat(builder, [first_limit], LANES)),
        builder.fcmp_ordered(">", builder.fsub(firsts, seconds), repeat(builder, [difference_limit], LANES)),
    )
    return bits_of(builder, over)


@operation(types.int64, types.int64)
def lowest_bit(builder: Any, bits: Any) -> Any:
    """Return the position of the lowest set bit of a number that is not 0."""
    return builder.cttz(bits, ir.IntType(1)(1))


@operation(types.int64, types.int64)
def bits_set(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


def ask_for_line(builder: Any, array: Any, index: Any, writing: bool) -> None:
    address = builder.bitcast(builder.gep(array, [index]), cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, INT32, INT32, INT32])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [address, INT32(int(writing)), INT32(3), INT32(1)])


@operation(types.void, ARRAY, types.int64)
def prefetch(builder: Any, array: Any, index: Any) -> None:
    """Ask for an item's cache line. The index may lie outside the array."""
    ask_for_line(builder, array, index, writing=False)


@operation(types.void, ARRAY, types.int64)
def prefetch_to_write(builder: Any, array: Any, index: Any) -> None:
    ask_for_line(builder, array, index, writing=True)


@operation(types.int64, ARRAY, types.int64)
def load_acquire(builder: Any, counters: Any, index: Any) -> Any:
    return builder.load_atomic(builder.gep(counters, [index]), "acquire", 8)


@operation(types.void, ARRAY, types.int64, types.int64)
def store_release(builder: Any, counters: Any, index: Any, value: Any) -> None:
    builder.store_atomic(value, builder.gep(counters, [index]), "release", 8)


yield_processor: Callable[[], int] = types.ExternalFunction("sched_yield", types.int32())
sleep_microseconds: Callable[[int], int] = types.ExternalFunction("usleep", types.int32(types.uint32))
_scramble: Any = helper(scramble)


@helper
def random_bits(key: np.uint64, counter: int) -> np.uint64:
    return np.uint64(_scramble(key + np.uint64(counter) * GOLDEN))
