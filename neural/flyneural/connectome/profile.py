"""The TOML file that says which cells of a connectome play which role."""

import tomllib
import unicodedata
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from flyneural.compartments import MOST_COMPARTMENTS
from flyneural.errors import BrainError
from flyneural.reflexes import MOST_REFLEXES, Action, Name, Weights
from flyneural.stored import Line
from flyneural.text import decode_text

BUILT_IN = Path(__file__).parent / "profiles"
MOST_BYTES = 1 << 20


def as_conditions(value: Any) -> Any:
    conditions = value if isinstance(value, dict) else {"type": value}
    return {
        column: [str(item) for item in (patterns if isinstance(patterns, list) else [patterns])]
        for column, patterns in conditions.items()
    }


def as_union(value: Any) -> Any:
    is_union = isinstance(value, list) and (not value or any(isinstance(item, dict) for item in value))
    return value if is_union else [value]


# For each column, the patterns of which one must match. A bare pattern or list is about the type.
Conditions = Annotated[dict[str, list[str]], BeforeValidator(as_conditions), Field(min_length=1)]
# The cells that meet any one set of conditions.
Population = Annotated[list[Conditions], BeforeValidator(as_union)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Neurons(Section):
    require: list[str] = []
    drop: Population | None = None
    complete: bool = False


class Edges(Section):
    pre: Population
    post: Population


class Signs(Section):
    inhibitory: Population | None = None
    modulatory: Population | None = None
    excitatory_edges: list[Edges] = []


class Receptors(Section):
    cells: Population
    sees: Literal["luminance", "red", "green", "blue"] = "luminance"
    onto: Population | None = None


class Eye(Section):
    layout: Literal["grid", "columns"] = "grid"
    receptors: list[Receptors] = Field(min_length=1)
    tonic: Population | None = None


class Readout(Section):
    cells: Population
    gate: Population


class Compartment(Section):
    teachers: Population
    outputs: Population


class Memory(Section):
    kenyon: Population
    reward: Compartment | None = None
    punishment: Compartment | None = None
    more_reward: list[Compartment] = Field([], max_length=MOST_COMPARTMENTS // 2 - 1)
    more_punishment: list[Compartment] = Field([], max_length=MOST_COMPARTMENTS // 2 - 1)


class Pathway(Section):
    meaning: Line
    sense: Population
    output: Population
    instruction: Action
    strength: Weights


class Profile(Section):
    version: Literal[1] = 1
    name: str | None = Field(None, pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$")
    label: Line | None = None
    synthetic: bool = False
    columns: dict[str, str] = {}
    neurons: Neurons = Neurons()
    aliases: dict[Annotated[str, Field(pattern=r"^[^,;*]+$")], Population] = {}
    # Photoreceptors are histaminergic, which FlyWire's classifier of transmitters cannot predict.
    transmitters: dict[str, Population] = {"histamine": [{"type": ["R1-6", "R7", "R8"]}]}
    signs: Signs = Signs()
    eye: Eye | None = None
    readout: Readout | None = None
    memory: Memory | None = None
    reflexes: dict[Name, Pathway] = Field({}, max_length=MOST_REFLEXES)

    @property
    def gives_signs(self) -> bool:
        return self.signs.inhibitory is not None or bool(self.transmitters.keys() - {"histamine"})


def read_profile(source: Path | str) -> Profile:
    """Read a file, or else the built-in profile of that name."""
    built_in = {path.stem: path for path in sorted(BUILT_IN.glob("*.toml"))}
    path = Path(source) if Path(source).is_file() else built_in.get(str(source))
    if path is None:
        raise BrainError(f"There is no profile {source}. Give a TOML file, or one of: {', '.join(built_in)}.")
    if path.stat().st_size > MOST_BYTES:
        raise BrainError(f"{path} is over 1 MB, the limit for a profile. Check that it is the right file.")
    text = decode_text(path.read_bytes())
    try:
        return Profile.model_validate(
            tomllib.loads(unicodedata.normalize("NFC", "\n".join(text.splitlines())))
        )
    except tomllib.TOMLDecodeError as error:
        raise BrainError(f"The profile {path} is not valid TOML: {error}.") from error
    except ValidationError as error:
        problems = [f"{'.'.join(map(str, found['loc']))}: {found['msg']}" for found in error.errors()[:3]]
        raise BrainError(
            f"The profile {path} is not valid ({'; '.join(problems)}). docs/brain.md lists its keys."
        ) from error


def built_in_profile(name: str) -> Profile:
    return read_profile(BUILT_IN / f"{name}.toml")
