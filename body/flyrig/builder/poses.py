"""Inverse kinematics: whole-body poses that put six claws on six points, within flybody's joint limits."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares

from flyrig import keyboard
from flyrig.builder.flybody import Array, Flybody, place

LEGS = [f"T{pair}_{side}" for pair in (1, 2, 3) for side in ("left", "right")]
LOWER_SEGMENTS = ("tibia", "tarsus", "tarsus2", "tarsus3", "tarsus4")
ROOT_LIMITS = np.array([0.04, 0.04, 0.025, 0.2, 0.2, 0.3])
HOVER = 0.013
CLEARANCE = 0.0035  # from a segment's axis to what is under it

# Residual weights. A claw's place must be met; the rest only choose among the poses that meet it.
CLAW_WEIGHT = 3000.0
CLEARANCE_WEIGHT = 600.0
ROOT_WEIGHTS = np.array([45.0, 60.0, 60.0, 8.0, 8.0, 6.0])
STEEPNESS_WEIGHT = 1.0


@dataclass(frozen=True)
class Aim:
    point: Array  # under the claw's tip, at the height of the claw's lowest vertex
    floor: float  # the rest of the leg stays above this
    slope: float | None = None  # the sine of the angle at which the foot should point down


class Solver:
    """A pose is one vector: the thorax's position and rotation vector, then the angles of `joints`."""

    def __init__(self, fly: Flybody) -> None:
        self.fly = fly
        self.bodies = [body for body in fly.bodies if body.parent is None or body.name.endswith(tuple(LEGS))]
        self.joints = [joint for body in self.bodies for joint in body.joints]
        self.claws = {part.body: np.array(part.mesh.vertices) for part in fly.parts if "claw" in part.body}
        # A little inside the limits, so that rounding cannot cross them.
        self.low = np.concatenate([-ROOT_LIMITS, [joint.low + 1e-3 for joint in self.joints]])
        self.high = np.concatenate([ROOT_LIMITS, [joint.high - 1e-3 for joint in self.joints]])
        stiffness = [1.5 if joint.high < 0.4 else 0.5 for joint in self.joints]  # toes curl reluctantly
        self.weights = np.concatenate([ROOT_WEIGHTS, stiffness])

    def _misses(self, poses: Array, aims: dict[str, Aim]) -> Array:
        angles = {joint.name: poses[:, 6 + index] for index, joint in enumerate(self.joints)}
        placed = place(self.bodies, poses[:, :6], angles)
        columns = []
        for leg, aim in aims.items():
            claw = placed[f"claw_{leg}"]
            tip = claw[:, :3, :3] @ self.fly.claw_tips[f"claw_{leg}"] + claw[:, :3, 3]
            lowest = (claw[:, 2, :3] @ self.claws[f"claw_{leg}"].T).min(axis=1) + claw[:, 2, 3]
            columns += list(CLAW_WEIGHT * (np.column_stack([tip[:, :2], lowest]) - aim.point).T)
            for segment in LOWER_SEGMENTS:
                height = placed[f"{segment}_{leg}"][:, 2, 3]
                columns.append(CLEARANCE_WEIGHT * np.minimum(0, height - aim.floor - CLEARANCE))
            if aim.slope is not None:
                foot = placed[f"tarsus3_{leg}"][:, :3, 3] - tip
                columns.append(STEEPNESS_WEIGHT * 3 * (foot[:, 2] / np.linalg.norm(foot, axis=1) - aim.slope))
        return np.column_stack(columns)

    def solve(self, aims: dict[str, Aim], near: Array) -> Array:
        def residuals(poses: Array) -> Array:
            return np.hstack([self._misses(poses, aims), (poses - near) * self.weights])

        def jacobian(pose: Array) -> Array:
            step = 1e-6
            rows = residuals(np.vstack([pose, pose + step * np.eye(len(pose))]))
            return np.asarray((rows[1:] - rows[0]).T / step)

        def single(pose: Array) -> Array:
            return np.asarray(residuals(pose[None])[0])

        start = np.clip(near, self.low + 1e-6, self.high - 1e-6)
        fit = least_squares(single, start, jacobian, (self.low, self.high), max_nfev=300, ftol=1e-5)
        return np.asarray(fit.x)


def footholds() -> dict[str, Aim]:
    """Stand the middle and hind claws on the desk, and the front ones on the keyboard's palm rest."""
    palm_rest = keyboard.NEAR_EDGE - keyboard.PALM_REST / 2
    spots = {
        "T1": (palm_rest, 0.062, keyboard.CASE_TOP, 0.7),
        "T2": (0.025, 0.15, keyboard.DESK, None),
        "T3": (-0.15, 0.11, keyboard.DESK, None),
    }
    return {
        f"{pair}_{side}": Aim(np.array([x, sign * y, z]), z, slope)
        for pair, (x, y, z, slope) in spots.items()
        for side, sign in (("left", 1), ("right", -1))
    }


def solve_poses(solver: Solver) -> dict[str, Array]:
    """Return `stand`, a `press` and a `hover` for every key, and the poses that grooming passes through."""
    planted = footholds()
    stand = solver.solve(planted, np.zeros(len(solver.low)))
    poses = {"stand": stand}
    for key in keyboard.KEYS:
        near = stand
        for name, height in (("press", -keyboard.KEY_TRAVEL), ("hover", HOVER)):
            aim = Aim(np.array([key.x, key.y, keyboard.KEY_TOP + height]), keyboard.KEY_TOP, 0.8)
            near = poses[f"{name} {key.name}"] = solver.solve(planted | {f"T1_{key.side}": aim}, near)
    grooming = {
        "rub left": ((0.165, -0.004, -0.062), (0.14, 0.004, -0.07)),
        "rub right": ((0.14, -0.004, -0.07), (0.165, 0.004, -0.062)),
        "wipe high": ((0.1, 0.058, 0.008), (0.1, -0.058, 0.008)),
        "wipe low": ((0.124, 0.036, -0.04), (0.124, -0.036, -0.04)),
    }
    for name, (left, right) in grooming.items():
        lifted = {
            "T1_left": Aim(np.array(left), keyboard.KEY_TOP),
            "T1_right": Aim(np.array(right), keyboard.KEY_TOP),
        }
        poses[name] = solver.solve(planted | lifted, stand)
    return poses
