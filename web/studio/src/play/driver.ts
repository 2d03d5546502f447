import type { Character, Graph } from "lissom";
import { MathUtils, Vector3 } from "three";
import { useStudio } from "../store";
import type { Input, Place, Triple } from "./recording";

const walkSpeed = 1.4;
const runSpeed = 4;
const turnDegreesASecond = 720;
const up = new Vector3(0, 1, 0);

const rounded = (value: number) => Number(value.toFixed(4));

export const hasSpeedParameter = ({ parameters }: Graph): boolean =>
  parameters.some(({ name, type }) => name === "speed" && type === "number");

/** Moves the character as a game would: by the keys, by the pointer, and by its own root motion. */
export class Driver {
  /** Along the ground, in the world; zero while no key is held. */
  readonly heading = new Vector3();
  running = false;
  /** The yaw at which the model faces +Z. */
  frontYaw = 0;
  /** Where the pointer holds it. */
  heldAt: Vector3 | undefined;
  #speed = 0;

  get isActive(): boolean {
    return this.heldAt !== undefined || this.heading.lengthSq() > 0 || this.#speed > 0;
  }

  /** The keys set the number called "speed", if the graph has one, and the character travels at that. */
  next(character: Character, from: Place, dt: number): { place: Place; inputs: Input[] } {
    const speed = this.heading.lengthSq() === 0 ? 0 : this.running ? runSpeed : walkSpeed;
    const hasSpeed = hasSpeedParameter(character.graph);
    const inputs = speed !== this.#speed && hasSpeed ? [{ set: { speed } }] : [];
    this.#speed = speed;

    const motion = character.rootMotion();
    const step = new Vector3().copy(motion.translation).applyAxisAngle(up, MathUtils.degToRad(from.yaw));
    let yaw = from.yaw + MathUtils.radToDeg(motion.yaw);
    if (speed > 0) {
      const wanted = MathUtils.radToDeg(Math.atan2(this.heading.x, this.heading.z)) + this.frontYaw;
      const turn = MathUtils.euclideanModulo(wanted - yaw + 180, 360) - 180;
      yaw += MathUtils.clamp(turn, -turnDegreesASecond * dt, turnDegreesASecond * dt);
    }
    const pace =
      speed > 0 || !hasSpeed || !useStudio.getState().travels ? speed : Number(character.get("speed"));
    if (step.lengthSq() === 0)
      step.set(0, 0, pace * dt).applyAxisAngle(up, MathUtils.degToRad(yaw - this.frontYaw));
    // Pointer events come unevenly, and the hair would feel each as a jolt.
    if (this.heldAt)
      step
        .copy(this.heldAt)
        .sub(character.transform().position)
        .multiplyScalar(1 - Math.exp(-25 * dt));
    const position = step
      .add(new Vector3(...from.position))
      .toArray()
      .map(rounded) as Triple;
    return { place: { position, yaw: rounded(yaw) }, inputs };
  }
}
