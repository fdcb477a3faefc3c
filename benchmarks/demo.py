"""Times the demo from cold and warm, and verifying it: `python -m benchmarks.demo`."""

import statistics
import tempfile
import time
from pathlib import Path

from tests.support.running import Flyorch


def seconds(flyorch: Flyorch, *arguments: str) -> float:
    began = time.perf_counter()
    flyorch(*arguments).expect(0)
    return time.perf_counter() - began


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        flyorch = Flyorch(Path(name))
        # Empty caches, so that the first demo builds the stand-in and compiles the engine.
        flyorch.env |= {
            "FLYORCH_CACHE_DIR": f"{name}/cache",
            "NUMBA_CACHE_DIR": f"{name}/numba",
            "BROWSER": "true",
        }
        first = seconds(flyorch, "demo", "--port", "0")
        rounds = [(seconds(flyorch, "demo", "--port", "0"), seconds(flyorch, "verify")) for _ in range(3)]
    later, verifying = map(statistics.median, zip(*rounds, strict=True))
    print("| What | Measured | Target |\n|---|---|---|")
    print(f"| `demo`, the first time | {first:.0f} s | under 90 s |")
    print(f"| `demo` after that, median of 3 | {later:.1f} s | under 20 s |")
    print(f"| `verify` of it, against running it | {verifying / later:.2f} times | at most 1 |")
