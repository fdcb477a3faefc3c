"""How functions are compiled."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

Function = TypeVar("Function", bound=Callable[..., Any])

# No fast-math: results must not depend on the processor. Nothing compiled allocates, so reference
# counting, which costs an atomic operation for each array in each call, is off.
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def helper(function: Function) -> Function:
    """Compile a function for other compiled code, or for a `Kernel`, to call."""
    return cast(Function, numba.njit(function, **OPTIONS))


def inlined(function: Function) -> Function:
    """Compile a helper that is always inlined, as a call would copy every array of a tuple to the stack."""
    return cast(Function, numba.njit(function, forceinline=True, **OPTIONS))


def unpacked(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    """Build a value of this type from the next of the words that a `Kernel` passes."""

    def read(item: Any) -> Any:
        return context.unpack_value(
            builder, item, builder.bitcast(next(words), context.get_data_type(item).as_pointer())
        )

    if isinstance(kind, types.BaseTuple):
        return context.make_tuple(builder, kind, [unpacked(context, builder, item, words) for item in kind])
    if not isinstance(kind, types.Array):
        return read(kind)
    array, data = context.make_array(kind)(context, builder), read(types.voidptr)
    shape = [read(types.intp) for _ in range(kind.ndim)]
    strides = [context.get_constant(types.intp, context.get_abi_sizeof(context.get_data_type(kind.dtype)))]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    populate_array(array, builder.bitcast(data, array.data.type), shape, strides, strides[-1], meminfo=None)
    return array._getvalue()


def machine_code(function: Any, arguments: tuple[Any, ...]) -> bytes:
    """Compile a function for such arguments. Return its entry's name, a zero, and an object file."""
    kinds = numba.typeof(arguments)

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return unpacked(
            context, builder, kinds, (cgutils.gep(builder, values[0], index) for index in count())
        )

    unpack = intrinsic(lambda _, words: (kinds(words), emit))
    entry = numba.njit(types.int64(types.CPointer(types.uint64)), **OPTIONS)(
        lambda words: function(*unpack(words))
    )
    (compiled,) = entry.overloads.values()
    code: bytes = compiled.library.serialize_using_object_code()[2][0]
    return f"{compiled.fndesc.llvm_func_name}\0".encode() + code
