"""Fetching pinned files: resumed, retried, and given their name only once their hash is right."""

import hashlib
import re
import time
from dataclasses import dataclass
from pathlib import Path

import httpx
import socksio

from flyneural.errors import BrainError
from flyneural.progress import OnStage

PAUSES = (1.0, 2.0, 4.0, 8.0)  # seconds before each further try that follows no progress
TIMEOUT = 30.0
PASSING = (408, 429, 500, 502, 503, 504)


@dataclass(frozen=True)
class Pinned:
    name: str
    size: int
    sha256: str

    def matches(self, path: Path, on_stage: OnStage) -> bool:
        if not path.is_file() or path.stat().st_size != self.size:
            return False
        digest = hashlib.sha256()
        with path.open("rb") as file:
            while piece := file.read(1 << 20):
                digest.update(piece)
                on_stage(f"Checking {self.name}")(file.tell(), self.size)
        return digest.hexdigest() == self.sha256

    def unfinished(self, folder: Path) -> Path:
        return folder / f"{self.name}.part"

    def bytes_missing(self, folder: Path) -> int:
        return max(0, self.size - size_of(folder / self.name) - size_of(self.unfinished(folder)))


def size_of(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def download(pinned: Pinned, base_url: str, folder: Path, on_stage: OnStage) -> None:
    path, part = folder / pinned.name, pinned.unfinished(folder)
    if pinned.matches(path, on_stage):
        return
    path.unlink(missing_ok=True)
    url = f"{base_url.rstrip('/')}/{pinned.name}"
    # What an earlier try left may be the bad part, so then one fresh download follows.
    for _ in range(2 if size_of(part) else 1):
        fetch_with_retries(pinned, url, part, on_stage)
        if pinned.matches(part, on_stage):
            part.replace(path)
            return
        part.unlink()
    raise BrainError(
        f"{url} is not the pinned file: its size or SHA-256 differs, so it was deleted. Try again, "
        "and if it fails again look for a proxy that alters downloads."
    )


def fetch_with_retries(pinned: Pinned, url: str, part: Path, on_stage: OnStage) -> None:
    failures, furthest = 0, size_of(part)
    while size_of(part) < pinned.size:
        try:
            fetch(pinned, url, part, on_stage)
            return
        except (httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
            raise BrainError(f"{url} is not an HTTP address. Check --mirror.") from error
        except (httpx.HTTPError, socksio.SOCKSError) as error:
            status = error.response.status_code if isinstance(error, httpx.HTTPStatusError) else None
            if size_of(part) > furthest:
                failures, furthest = 0, size_of(part)
            if failures == len(PAUSES) or (status and status not in PASSING):
                cause = f"HTTP {status}" if status else str(error) or type(error).__name__
                raise BrainError(
                    f"Could not download {url} ({cause}). Run the same command to resume, or use --from DIR "
                    "for files on disk, or --standin for a synthetic brain."
                ) from error
            time.sleep(PAUSES[failures])
            failures += 1


def fetch(pinned: Pinned, url: str, part: Path, on_stage: OnStage) -> None:
    """Add to `part`. A reply that starts from the beginning replaces it only once it has the full size."""
    have = size_of(part)
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with open_client() as client, client.stream("GET", url, headers=headers) as response:
        if response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE and have:
            return  # the server's file is too short, which the caller's check reports
        response.raise_for_status()
        if re.fullmatch(rf"bytes {have}-\d+/({pinned.size}|\*)", response.headers.get("Content-Range", "")):
            if receive(response, pinned, part, on_stage) < pinned.size:
                raise httpx.ReadError("the reply ended early")
            return
        whole = part.with_suffix(".again") if have else part
        try:
            whole.unlink(missing_ok=True)
            if receive(response, pinned, whole, on_stage) != pinned.size:
                whole.unlink()
                raise BrainError(
                    f"{url} gave something other than the file, such as a network's sign-in page. Sign in "
                    "or check --mirror, then run the same command: what was downloaded before is kept."
                )
            whole.replace(part)
        finally:
            part.with_suffix(".again").unlink(missing_ok=True)


def open_client() -> httpx.Client:
    try:
        return httpx.Client(timeout=TIMEOUT, follow_redirects=True)
    except (ValueError, httpx.InvalidURL) as error:  # its text may hold the proxy's password
        raise BrainError(
            "ALL_PROXY, HTTPS_PROXY or HTTP_PROXY is not the address of a proxy that flyorch can use. "
            "Start it with http://, https://, socks5:// or socks5h://, or unset it."
        ) from error


def receive(response: httpx.Response, pinned: Pinned, path: Path, on_stage: OnStage) -> int:
    """Append the body, but not far past the pinned size, and return the file's length."""
    with path.open("ab") as file:
        for piece in response.iter_bytes():
            file.write(piece)
            on_stage(f"Downloading {pinned.name}")(min(file.tell(), pinned.size), pinned.size)
            if file.tell() > pinned.size:
                break
        return file.tell()
