"""The pinned release, MaleCNS v1.0 (Berg et al. 2026, CC BY 4.0)."""

from pathlib import Path

import numpy as np

from flyneural.brain import Brain
from flyneural.connectome.download import Pinned

NAME = "malecns-v1.0"
LABEL = "MaleCNS v1.0"
BASE_URL = "https://storage.googleapis.com/flyem-male-cns/v1.0/connectome-data/flat-connectome/"

# Annotations, transmitters, weights.
FILES = (
    Pinned(
        "body-annotations-male-cns-v1.0-minconf-0.5.feather",
        14_483_314,
        "2177e246113e4cfbf1e7772ec37c6da1955ff22e8063d0b1f833101f99a9a3b2",
    ),
    Pinned(
        "body-neurotransmitters-male-cns-v1.0.feather",
        43_282_834,
        "95c9289220663abeb3409f3ad9e5a7f8a53f8093f5139d15502cd08da8879621",
    ),
    Pinned(
        "connectome-weights-male-cns-v1.0-minconf-0.5.feather",
        1_051_241_946,
        "e35da783d1c686b2b58b3b87cd6a403ae43bfcfba8bff28e08ef752c1a56afc1",
    ),
)
# Exactly what is read of the annotations and of the transmitters, whatever other columns they have.
COLUMNS = (
    {
        "id": "bodyId",
        "type": "type",
        "superclass": "superclass",
        "status": "status",
        "side": "somaSide",
        "root_side": "rootSide",
        "position": "somaLocation",
        "hex1": "assignedOlHex1",
        "hex2": "assignedOlHex2",
    },
    {"id": "body", "transmitter": "consensus_nt"},
)


def is_in(folder: Path) -> bool:
    """Whether a folder is meant to hold the release: it has any of its files."""
    return any((folder / pinned.name).exists() for pinned in FILES)


def census(brain: Brain) -> dict[str, tuple[object, object]]:
    """Return some figures of the brain, each with the one that was published."""
    info, cells = brain.info, brain.cells
    roles = cells.roles
    outer = roles["eye"][brain.arrays["eye_channels"] == 0]
    left, right = (np.count_nonzero(cells.side_codes[outer] == cells.sides.index(side)) for side in "LR")
    return {
        "neurons": (info.neurons, 166_700),
        "edges": (info.edges, 25_582_938),
        "synapses": (info.synapses, 124_177_617),
        "neurons with a soma position": (info.positioned, 139_662),
        "mapped left R1-R6": (int(left), 1_107),
        "mapped right R1-R6": (int(right), 2_228),
        "mapped R8": (len(roles["eye"]) - len(outer), 811),
        "left DNp20": (cells.ids[roles["left"]].tolist(), [10162]),
        "right DNp20": (cells.ids[roles["right"]].tolist(), [10059]),
        "DNpe017": (cells.ids[roles["gate"]].tolist(), [10527, 555871]),
        "PAM11": (len(roles["reward"]), 15),
        "PPL101": (len(roles["punishment"]), 2),
        "plastic edges": (len(brain.arrays["plastic_targets"]), 7_835),
    }


def differences(brain: Brain) -> list[str]:
    figures = census(brain).items()
    return [f"{name} {found} (published: {wanted})" for name, (found, wanted) in figures if found != wanted]
