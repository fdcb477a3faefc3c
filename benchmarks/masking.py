"""How much of other people's text is masked, how many random keys are not, and how fast masking is.

python benchmarks/masking.py FOLDER... [--show]
"""

import argparse
import random
import string
import time
from pathlib import Path

from flyorch.privacy.known_secrets import KnownSecrets
from flyorch.privacy.masking import PATH, SECRET, Masker

mask = Masker(KnownSecrets().strike_clipped)

# Each starts a pattern that it never finishes, or finishes one over and over.
AWKWARD = (
    *("a", "a1B", "/a ", "/srv/(", "C:\\a ", "://a:", "-u a", ":5432:a", "mysql ", "eyJa.", "sk-a", "\\"),
    *("../", "../a ", "../src ", "zed://a:", "a-"),
    *("TOKEN=", 'token=\\"', "password:'a\\", "password`", "BEGIN PRIVATE KEY AAAAAAAAAAAAAAAA"),
)


def texts_in(folder: Path) -> list[str]:
    contents = (path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file())
    return [content.decode(errors="replace") for content in contents if b"\0" not in content]


def measure(folder: Path, show: bool) -> None:
    texts, files = texts_in(folder), [str(path.relative_to(folder)) for path in folder.rglob("*")]
    start = time.process_time()
    masked = list(map(Masker(KnownSecrets().strike_clipped, project_files=files), texts))
    seconds, megabytes = time.process_time() - start, sum(map(len, texts)) / 1e6
    lines = list(zip("\n".join(texts).split("\n"), "\n".join(masked).split("\n"), strict=True))
    secrets, paths = (
        [(old, new) for old, new in lines if new != old and sign in new] for sign in (SECRET, PATH)
    )
    print(
        f"{folder.name}: {len(lines):,} lines, {len(secrets):,} with {SECRET}, {len(paths):,} with {PATH}, "
        f"{megabytes:.1f} MB at {megabytes / seconds:.1f} MB/s"
    )
    for old, new in secrets + paths if show else ():
        print(f"  - {old.strip()[:150]}\n  + {new.strip()[:150]}")


def measure_random_keys(count: int = 10_000) -> None:
    """With no name, prefix or other sign beside them."""
    chance = random.Random(0)
    for length in (20, 24, 32, 40):
        keys = ["".join(chance.choices(string.ascii_letters + string.digits, k=length)) for _ in range(count)]
        print(f"{length} letters and digits: {sum(mask(key) != SECRET for key in keys)} of {count:,} missed")


def seconds_for(piece: str, length: int) -> float:
    start = time.process_time()
    mask(piece * (length // len(piece)))
    return time.process_time() - start


def measure_growth() -> None:
    for piece in AWKWARD:
        short, long = seconds_for(piece, 40_000), seconds_for(piece, 400_000)
        print(f"{piece!r} repeated: {long:.2f} s for 400 kB, {long / short:.0f} times as long as for 40 kB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--show", action="store_true", help="print each line that changed")
    arguments = parser.parse_args()
    measure_random_keys()
    measure_growth()
    for folder in arguments.folders:
        measure(folder, arguments.show)
