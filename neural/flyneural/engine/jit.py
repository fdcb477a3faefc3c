"""How functions are compiled and cached."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# No fast-math: results must not depend on the processor. Nothing compiled allocates, so reference
# counting, which costs an atomic operation for each array in each call, is off.
OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def source_digest() -> str:
    engine = Path(__file__).parent
    sources = [*sorted(engine.glob("*.py")), engine.parent / "model.py", engine.parent / "draws.py"]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]


def helper(function: Function) -> Function:
    """Compile a function that only compiled code calls."""
    return cast(Function, numba.njit(function, no_cpython_wrapper=True, **OPTIONS))


def inlined(function: Function) -> Function:
    """Compile a helper that is always inlined, as a call would copy every array of a tuple to the stack."""
    return cast(Function, numba.njit(function, no_cpython_wrapper=True, forceinline=True, **OPTIONS))


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk."""
    # Numba notices a change to a kernel's own file only, and names the cache after the function.
    function.__qualname__ += f"_{source_digest()}"
    try:
        return cast(Function, numba.njit(function, cache=True, **OPTIONS))
    except RuntimeError:  # neither the package's folder nor the user's cache is writable
        return cast(Function, numba.njit(function, **OPTIONS))


def specialised(function: Function, *arguments: Any) -> Function:
    """Return a kernel's machine code for arguments of exactly these types, which it no longer checks."""
    dispatcher: Any = function
    return cast(Function, dispatcher.compile(tuple(map(numba.typeof, arguments))))
