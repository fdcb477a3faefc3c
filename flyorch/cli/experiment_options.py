"""The options that describe an experiment on cells, and how their text is read."""

import inspect
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, is_dataclass
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from flyneural.errors import BrainError
from flyorch.cli.options import DataDir, Json, option, switch
from flyorch.text import flag_of

if TYPE_CHECKING:
    from flyneural import Brain, Cut, Group

FILE_NAME = re.compile(r"\.(txt|csv|tsv|gz|parquet|feather|json|xlsx?)$|^[./~]")
CELLS = "Types, aliases, ids, a file of ids or conditions, as in LPLC2,LC4:R or sub_class=bitter."
EACH = "Once, or once for each --cells."
PAIR = "PRE:POST"


class NeuronModel(StrEnum):
    SHIU = "shiu"
    FLYORCH = "flyorch"


def output_file(text: str, *suffixes: str) -> Any:
    def check(path: Path | None) -> Path | None:
        if path and (path.suffix.lower() not in suffixes or path.is_dir()):
            raise typer.BadParameter(
                f"give a file that ends in {', '.join(suffixes[:-1])} or {suffixes[-1]}."
            )
        return path

    return typer.Option(help=text, metavar="FILE", callback=check)


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Offer the fields of each dataclass that a command takes as options of that command."""
    own = inspect.signature(command).parameters.values()
    shared: dict[str, Any] = {one.name: one.annotation for one in own if is_dataclass(one.annotation)}
    fields = {name: inspect.signature(kind).parameters for name, kind in shared.items()}
    flat = [each for one in own for each in (fields[one.name].values() if one.name in shared else [one])]

    @wraps(command)
    def run(**values: Any) -> None:
        made = {name: kind(**{key: values.pop(key) for key in fields[name]}) for name, kind in shared.items()}
        command(**made, **values)

    vars(run)["__signature__"] = inspect.Signature([one.replace(kind=one.KEYWORD_ONLY) for one in flat])
    run.__annotations__ = {one.name: one.annotation for one in flat}
    return run


def is_file(text: str) -> bool:
    return os.path.isfile(text) or bool(FILE_NAME.search(text))  # noqa: PTH113  Path fails on a long text


def named(brain: "Brain", texts: list[str] | None) -> list[str | Path]:
    """Return each text as it is, or as a path if it names no cells and may be a file of ids."""
    from flyneural import find_cells

    def one(text: str) -> str | Path:
        try:
            find_cells(brain, text)
        except BrainError:
            if is_file(text):
                return Path(text)
            raise
        return text

    return [one(text) for text in texts or ()]


def by_name(brain: "Brain", texts: list[str] | None) -> dict[str, str | Path]:
    """Read CELLS or NAME=CELLS. What stands before `=` is a name unless it is a column of the brain."""
    from flyneural.cell_names import describe_cells
    from flyneural.labels import canonical

    found: dict[str, str | Path] = {}
    for text in texts or ():
        name, equals, rest = text.partition("=")
        is_column = canonical(re.split("[:,]", name)[-1]) in brain.cells.columns
        is_name = equals and not is_column and (is_file(rest) or not is_file(text))
        (cells,) = named(brain, [rest if is_name else text])
        if found.setdefault(name := name.strip() if is_name else describe_cells(cells), cells) != cells:
            raise BrainError(f"Two sets of cells go by {name!r}. Give each its own name, as in NAME=CELLS.")
    return found


def numbers_in(text: str, flag: str, example: str, separators: str = ",") -> list[float]:
    try:
        return [float(word) for word in re.findall(rf"[^{separators}\s]+", text)] or [float(text)]
    except ValueError:
        raise typer.BadParameter(f"give {example}.", param_hint=flag) from None


def assigned(text: str, flag: str, example: str) -> tuple[str, float]:
    name, _, value = text.rpartition("=")
    with suppress(ValueError):
        if name:
            return name.strip(), float(value)
    raise typer.BadParameter(f"give it like {example}.", param_hint=flag)


def cut_of(brain: "Brain", text: str, scale: float) -> "Cut":
    """A colon may also join conditions, so take the one at which both halves name cells."""
    from flyneural import Cut

    cuts, problems = [], [BrainError(f"Give {text[:80]!r} as {PAIR}, as in LC4:DNp01 or LC10a:R:AOTU025.")]
    for mark in list(re.finditer("->" if "->" in text else ":", text))[:20]:
        try:
            pre, post = named(brain, [text[: mark.start()].strip(), text[mark.end() :].strip()])
            cuts.append(Cut(pre, post, scale))
        except BrainError as error:
            problems.append(error)
    if len(cuts) > 1:
        raise BrainError(f"{text[:80]!r} can be split in several ways. Write it in quotes as 'PRE -> POST'.")
    if not cuts:
        raise problems[-1]
    return cuts[0]


@dataclass
class Stimulus:
    cells: Annotated[
        list[str] | None,
        typer.Option("--cells", help=f"{CELLS} Repeat it for several groups.", metavar="CELLS"),
    ] = None
    hertz: Annotated[
        list[str] | None,
        option(f"A rate up to 1,000, or doses such as 10,50,100. {EACH} Default: 100.", "HZ"),
    ] = None
    side: Annotated[str | None, option("Drive only the cells on this side.", "L|R")] = None
    rates: Annotated[
        Path | None, option("Drive cells at their own rates: a table with id and hz.", "FILE")
    ] = None
    spike_times: Annotated[
        str | None,
        option(
            "Make cells spike at given times: a table with id and time_ms, or a list for the --cells.",
            "FILE|MS",
        ),
    ] = None
    onset: Annotated[list[float] | None, option(f"When the input begins. {EACH}", "MS")] = None
    duration: Annotated[
        list[float] | None, option(f"How long it lasts. {EACH} Default: to the end.", "MS")
    ] = None
    pulse_ms: Annotated[list[float] | None, option(f"Give it in pulses of this length. {EACH}", "MS")] = None
    pulse_hz: Annotated[list[float] | None, option(f"The number of pulses in a second. {EACH}", "HZ")] = None
    silence: Annotated[list[str] | None, option("Silence these cells in every trial.", "CELLS")] = None
    silence_onset: Annotated[float | None, option("When silencing begins.", "MS")] = None
    silence_duration: Annotated[float | None, option("How long it lasts. Default: to the end.", "MS")] = None
    readout: Annotated[
        list[str] | None,
        option("Report the mean rate of these cells. Repeat it for several.", "[NAME=]CELLS"),
    ] = None
    milliseconds: Annotated[int, option("The length of a trial, up to 60,000.")] = 1000
    window: Annotated[
        str | None, option("Count rates only between these times. Default: the whole trial.", "MS:MS")
    ] = None
    exp_name: Annotated[str | None, option("The experiment's name in tables, files and figures.", "NAME")] = (
        None
    )

    def read(self, brain: "Brain") -> tuple[list["Group"], dict[str, Any]]:
        """Return the groups and the keywords for `stimulate` or `screen`."""
        from flyneural import Group

        doses = [
            numbers_in(text, "--hertz", "a rate, or rates such as 10,50,100") for text in self.hertz or ()
        ]
        lists: dict[str, list[Any]] = {
            name: getattr(self, name) or [] for name in ("onset", "duration", "pulse_ms", "pulse_hz")
        }
        cells: list[Any] = named(brain, self.cells)
        for name, values in (lists := {"hertz": doses, **lists}).items():
            if len(values) not in (0, 1, len(cells)):
                raise typer.BadParameter("give it once, or once for each --cells.", param_hint=flag_of(name))
        if len(cells) > 1 and max(map(len, lists.values())) <= 1:
            cells = [cells]  # they share everything, so they are one group, whose cells get the rate once
        times, groups = self.spike_times, []
        if times is not None and is_file(times):
            from flyneural.cell_files import spike_times_in

            trains, times = spike_times_in(Path(times)), None
            groups.append(
                Group(list(trains), spike_times=list(trains.values()), name=Path(self.spike_times or "").name)
            )
        if self.rates:
            from flyneural.cell_files import rates_in

            listed, rates = rates_in(self.rates)
            groups.append(Group(listed, rates=rates, name=self.rates.name))
        if times is not None and not cells:
            raise typer.BadParameter(
                "name the cells that get these times with --cells.", param_hint="--spike-times"
            )
        for number, each in enumerate(cells):
            own = {name: values[number % len(values)] for name, values in lists.items() if values}
            given = times and [numbers_in(times, "--spike-times", "a file, or times such as 10,20")]
            groups.insert(number, Group(each, doses=own.pop("hertz", None), spike_times=given, **own))
        plain = ("side", "silence_onset", "silence_duration", "milliseconds", "exp_name")
        return groups, {
            **{name: getattr(self, name) for name in plain},
            **{name: values[0] for name, values in lists.items() if len(values) == 1},
            "silence": named(brain, self.silence),
            "readout": by_name(brain, self.readout),
            "window": self.window and numbers_in(self.window, "--window", "two times, such as 200:700", ",:"),
        }


@dataclass
class Model:
    trials: Annotated[int, option("The number of trials, up to 10,000.")] = 30
    seed: Annotated[int, option("The seed of the random input.")] = 0
    neuron_model: Annotated[
        NeuronModel, typer.Option(help="Use Shiu et al.'s neuron model, or flyorch's.", case_sensitive=False)
    ] = NeuronModel.SHIU
    weight_scale: Annotated[
        float | None, option("A factor on every synapse. Default: the brain's own.", "X")
    ] = None
    constants: Annotated[
        list[str] | None,
        typer.Option(
            "--set", help="Change a constant of the model, as in threshold_mv=-47.", metavar="NAME=VALUE"
        ),
    ] = None
    cut: Annotated[list[str] | None, option("Remove the connections from some cells to others.", PAIR)] = None
    scale: Annotated[list[str] | None, option("Multiply those connections by X.", f"{PAIR}=X")] = None
    sign: Annotated[
        list[str] | None, option("Make these cells excite (1), inhibit (-1) or do nothing (0).", "CELLS=SIGN")
    ] = None
    min_synapses: Annotated[int, option("Leave out weaker connections.")] = 1
    resample: Annotated[int | None, option("Draw each synapse count anew, with this seed.", "SEED")] = None

    def read(self, brain: "Brain") -> dict[str, Any]:
        scaled = [assigned(text, "--scale", "LC4:DNp01=0.5") for text in self.scale or ()]
        signs = [assigned(text, "--sign", "LC4=-1") for text in self.sign or ()]
        return {
            **{
                name: getattr(self, name)
                for name in ("trials", "seed", "weight_scale", "min_synapses", "resample")
            },
            "neuron_model": self.neuron_model.value,
            "constants": dict(assigned(text, "--set", "threshold_mv=-47") for text in self.constants or ()),
            "cuts": [cut_of(brain, *one) for one in [*((text, 0) for text in self.cut or ()), *scaled]],
            "signs": {named(brain, [cells])[0]: sign for cells, sign in signs},
        }


@dataclass
class Run:
    table: Annotated[
        Path | None, output_file("Write the result as a CSV or Parquet table.", ".csv", ".parquet")
    ] = None
    workers: Annotated[int | None, option("Cores to use; results do not depend on it. Default: all.")] = None
    data_dir: DataDir = None
    json: Json = False


Robust = Annotated[
    bool,
    switch(
        "--robust",
        "Repeat it over weight scales, synapse thresholds, resampled counts and the sign of glutamate.",
    ),
]
Plot = Annotated[Path | None, output_file("Draw the result as PNG, SVG or PDF.", ".png", ".svg", ".pdf")]
