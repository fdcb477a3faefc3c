// Inverse kinematics for one leg, by damped least squares within flybody's joint limits.
import { MathUtils, Matrix3, type Mesh, type Object3D, Quaternion, Vector3 } from "three";
import type { Rig } from "../typing/rig";

const ROUNDS = 14;
const DAMPING = 0.0002;
const LONGEST_STEP = 0.03;

interface Link {
  joint: Rig["joints"][number];
  /** From the link before. Only a body's first joint has one. */
  offset?: { position: Vector3; turn: Quaternion };
  ease: number;
}

export class Leg {
  /** Where the claw's tip is, from the thorax, with every joint at zero. */
  readonly home: Vector3;
  private readonly links: Link[];
  private readonly tip: Vector3;

  /** `thorax` must not have been posed yet. */
  constructor(
    thorax: Object3D,
    rig: Rig,
    readonly pair: number,
    readonly side: "left" | "right",
  ) {
    const name = `T${pair}_${side}`;
    const joints = rig.joints.filter((joint) => joint.name.endsWith(name));
    this.links = joints.map((joint, index) => {
      const { position, quaternion } = thorax.getObjectByName(joint.body) as Object3D;
      const first = joints[index - 1]?.body !== joint.body;
      return {
        joint,
        offset: first ? { position: position.clone(), turn: quaternion.clone() } : undefined,
        ease: joint.name.startsWith("tarsus") ? 0.5 : 1,
      };
    });
    const box = (thorax.getObjectByName(`tarsal_claw_${name}_mesh`) as Mesh).geometry.boundingBox;
    this.tip = new Vector3(0, (box?.max.y ?? 0) + (box?.min.y ?? 0), 0);
    this.home = this.place(this.links.map(() => 0)).tip;
  }

  /** The angles that bring the tip nearest to `target`. They depend on no earlier frame, so a replay can be scrubbed. */
  reach(target: Vector3): Record<string, number> {
    let angles = this.links.map(() => 0);
    for (let round = 0; round < ROUNDS; round++) {
      const { tip, hinges } = this.place(angles);
      const miss = target.clone().sub(tip).clampLength(0, LONGEST_STEP);
      const pulls = hinges.map(({ at, axis }, index) => {
        const { joint, ease } = this.links[index] as Link;
        const pull = axis.cross(tip.clone().sub(at));
        // A joint stiffens towards the limit it is being pushed to, and leaves the work to the others.
        const room = Math.abs(joint.range[pull.dot(miss) > 0 ? 1 : 0] - (angles[index] ?? 0));
        return { pull, give: ease * Math.min(1, room / 0.2) };
      });
      // More damping for a target out of reach, or the leg would flail at it.
      const system = new Matrix3().multiplyScalar(DAMPING + 4 * tip.distanceToSquared(target));
      for (const { pull, give } of pulls) {
        system.elements.forEach((value, at) => {
          system.elements[at] =
            value + give * pull.getComponent(at % 3) * pull.getComponent(Math.floor(at / 3));
        });
      }
      const force = miss.applyMatrix3(system.invert());
      angles = pulls.map(({ pull, give }, index) =>
        MathUtils.clamp(
          (angles[index] ?? 0) + give * pull.dot(force),
          ...(this.links[index] as Link).joint.range,
        ),
      );
    }
    return Object.fromEntries(this.links.map(({ joint }, index) => [joint.name, angles[index] ?? 0]));
  }

  private place(angles: number[]) {
    const [at, turn] = [new Vector3(), new Quaternion()];
    const hinges = this.links.map(({ joint, offset }, index) => {
      if (offset) {
        at.add(offset.position.clone().applyQuaternion(turn));
        turn.multiply(offset.turn);
      }
      const axis = new Vector3(...joint.axis);
      turn.multiply(new Quaternion().setFromAxisAngle(axis, angles[index] ?? 0));
      return { at: at.clone(), axis: axis.applyQuaternion(turn) };
    });
    return { tip: this.tip.clone().applyQuaternion(turn).add(at), hinges };
  }
}
