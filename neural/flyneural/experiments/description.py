"""What an experiment is, as plain frozen values that need no brain, and that a result records.

Times are in milliseconds from the start of a trial.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, field, fields, replace
from numbers import Real
from pathlib import Path
from typing import Any, Self, cast

from flyneural.cell_names import Cells, describe_cells, items_in
from flyneural.errors import BrainError, Limits, check_range
from flyneural.indices import Index
from flyneural.labels import near_matches
from flyneural.model import NeuronModel, model_named

MOST_TRIALS = 10_000
MOST_MILLISECONDS = 60_000
MOST_HERTZ = 1_000
MOST_DOSES = 200
MOST_SHUFFLED = 100
MOST_READOUTS = 100
RATE = Limits(0, MOST_HERTZ, unit="Hz")
MOMENT, LENGTH = Limits(0, MOST_MILLISECONDS, unit="ms"), Limits(0.1, MOST_MILLISECONDS, unit="ms")
TIMING = {"onset": MOMENT, "duration": LENGTH, "pulse_ms": LENGTH, "pulse_hz": RATE._replace(low=0.01)}
WHOLE_NUMBERS = {
    "milliseconds": (1, MOST_MILLISECONDS),
    "trials": (1, MOST_TRIALS),
    "seed": (0, 2**53),
    "shuffled": (0, MOST_SHUFFLED),
    "min_synapses": (1, 10_000),
    "resample": (0, 2**53),
}

Dose = tuple[float | None, ...]
"""A dose has a rate for each group, or None where its cells have rates or spike times of their own."""


def dose_label(dose: Dose) -> str:
    return " + ".join("own" if hertz is None else f"{hertz:g}" for hertz in dose)


def all_checked(name: str, values: Any, limits: Limits) -> tuple[float, ...]:
    return tuple(limits.checked(name, one) for one in items_in(values))


def frozen(cells: Cells) -> Cells:
    return cells if isinstance(cells, str | Path) else tuple(items_in(cells))


def is_list(value: object) -> bool:
    return hasattr(value, "__iter__") and not isinstance(value, str) and getattr(value, "ndim", 1) > 0


def settle(description: object, **values: object) -> None:
    """Store the checked form of some fields of a frozen dataclass, and check its timing."""
    for name, limits in TIMING.items():
        if (value := getattr(description, name, None)) is not None:
            values[name] = limits.checked(name, value)
    vars(description).update(values)


@dataclass(frozen=True)
class Group:
    """A group is cells with their input, which is random at a rate, or at given times.

    Give one of `hertz`, `doses` to try in turn, `rates` with one for each listed cell, and `spike_times` with
    one list for all or a list for each. A list as `hertz` is doses. The default is 100 Hz.
    """

    cells: Cells
    hertz: float | Sequence[float] | None = None
    _: KW_ONLY
    doses: Sequence[float] | None = None
    rates: Sequence[float] | None = None
    spike_times: Sequence[Any] | None = None
    onset: float | None = None
    duration: float | None = None
    pulse_ms: float | None = None
    pulse_hz: float | None = None
    side: str | None = None
    name: str | None = None

    def __post_init__(self) -> None:
        settle(self, cells=frozen(self.cells))
        if sum(one is not None for one in (self.hertz, self.doses, self.rates, self.spike_times)) > 1:
            raise BrainError("A group takes only one of `hertz`, `doses`, `rates` and `spike_times`.")
        if is_list(self.hertz):
            self._refuse_two_readings(self.hertz, "rates=[...] for one each, or doses=[...] to try in turn")
            settle(self, hertz=None, doses=self.hertz)
        if self.hertz is not None:
            settle(self, hertz=all_checked("hertz", self.hertz, RATE)[0])
        if self.doses is not None:
            settle(self, doses=tuple(dict.fromkeys(all_checked("hertz", self.doses, RATE))))
            if not self.doses:
                raise BrainError(f"The list of doses is empty. Give rates from 0 to {MOST_HERTZ:,} Hz.")
        if self.rates is not None:
            settle(self, rates=all_checked("rates", self.rates, RATE))
        if self.spike_times is not None:
            if not any(map(is_list, trains := items_in(self.spike_times))):
                self._refuse_two_readings(trains, "[[1], [2]] for one each, or [[1, 2]] for all")
                trains = [trains]
            settle(self, spike_times=tuple(all_checked("spike_times", one, MOMENT) for one in trains))
            if any(getattr(self, name) is not None for name in TIMING):
                raise BrainError("Given spike times take no onset, duration or pulses. Change the times.")
        if self.pulse_ms and self.pulse_hz and self.pulse_ms * self.pulse_hz > 1000:
            raise BrainError(
                f"Pulses of {self.pulse_ms:g} ms overlap at {self.pulse_hz:g} Hz. Make them shorter or rarer."
            )

    def _refuse_two_readings(self, numbers: Any, cure: str) -> None:
        listed = self.cells if isinstance(self.cells, tuple) else ()
        singly = all(isinstance(one, Real) or str(one).isdecimal() for one in listed)
        if singly and (count := len(listed)) == len(items_in(numbers)) > 1:
            raise BrainError(f"{count} numbers for {count} cells can be read two ways. Write {cure}.")

    @property
    def tried(self) -> Dose:
        """Return the rates that are tried in turn, which is only None if its cells have their own input."""
        return tuple(self.doses or [cast(float | None, self.hertz)])

    def with_values(self, values: Mapping[str, Any], *, override: bool) -> Self:
        """Take those of the values that apply to this kind of group, in place of its own if `override`."""
        taken = {
            name: value
            for name, value in values.items()
            if (override or getattr(self, name) is None) and (self.spike_times is None or name == "side")
        }
        if "hertz" in taken and self.rates is self.spike_times is None and (override or self.doses is None):
            return replace(self, **taken, doses=None)
        return replace(self, **{**taken, "hertz": self.hertz})


@dataclass(frozen=True)
class Silence:
    """These cells send nothing from `onset`, for `duration`. The default is the whole trial."""

    cells: Cells
    onset: float | None = None
    duration: float | None = None
    name: str | None = None

    def __post_init__(self) -> None:
        settle(self, cells=frozen(self.cells))


@dataclass(frozen=True)
class Cut:
    """The connections from `pre` to `post` are multiplied by `scale`, and so removed by default."""

    pre: Cells
    post: Cells
    scale: float = 0

    def __post_init__(self) -> None:
        scale = Limits(0, 100).checked("scale", self.scale)
        settle(self, pre=frozen(self.pre), post=frozen(self.post), scale=scale)


def by_name(given: Any) -> dict[str, Cells]:
    if not isinstance(given, Mapping):
        given = {} if given is None else {describe_cells(cells := frozen(given)): cells}
    if len(given) > MOST_READOUTS:
        raise BrainError(
            f"At most {MOST_READOUTS} sets of cells can be named. Group rates by a column instead."
        )
    return {str(name): frozen(cells) for name, cells in given.items()}


def several(kind: type, given: Any) -> list[Any]:
    """Return a list of `kind`, from one of them, a list of them, or the cells of one."""
    items = [] if given is None else items_in(given)
    own, cells = ([one for one in items if isinstance(one, kind) == wanted] for wanted in (True, False))
    if cells and kind is Cut:
        raise BrainError("A cut is given as flyneural.Cut(pre, post, scale).")
    return [kind(given if isinstance(given, str | Path) else cells), *own] if cells else own


@dataclass(frozen=True)
class Experiment:
    """This says all that decides an experiment's numbers, besides the brain.

    `groups` and `silence` also take plain cells. `readout` and `record` take cells, or a dict of them.
    """

    groups: Sequence[Group] = ()
    _: KW_ONLY
    silence: Sequence[Silence] = ()
    readout: Mapping[str, Cells] = field(default_factory=dict)
    record: Mapping[str, Cells] = field(default_factory=dict)
    voltage: Cells | None = None
    milliseconds: int = 1000
    window: tuple[float, float] | None = None
    bin_ms: float = 10
    trials: int = 30
    seed: int = 0
    shuffled: int = 0
    neuron_model: str = "shiu"
    weight_scale: float | None = None
    constants: Mapping[str, float] = field(default_factory=dict)
    cuts: Sequence[Cut] = ()
    signs: Mapping[Any, int] = field(default_factory=dict)
    min_synapses: int = 1
    resample: int | None = None
    exp_name: str | None = None

    def __post_init__(self) -> None:
        for name, limits in WHOLE_NUMBERS.items():
            if (value := getattr(self, name)) is not None or name != "resample":
                check_range(name, value, *limits)
                settle(self, **{name: int(value)})  # JSON takes none of NumPy's integers
        in_constants = (self.constants or {}).get("weight_scale")
        if None not in (in_constants, self.weight_scale) and in_constants != self.weight_scale:
            raise BrainError("The constants have another weight scale. Give it only as `weight_scale`.")
        usual = asdict(model_named(self.neuron_model))
        constants = {name: value for name, value in asdict(self.model).items() if value != usual[name]}
        settle(
            self,
            groups=tuple(several(Group, self.groups)),
            silence=tuple(several(Silence, self.silence)),
            cuts=tuple(several(Cut, self.cuts)),
            readout=by_name(self.readout),
            record=by_name(self.record),
            voltage=None if self.voltage is None else frozen(self.voltage),
            bin_ms=LENGTH.checked("bin_ms", self.bin_ms),
            weight_scale=constants.pop("weight_scale", None),
            constants=constants,
        )
        if not isinstance(self.signs, Mapping) or any(sign not in (-1, 0, 1) for sign in self.signs.values()):
            raise BrainError("`signs` gives cells 1 to excite, -1 to inhibit, or 0 to deliver nothing.")
        settle(self, signs={cells: int(sign) for cells, sign in self.signs.items()})
        if self.window is not None:
            settle(self, window=(ends := all_checked("window", self.window, MOMENT)))
            if len(ends) != 2 or not ends[0] + 0.1 <= ends[1] <= self.milliseconds:
                raise BrainError(f"`window` is a start and a later end, within {self.milliseconds:,} ms.")
        if (doses := math.prod(len(group.tried) for group in self.groups)) > MOST_DOSES:
            raise BrainError(
                f"The rates make {doses:,} combinations, and the limit is {MOST_DOSES}. Give fewer."
            )

    @property
    def model(self) -> NeuronModel:
        scale = {} if self.weight_scale is None else {"weight_scale": self.weight_scale}
        return model_named(self.neuron_model).changed({**(self.constants or {}), **scale})

    def as_json(self) -> dict[str, Any]:
        def plain(value: Any) -> Any:
            if isinstance(value, Index | Path):
                raise BrainError("Indices and files cannot be stored. Store the `experiment` of a result.")
            if isinstance(value, dict):
                return {str(plain(key)): plain(item) for key, item in value.items()}
            return list(map(plain, value)) if isinstance(value, tuple) else value

        return {"format": 1, **plain(asdict(self))}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        values = dict(stored)
        if values.pop("format", 1) != 1:
            raise BrainError("A newer flyorch stored this experiment. Upgrade flyorch.")
        try:
            for name, kind in (("groups", Group), ("silence", Silence), ("cuts", Cut)):
                values[name] = [kind(**one) for one in values.get(name, ())]
            return cls(**values)
        except TypeError as error:
            raise BrainError(f"This is not an experiment as a result records it: {error}.") from None


def experiment_of(cells: Sequence[Any], keywords: Mapping[str, Any]) -> Experiment:
    """Return what the arguments of `stimulate` or `screen` describe.

    Keywords change an `Experiment`, and fill in what a `Group` or a `Silence` leaves open.
    """
    own, of_cells = [one.name for one in fields(Experiment)], ("doses", "rates", "spike_times")
    of_groups, of_silence = ("hertz", "side", *TIMING), ("silence_onset", "silence_duration")
    for name in keywords:
        if name not in (known := (*own, *of_cells, *of_groups, *of_silence)):
            raise BrainError(f"There is no setting {name!r}. {near_matches(name, known)}")
    settings = {name: value for name, value in keywords.items() if name in own}
    given, inputs, window = (
        {name.removeprefix("silence_"): keywords[name] for name in names if keywords.get(name) is not None}
        for names in (of_cells, of_groups, of_silence)
    )
    items = [one for each in cells for one in items_in(each)]
    if (whole := any(isinstance(one, Experiment) for one in items)) and (len(items) > 1 or given):
        raise BrainError("An Experiment is given alone. Put further cells among its groups.")
    if given and "hertz" in inputs and not any(isinstance(one, Group) for one in items):
        given["hertz"] = inputs["hertz"]  # so that the group refuses two kinds of input
    bare = [one for one in items if not isinstance(one, Group)]
    if not whole and (given or bare or (cells and not items)):
        items = [Group(bare, **given), *(one for one in items if isinstance(one, Group))]
    experiment: Experiment = replace(items[0], **settings) if whole else Experiment(items, **settings)
    return replace(
        experiment,
        groups=[group.with_values(inputs, override=whole) for group in experiment.groups],
        silence=[
            replace(
                one, **{key: value for key, value in window.items() if whole or getattr(one, key) is None}
            )
            for one in experiment.silence
        ],
    )


def refuse_unused(keywords: Mapping[str, Any], groups: Sequence[Group], silences: Sequence[Silence]) -> None:
    """Refuse a keyword that none of the groups or silences could take, which would go unseen."""
    if not silences and any(keywords.get(f"silence_{name}") for name in ("onset", "duration")):
        raise BrainError("The silencing has a window, but no cells. Name them with `silence`.")
    for name in ("hertz", *TIMING):
        takers = [one for one in groups if one.spike_times is None and (name != "hertz" or one.rates is None)]
        if keywords.get(name) is not None and groups and not takers:
            raise BrainError(
                f"`{name}` applies to no cells, as their own rates or times are given. Leave it out."
            )
