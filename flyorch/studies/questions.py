"""Which arms a study compares, and what each comparison asks."""

from collections.abc import Sequence

from flyorch.studies.plan import Pair

QUESTIONS = {
    ("readout", "random"): "Does the learned readout beat chance?",
    ("readout", "always-fix"): "Does the learned readout beat the simplest policy?",
    ("readout", "readout-shuffled-reward"): "Does the readout learn from test results?",
    ("readout", "pixels"): "Do spikes serve the learner better than the frame itself?",
    ("frozen", "random"): "Does the fixed readout beat chance?",
    ("frozen", "always-fix"): "Does the fixed readout beat the simplest policy?",
    ("frozen", "blind"): "Does it help the brain to see the task?",
    ("frozen", "shuffled"): "Does the wiring matter?",
    ("adaptive", "frozen"): "Does the brain's own memory help?",
    ("adaptive", "shuffled-reward"): "Does it matter which turns the brain is rewarded for?",
    ("centered", "frozen"): "Does it help to remove the left-right bias?",
    ("reflex", "reflex-shuffled"): "Does the wiring carry the signal?",
    ("reflex", "reflex-blind"): "Does it help the reflexes to sense the task?",
    ("reflex", "random"): "Do the reflexes beat chance?",
    ("reflex", "always-fix"): "Do the reflexes beat the simplest policy?",
    ("reflex", "rule"): "Do the reflexes beat a written rule?",
}


def default_primary(arms: Sequence[str]) -> Pair:
    return ("readout", "random") if {"readout", "random"} <= set(arms) else (arms[0], arms[1])


def planned_comparisons(arms: Sequence[str], primary: Pair) -> list[Pair]:
    """The primary pair, the known questions, and each other arm against both arms of the primary pair."""
    first, second = primary
    pairs: dict[frozenset[str], Pair] = {}
    for pair in (primary, *QUESTIONS, *((first, arm) for arm in arms), *((arm, second) for arm in arms)):
        if len(set(pair) & set(arms)) == len(pair):
            pairs.setdefault(frozenset(pair), pair)
    return list(pairs.values())
