import type { Character } from "../character.js";
import { u32 } from "../engine/codec.js";
import type { Engine } from "../engine/engine.js";
import { Handle, idIn } from "../engine/handle.js";
import { webJoint, type WebJoint } from "../generated/c.js";
import { floatsPerMatrix } from "../math.js";

/** A row of the bone texture holds this many, whoever they belong to. WebGL 2 promises 2,048 texels. */
export const matricesPerRow = 512;

const matrixSize = 4 * floatsPerMatrix;

/** The matrices that a crowd is drawn with. They stay in the module's memory, and go to the GPU from there. */
export class Palettes extends Handle {
  readonly rows: number;
  readonly #jointCount: number;
  readonly #joints: number;

  constructor(engine: Engine, joints: readonly WebJoint[], capacity: number) {
    const { heap } = engine;
    const rows = Math.max(1, Math.ceil((joints.length * capacity) / matricesPerRow));
    const textureSize = rows * matricesPerRow * matrixSize;
    super(engine, heap.allocate(textureSize + joints.length * webJoint.size), heap.free.bind(heap));
    this.rows = rows;
    this.#jointCount = joints.length;
    this.#joints = this.id + textureSize;
    joints.forEach((joint, index) => {
      webJoint.write(heap, this.#joints + index * webJoint.size, joint);
    });
  }

  /** A view, which is emptied when the module's memory grows. */
  matrices(): Float32Array {
    return this.engine.heap.floats(this.id, this.rows * matricesPerRow * floatsPerMatrix);
  }

  /** Writes the matrices, and each character's transform as 16 of `placements`. */
  write(characters: readonly Character[], placements: Float32Array) {
    const { engine } = this;
    const count = characters.length;
    engine.scope((heap) => {
      const [ids, out] = [heap.temporary(u32.size * count), heap.temporary(64 * count)];
      for (let i = 0; i < count; ++i) u32.write(heap, ids + u32.size * i, idIn(engine, characters[i]));
      engine.c.webWritePalettes(ids, count, this.#joints, this.#jointCount, this.id, out);
      placements.set(heap.floats(out, 16 * count));
    });
  }
}
