"""Reads the cells and the verb out of a question in English, and tells whether an experiment answers it.

It matches words and understands nothing, so the page and the tools always show what it took them for.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from flyneural import Brain
from flyneural.cell_names import describe_cells
from flyorch.lab.circuit.catalogue import CIRCUITS, NICKNAMES, Circuit, resolve
from flyorch.lab.circuit.cells import every_name, first_present, near_names, neurons_in
from flyorch.lab.circuit.discovery import circuits_meant
from flyorch.lab.circuit.views import CellGroup, Perturbation, Question, QuestionReading, Subject
from flyorch.text import clip

MOST_NAMED = 10
# These stand for silencing only beside the name of a cell, as in "is LC4 needed".
IMPLIED = "without|lose|needed|required|necessary|essential|lost|missing|absent|dead"
PARTED = re.compile(
    r"\b((?:turn|switch|shut|knock)\w*) ((?:(?!off\b|on\b)\S+ ){1,4}?)(off|out|down|on)\b", re.I
)
VERBS: dict[Perturbation, str] = {
    "silence": r"silenc\w+|(?:inhibit|block|suppress|kill|lesion|mut(?=ed?\b|ing))(?:s|e|es|ed|ing|ion)?"
    r"|(?:inactivat|deactivat|ablat|remov|delet|disabl|hyperpolari[sz])(?:e|es|ed|ing|ion|al)"
    r"|(?:knock|shut|turn|switch)\w*[ -](?:out|down|off)|knock(?:out|down)|" + IMPLIED,
    "activate": r"(?:activat|stimulat|excit|depolari[sz])(?:e|es|ed|ing|ion|ation)|driv(?:e|es|en|ing)"
    r"|(?:turn|switch)\w*[ -]on",
}
SCREEN = re.compile(
    r"\b(?:which|what)\b.*\b(?:cells?|neurons?|types?)\b.*"
    r"\b(?:matter|need|necessary|requir|important|essential|contribut|involved)|\bscreen\b",
    re.I | re.S,
)
# Words that may stand between a verb and its cells.
FILLER = re.compile(r"the|both|all|only|just|of|and|or|left|right|cells?|neurons?|type|,|\+|&", re.I)
PASSIVE = re.compile(r"is|are|was|were|gets?|be|being", re.I)
JOINING = re.compile(r"while|whilst|when|during|with|under|and|but|then|if|i|we|you|also|by|,", re.I)
GERUND = {"activate": "activating", "silence": "silencing"}


@dataclass(frozen=True)
class Word:
    text: str
    kind: Literal["cells", "activate", "silence", "other"] = "other"


class Reader:
    def __init__(self, brain: Brain) -> None:
        self.brain = brain

    @cached_property
    def names(self) -> dict[str, str]:
        """Map each spelling to its name. A name that could be an ordinary word must have its own case."""
        names = every_name(self.brain)
        loose = {
            name.casefold(): name
            for name in reversed(names)
            if re.search(r"\d|[A-Z].*[A-Z].|.[A-Z].*[A-Z]", name)
        }
        return loose | {name: name for name in names if len(name) > 1}

    @cached_property
    def groups(self) -> dict[Subject, list[CellGroup]]:
        return {name: resolve(circuit, self.brain.cells) for name, circuit in CIRCUITS.items()}

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        odd = sorted((name for name in self.names if re.search(r"[^\w-]|-$", name)), key=len, reverse=True)
        phrases = "|".join([*NICKNAMES, *VERBS.values(), *map(re.escape, odd)])
        return re.compile(rf"\b(?:{phrases})(?![\w:*-])|\w(?:[\w:=/*-]*[\w*])?|[,+&;?.]", re.I)

    def circuits(self, text: str) -> list[Circuit]:
        return circuits_meant(text, self.groups)

    def _cells(self, text: str) -> str | None:
        for nickname, names in NICKNAMES.items():
            if re.fullmatch(nickname, text, re.I):
                return first_present(self.brain, names)
        for spelling in (text, text.casefold(), text.casefold().removesuffix("s")):
            if spelling in self.names:
                return self.names[spelling]
        return text if re.search(r"[:=*]|^\d{5,}$", text) and neurons_in(self.brain, text) else None

    def _words(self, text: str) -> list[Word]:
        words: list[Word] = []
        for found in self._pattern.findall(text):
            before = words[-1].text.casefold() if words else ""
            verbs = (name for name, forms in VERBS.items() if re.fullmatch(forms, found, re.I))
            if verb := next(verbs, None):
                words.append(Word(found, verb))
            elif (cells := self._cells(found)) and before in ("not", "except"):
                words.append(Word(before))
            elif cells:
                side = {"left": ":L", "right": ":R"}.get(before, "")
                sided = ",".join(one + side for one in cells.split(",")) if side else cells
                words.append(Word(sided, "cells"))
            elif "-" in found and any(map(self._cells, parts := found.split("-"))):
                words += self._words(" ".join(parts))  # as in LC4-silenced
            else:
                words.append(Word(found))
        return words

    def _rejoined(self, parted: re.Match[str]) -> str:
        """Rewrite "turn LC4 off" as "turn off LC4"."""
        words = self._words(f"it {parted[2]}")
        return f"{parted[1]} {parted[3]} {parted[2]}" if _run(words, 0, 1) else parted[0]

    def read(self, text: str) -> QuestionReading:
        words = self._words(PARTED.sub(self._rejoined, text))
        named = [place for place, word in enumerate(words) if word.kind == "cells"]
        treated, problem = _treatments(words)
        problem = self._unknown(words) or _other_verb(words) or problem
        if len(named) > MOST_NAMED:
            problem = f"The lab reads up to {MOST_NAMED} names in a question. Give them to the hypothesis."
        wants_screen = bool(SCREEN.search(text))
        if problem:
            return QuestionReading(problem=problem, wants_screen=wants_screen)

        def joined(places: Sequence[int]) -> str | None:
            return ",".join(dict.fromkeys(words[place].text for place in places)) or None

        verb: Perturbation | None = next((name for name in VERBS if name in treated), None)
        rest = [place for place in named if not any(place in places for places in treated.values())]
        target = treated[verb] if verb else _run(words, rest[0] - 1, 1) if rest else []
        stimulus = treated.get("activate", []) if verb == "silence" else []
        rest = [place for place in rest if place not in target]
        if wants_screen and verb != "silence":  # a screen has no target, so those cells are driven or read
            stimulus, rest = (target, rest) if verb or rest else ([], target)
            verb, target = None, []
        found = QuestionReading(
            perturbation=verb,
            target=joined(target),
            stimulus=joined(stimulus),
            readout=joined(rest),
            wants_screen=wants_screen and not target,
        )
        return found.model_copy(update={"said": _said(found)})

    def _unknown(self, words: Sequence[Word]) -> str | None:
        """Return a complaint about a word that looks like the name of a type that this brain lacks."""
        look = r"(?!v\d+$)[A-Za-z][A-Za-z_-]*\d[\w:*-]*|\d{12,}|(?!CNS$|VNC$)[A-Z]{3,}[a-z]?"
        others = [word.text for word in words if word.kind != "cells"]
        shouted = len(others) > 1 and all(text == text.upper() for text in others)
        for word in words:
            if (
                word.kind == "other"
                and re.fullmatch(look, word.text)
                and not (shouted and word.text.isalpha())
            ):
                name = clip(word.text, 30)
                return f"This brain has no type called {name}. {near_names(self.brain, name)}".strip()
        return None

    def place(
        self,
        questions: Sequence[tuple[Question, bool]],
        circuit: Subject,
        perturbation: Perturbation | None,
        target: str | None,
        stimulus: str | None,
        readout: str | None,
    ) -> tuple[Question | None, str | None]:
        """Return the first question that an experiment answers, and how it departs from one that it does not.

        Each question comes with whether it is the latest, which any experiment might be taken to answer.
        """
        used, departure = neurons_in(self.brain, target, stimulus, readout), None
        recorded = used | {cell for group in self.groups.get(circuit, ()) for cell in group.neurons}
        for question, is_latest in questions:
            reading = self.read(question.text)
            related = not recorded.isdisjoint(neurons_in(self.brain, reading.target, reading.readout)) or any(
                one.id == circuit or not used.isdisjoint(neurons_in(self.brain, *one.types, *one.senses))
                for one in self.circuits(question.text)
            )
            asked = {"target": target, "stimulus": stimulus, "readout": readout}
            # A screen, which has no perturbation of its own, answers no question that has one.
            differs = self._differs(reading, perturbation, asked, recorded)
            if related and not differs:
                return question, departure
            if differs and (related or is_latest):
                why = reading.problem or f"It asks about {reading.said}."
                departure = departure or f"This does not answer the {question.by}'s question. {why}"
        return None, departure

    def _differs(
        self,
        reading: QuestionReading,
        perturbation: Perturbation | None,
        cells: dict[str, str | None],
        recorded: set[int],
    ) -> bool:
        if reading.problem or reading.perturbation not in (None, perturbation):
            return True
        if reading.wants_screen:
            return False
        if reading.perturbation is None:  # then a cell may have any part
            return not neurons_in(self.brain, reading.target, reading.readout) <= recorded
        for part, given in cells.items():
            asked = neurons_in(self.brain, getattr(reading, part))
            # A circuit of the catalogue has a stimulus and a readout of its own.
            own = cells["readout"] is None and part != "target"
            if asked and not (asked <= recorded if own else asked == neurons_in(self.brain, given)):
                return True
        return False


def _run(words: Sequence[Word], verb: int, step: int) -> list[int]:
    """Return the places of the cells that follow a verb, or with a step of -1, those that precede it."""
    places, place = [], verb + step
    while 0 <= place < len(words):
        word = words[place]
        if word.kind == "cells":
            places.append(place)
        elif not (FILLER.fullmatch(word.text) or (step < 0 and not places and PASSIVE.fullmatch(word.text))):
            break
        place += step
    return sorted(places)


def _treatments(words: Sequence[Word]) -> tuple[dict[Perturbation, list[int]], str | None]:
    """Return the cells that each verb acts on, and a complaint if a verb acts on nothing that is known."""
    treated: dict[Perturbation, list[int]] = {}
    problem = None
    for place, word in enumerate(words):
        if word.kind not in ("activate", "silence"):
            continue
        verb: Perturbation = "activate" if word.kind == "activate" else "silence"
        text, earlier = word.text.casefold(), words[place - 1].text.casefold() if place else ""
        taken = {one for places in treated.values() for one in places}
        after, before = _run(words, place, 1), _run(words, place, -1)
        is_implied, acts_on_next = re.fullmatch(IMPLIED, text), text in ("without", "lose")
        follows_its_cells = (is_implied and not acts_on_next) or re.search(
            "e[dn]( o..?| down)?$" if after else "(e[dn]( o..?| down)?|ion|ing|al|out|down)$", text
        )
        if follows_its_cells and before and not taken.intersection(before):
            if not (treated and earlier == "be"):  # "will DNp01 be silenced" is an outcome
                treated.setdefault(verb, []).extend(before)
        elif before and not (JOINING.fullmatch(earlier) or acts_on_next):
            continue  # so is the verb of "does LC4 drive DNp01"
        elif after and (acts_on_next or not is_implied):
            treated.setdefault(verb, []).extend(after)
        elif earlier in ("which", "what") and text.endswith(("ing", "ion")):
            treated.setdefault(verb, [])
        elif not is_implied and (earlier in ("i", "we") or not text.startswith("drive")):
            problem = f"The lab found no cells to {verb} in the question. Name a type, an alias or an id."
    return treated, problem


def _other_verb(words: Sequence[Word]) -> str | None:
    """Return a complaint about a verb that the lab cannot do, as in "what if I overexpress LC4"."""
    for place, word in enumerate(words[1:], 1):
        is_ours = words[place - 1].text.casefold() in ("i", "we", "you") and word.kind == "other"
        if (
            is_ours
            and _run(words, place, 1)
            and not re.fullmatch("read|record|measure|watch|test|study", word.text)
        ):
            return f"The lab can activate or silence cells. It cannot “{clip(word.text, 30)}” them."
    return None


def _said(reading: QuestionReading) -> str:
    target = describe_cells(reading.target or "")
    if reading.perturbation:
        first = f"{GERUND[reading.perturbation]} {target or 'any cells'}"
    else:
        first = (
            "which cells matter"
            if reading.wants_screen
            else target and f"{target}, with no verb that the lab knows"
        )
    parts = [
        first,
        reading.stimulus and f"driving {describe_cells(reading.stimulus)}",
        reading.readout and f"reading {describe_cells(reading.readout)}",
    ]
    return ", ".join(filter(None, parts))
