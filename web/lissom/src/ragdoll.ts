// Ragdolls on the game's own physics engine. See docs/ragdolls.md.
import type { Character } from "./character.js";
import type { Codec } from "./engine/codec.js";
import { idIn } from "./engine/handle.js";
import type { Heap } from "./engine/heap.js";
import { onlyKeys } from "./engine/keys.js";
import * as c from "./generated/c.js";

export type {
  BodyPair,
  BodyTransform,
  RagdollBody,
  RagdollMode,
  RagdollPosture,
  RagdollTarget,
} from "./generated/c.js";

export interface RagdollDrive {
  mode: c.RagdollMode;
  /** The bodies of this bone and of all below it; by default, all bodies. */
  bone?: string;
  /** The seconds over which their weights change; 0.1 by default. */
  blend?: number;
  /** How much of the simulation shows in the pose, from 0 to 1; 1 by default. */
  weight?: number;
  /** Of the springs of a powered body, in hertz; 20 by default. */
  frequency?: number;
  /** Of those springs. The default of 1 is critical damping. */
  dampingRatio?: number;
  /** Times each joint's `maxTorque`; 1 by default. */
  strength?: number;
  /** The most that a powered body may be accelerated towards its place in the world; 200 m/s² by default. */
  pin?: number;
}

export interface GetUpOptions {
  /** The world height to stand on, along the up axis; by default, that of the ragdoll's lowest point. */
  ground?: number;
  /** The seconds over which the bodies become kinematic; 0.5 by default. */
  blend?: number;
  /** Times the montage's own; 1 by default. */
  rate?: number;
  /** Seconds into the montage; 0 by default. */
  start?: number;
  /** Starts there instead. */
  section?: string;
  /** Seconds; by default the montage's own. */
  blendOut?: number;
  /** For a clip; may be left out if the graph has just one slot. */
  slot?: string;
}

const checkedDrive = onlyKeys<RagdollDrive>(
  "mode",
  "bone",
  "blend",
  "weight",
  "frequency",
  "dampingRatio",
  "strength",
  "pin",
);
const checkedGetUp = onlyKeys<GetUpOptions>(
  "ground",
  "blend",
  "rate",
  "start",
  "section",
  "blendOut",
  "slot",
);
const none = 0xffffffff;

const readAll = <Item>(
  heap: Heap,
  codec: Pick<Codec<Item>, "size" | "read">,
  address: number,
  length: number,
) => Array.from({ length }, (_, index) => codec.read(heap, address + index * codec.size));

/** A character's side of its ragdoll. It holds no state, so make another after a reload. */
export class Ragdoll {
  readonly character: Character;
  /** What to create in the physics engine. Each is a capsule along its own up axis; the first has no parent or joint. */
  readonly bodies: readonly c.RagdollBody[];
  /** The bodies of each pair must not collide. */
  readonly ignoredPairs: readonly c.BodyPair[];

  /** Throws if the character's graph has no `ragdoll` node. */
  constructor(character: Character) {
    const { engine } = character;
    const [bodies, bodyCount, pairs, pairCount] = engine.c.graphRagdoll(idIn(engine, character.graph));
    this.character = character;
    this.bodies = engine.scope((heap) => readAll(heap, c.ragdollBody, bodies, bodyCount));
    this.ignoredPairs = engine.scope((heap) => readAll(heap, c.bodyPair, pairs, pairCount));
  }

  /** A body that is made kinematic is simulated on until its weight is 0. */
  drive(settings: RagdollDrive): void {
    const {
      mode,
      bone,
      blend = 0.1,
      weight = 1,
      frequency = 20,
      dampingRatio = 1,
      strength = 1,
      pin = 200,
    } = checkedDrive(settings);
    const { engine, id, graph } = this.character;
    const first = bone === undefined ? none : graph.skeleton.find(bone);
    engine.c.characterDriveRagdoll(
      id,
      first,
      { mode, weight, frequency, dampingRatio, strength, pin },
      blend,
    );
  }

  /** One for each body: this frame's after Crowd.evaluateToBarrier, and otherwise those of the last pose. */
  targets(): c.RagdollTarget[] {
    const { engine, id } = this.character;
    return engine.scope((heap) => {
      const address = heap.temporary(this.bodies.length * c.ragdollTarget.size);
      engine.c.characterRagdollTargets(id, address, this.bodies.length);
      return readAll(heap, c.ragdollTarget, address, this.bodies.length);
    });
  }

  /** Takes the world transforms of all the bodies after the engine's step. */
  setPose(bodies: readonly c.BodyTransform[]): void {
    const { engine, id } = this.character;
    engine.scope((heap) => {
      engine.c.characterSetRagdollPose(id, heap.putArray(c.bodyTransform, bodies), bodies.length);
    });
  }

  /** A root under the pelvis, and `faceUp` from -1 to 1; between frames, while a body is simulated. */
  posture(): c.RagdollPosture {
    return this.character.engine.c.characterRagdollPosture(this.character.id);
  }

  /** Plays a montage or a clip, with the character placed so that its first frame lies where the ragdoll does. */
  getUp(montage: string, settings: GetUpOptions = {}): void {
    const {
      ground = this.#lowestHeight(),
      blend = 0.5,
      rate = 1,
      blendOut = -1,
      ...rest
    } = checkedGetUp(settings);
    this.character.engine.c.characterGetUp(this.character.id, montage, ground, blend, {
      rate,
      blendOut,
      ...rest,
    });
  }

  #lowestHeight() {
    const [sign, axis] = this.character.engine.convention.up.split("_") as [string, keyof c.WorldPoint];
    return (sign === "minus" ? -1 : 1) * this.posture().root.position[axis];
  }
}
