"""Bodies, hinges and forward kinematics, with MuJoCo's conventions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Joint:
    name: str
    axis: Array
    low: float
    high: float


@dataclass(frozen=True)
class Body:
    name: str
    parent: str | None
    offset: Array  # 4x4, from the parent, with every joint at zero
    joints: list[Joint]


def place(bodies: Iterable[Body], root: Array, angles: Mapping[str, Array]) -> dict[str, Array]:
    """Return where each body is in a batch of poses, as n x 4 x 4. Parents must come before their children.

    `root` is n x 6: the thorax's position, then its rotation vector. A joint not in `angles` is at zero.
    """
    placed: dict[str, Array] = {}
    for body in bodies:
        if body.parent is None:
            frame = np.tile(np.eye(4), (len(root), 1, 1))
            frame[:, :3, :3] = Rotation.from_rotvec(root[:, 3:]).as_matrix()
            frame[:, :3, 3] = root[:, :3]
        else:
            frame = placed[body.parent] @ body.offset
        for joint in body.joints:
            if joint.name in angles:
                turn = Rotation.from_rotvec(np.outer(angles[joint.name], joint.axis)).as_matrix()
                frame[:, :3, :3] = frame[:, :3, :3] @ turn
        placed[body.name] = frame
    return placed
