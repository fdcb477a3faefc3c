"""How much of other people's text is masked, and how fast. Nearly all of it holds no secret.

python benchmarks/masking.py FOLDER... [--show]
"""

import argparse
import time
from pathlib import Path

from flyorch.known_secrets import KnownSecrets
from flyorch.masking import PATH, SECRET, Masker


def texts_in(folder: Path) -> list[str]:
    contents = (path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file())
    return [content.decode(errors="replace") for content in contents if b"\0" not in content]


def measure(folder: Path, show: bool) -> None:
    mask, texts = Masker(KnownSecrets().strike_clipped), texts_in(folder)
    start = time.process_time()
    masked = list(map(mask, texts))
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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--show", action="store_true", help="print each line that changed")
    arguments = parser.parse_args()
    for folder in arguments.folders:
        measure(folder, arguments.show)
