"""Turns the records of an older study's journal into today's, as they are read."""

import hashlib
from typing import Any

import rfc8785

Fields = dict[str, Any]
_PARTS = ("reflexes", "compartments")


def upgrade_record(stored: Fields) -> Fields:
    if stored["type"] != "study_planned":
        return {"policy": None, "synapses": None, **stored}
    plan = dict(stored["plan"])
    parts = {name: sha256 for name in _PARTS if (sha256 := plan.pop(f"{name}_sha256", None))}
    return stored | {"plan": plan | {"parts": parts}}


def hash_of_plan(plan: Fields, version: int) -> str:
    """Hash a plan as it was stored, so that no later change to flyorch can move its hash."""
    if version == 1:  # it left these out unless they were set
        unset = (*(f"{name}_sha256" for name in _PARTS), "metered", "price_source")
        plan, backend = (
            {k: v for k, v in one.items() if v or k not in unset} for one in (plan, plan["backend"])
        )
        plan["backend"] = backend
    return hashlib.sha256(rfc8785.dumps(plan)).hexdigest()
