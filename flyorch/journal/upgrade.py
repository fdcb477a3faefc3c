"""Turns the records of an older run journal into today's, as they are read. The files never change."""

from typing import Any

Fields = dict[str, Any]

# Format 1 gained these fields without a new number, so any of them may be missing there.
_MISSING: dict[str, Fields] = {
    "run_started": {"setup": {}, "policy": "strict", "layout": None, "default_cap": None},
    "decided": dict.fromkeys(("reflexes", "candidates", "circuit")),
    "answered": {"new_tests": None},
    "fed_back": {"synapses": None},
    "run_resumed": {
        "changed": [],
        "limits": [],
        **dict.fromkeys(("settings", "backend", "prices", "default_cap")),
    },
    "reconciled": {"patch": None},
}
_SCORE = dict.fromkeys(("skipped", "load_errors", "flaky", "reasons_for_review", "excused"), 0)
_MISSING_WITHIN: dict[str, Fields] = {
    "baseline": _SCORE,
    "score": _SCORE,
    "window": {"lesson": None},
    "setup": {"learning": True, "wiring_seed": 1729, **dict.fromkeys(("memory", "reflexes", "compartments"))},
}


def upgrade_record(stored: Fields) -> Fields:
    fields = _MISSING.get(stored["type"], {}) | stored
    fields.pop("test_seconds", None)  # a run reads its task file's `timeout` again whenever it resumes
    within = {
        name: gaps | fields[name] for name, gaps in _MISSING_WITHIN.items() if fields.get(name) is not None
    }
    return fields | within
