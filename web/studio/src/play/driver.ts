import { Vector3 } from "three";
import { useStudio } from "../store";
import { isDriven, rounded, type Intent, type Pair } from "./recording";

export const walkSpeed = 1.4;
export const runSpeed = 4;

const toPair = ({ x, z }: Vector3, decimals: number): Pair => [rounded(x, decimals), rounded(z, decimals)];

/** What is being asked of the character now. Its vectors are in the world, and zero at rest. */
export class Driver {
  /** The velocities that the keys and the gamepad's left stick ask for. */
  readonly keys = new Vector3();
  readonly stick = new Vector3();
  /** The right stick. */
  readonly facing = new Vector3();
  /** Where the pointer holds it. */
  heldAt: Vector3 | undefined;

  get isActive(): boolean {
    return isDriven(this.intent);
  }

  get intent(): Intent {
    return {
      move: toPair(this.keys.lengthSq() > 0 ? this.keys : this.stick, 3),
      face: this.facing.lengthSq() > 0 ? toPair(this.facing, 2) : undefined,
      held: this.heldAt && toPair(this.heldAt, 4),
      travels: useStudio.getState().travels,
    };
  }
}
