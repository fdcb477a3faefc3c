"""Calls compiled functions, and keeps their machine code on disk.

Numba can do both, but takes longer to start than most experiments take to run. Here it only compiles.
"""

import ctypes
import hashlib
import importlib.util
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flyneural.container import DIGEST_BYTES, intact
from flyneural.places import cache_home

ENGINE = Path(__file__).parent
# This is Numba's convention: a place for the result, one for an exception, and then our one argument.
ENTRY = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)
loading = threading.Lock()


def leaves(value: Any) -> Iterator[NDArray[Any]]:
    if isinstance(value, tuple):
        for item in value:
            yield from leaves(item)
    else:
        yield np.asarray(value)


def words_of(leaf: NDArray[Any]) -> tuple[int, ...]:
    """Return an array's address and shape, or a scalar's bits, as `jit.unpacked` reads them."""
    if not leaf.flags.c_contiguous:  # compiled code would read other memory
        raise ValueError("a kernel takes only contiguous arrays")
    return (leaf.ctypes.data, *leaf.shape) if leaf.ndim else (int.from_bytes(leaf.tobytes(), "little"),)


class Kernel:
    """This runs a module's compiled function without Python's lock. Only compiling imports the module."""

    def __init__(self, module: str, name: str) -> None:
        self.module, self.name = module, name
        self._entries: dict[tuple[Any, ...], Any] = {}

    def __call__(self, *arguments: Any) -> int:
        return self.bind(*arguments)()

    def bind(self, *arguments: Any, later: int = 0) -> Callable[..., int]:
        """Return the function with these arguments. It is quick to call, with so many more whole numbers."""
        arguments += (0,) * later
        parts = list(leaves(arguments))
        kinds = tuple((part.dtype, part.ndim) for part in parts)
        with loading:
            if kinds not in self._entries:
                self._entries[kinds] = self._load(kinds, arguments)
        entry, words = self._entries[kinds], [word for part in parts for word in words_of(part)]
        packed = (ctypes.c_uint64 * len(words))(*words)

        def call(*numbers: int, alive: object = parts) -> int:
            own, result = type(packed).from_buffer_copy(packed), (ctypes.c_int64 * 2)()
            own[len(own) - later :] = [*numbers]
            if entry(result, ctypes.byref(result, 8), own):
                raise RuntimeError(f"{self.name} raised an exception")
            return int(result[0])

        return call

    def _load(self, kinds: tuple[Any, ...], arguments: tuple[Any, ...]) -> Any:
        spec = importlib.util.find_spec(self.module)
        assert spec and spec.origin
        key = hashlib.sha256(repr(kinds).encode() + setting() + Path(spec.origin).read_bytes())
        file = f"{self.name}-{key.hexdigest()[:24]}.kernel"
        if not (stored := read_cached(file)):
            from flyneural.engine.jit import machine_code

            stored = machine_code(getattr(importlib.import_module(self.module), self.name), arguments)
            write_cached(file, stored)
        symbol, code = stored.split(b"\0", 1)
        return ENTRY(linker_of(code).get_function_address(symbol.decode()))


@cache
def processor() -> str:
    """Describe the processor that Numba compiles for, with its features."""
    import llvmlite.binding as llvm

    features = ""
    with suppress(RuntimeError):  # LLVM cannot list them on every system
        features = llvm.get_host_cpu_features().flatten()
    name = os.environ.get("NUMBA_CPU_NAME", llvm.get_host_cpu_name())
    features = os.environ.get("NUMBA_CPU_FEATURES", "" if name == "generic" else features)
    return f"{llvm.get_process_triple()} {name} {features}"


@cache
def setting() -> bytes:
    """Return a digest of the engine's source, and of the processor that it is compiled for."""
    constants = ("model.py", "draws.py", "signs.py", "connectome/graph.py")  # which are compiled in
    sources = [*sorted(ENGINE.glob("*.py")), *(ENGINE.parent / name for name in constants)]
    return hashlib.sha256(b"".join([processor().encode(), *map(Path.read_bytes, sources)])).digest()


@cache  # the code lives only as long as its linker
def linker_of(code: bytes) -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    linker = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target)
    linker.add_object_file(llvm.ObjectFileRef.from_data(code))
    linker.finalize_object()
    return linker


def cache_folders() -> list[Path]:
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    return [Path(chosen)] if chosen else [ENGINE / "__pycache__", cache_home() / "kernels"]


def read_cached(name: str) -> bytes | None:
    for folder in cache_folders():
        with suppress(OSError):
            if intact(data := (folder / name).read_bytes()):
                return data[:-DIGEST_BYTES]
    return None


def write_cached(name: str, data: bytes) -> None:
    """Use the first folder that can be written to. A torn file fails its checksum, and is written again."""
    for folder in cache_folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data + hashlib.sha256(data).digest())
            return
