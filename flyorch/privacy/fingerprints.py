"""Lets another terminal recognise the secrets of a run's environment, without storing them.

A patch, the project's files and the names of tests have to be stored as they are, so a secret in one of
them can only be hidden later, by a process that may never have had it.
"""

import hashlib
import json
import secrets
from collections.abc import Iterator, Mapping

from pydantic import Field

from flyorch.errors import NewerFormat
from flyorch.journal.chain import Frozen
from flyorch.journal.store import PRIVATE, Store
from flyorch.privacy.known_secrets import KnownSecrets
from flyorch.privacy.secret_sources import secrets_in_environment

KIND, FORMAT = "fingerprints", 1
LEAD_BYTES = 2  # so that only a few places in a text need hashing
DIGEST_BYTES = 5  # enough to tell a secret from the text around it, and too few to single out a strong one


class Fingerprint(Frozen):
    lead: str = Field(pattern=r"^([0-9a-f]{2})+$")
    length: int
    digest: str


class Fingerprints(Frozen):
    format: int = FORMAT
    salt: str
    marks: list[Fingerprint]

    def found_in(self, content: bytes) -> Iterator[str]:
        for mark in self.marks:
            lead = bytes.fromhex(mark.lead)
            start = content.find(lead)
            while start >= 0:
                candidate = content[start : start + mark.length]
                if _digest(self.salt, candidate) == mark.digest:
                    yield candidate.decode(errors="replace")
                    break
                start = content.find(lead, start + 1)


def keep_fingerprints(store: Store, task_env: Mapping[str, str], api_key: str | None) -> None:
    """Store the fingerprints in a private file that no record names, so that no export holds it."""
    known = KnownSecrets([*secrets_in_environment(task_env), api_key or ""])
    salt = secrets.token_hex(16)
    marks = [
        Fingerprint(lead=spelling[:LEAD_BYTES].hex(), length=len(spelling), digest=_digest(salt, spelling))
        for spelling in known.spellings
    ]
    if marks:
        store.put_model(KIND, Fingerprints(salt=salt, marks=marks))


def fingerprint_files(store: Store) -> list[str]:
    return sorted(f"{PRIVATE}/{path.name}" for path in (store.root / PRIVATE).glob(f"*.{KIND}.json"))


def read_fingerprints(store: Store, name: str) -> Fingerprints:
    stored = json.loads(store.read(name))
    if isinstance(stored, dict) and stored.get("format") != FORMAT:
        raise NewerFormat(store.path_of(name), stored.get("format"), FORMAT)
    return Fingerprints.model_validate(stored)


def _digest(salt: str, content: bytes) -> str:
    return hashlib.blake2b(salt.encode() + content, digest_size=DIGEST_BYTES).hexdigest()
