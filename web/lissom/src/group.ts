import type { Character } from "./character.js";
import { u32 } from "./engine/codec.js";
import type { Engine } from "./engine/engine.js";
import { idIn } from "./engine/handle.js";
import { onlyKeys } from "./engine/keys.js";
import { LissomError } from "./error.js";
import { vec3, worldTransform } from "./generated/c.js";

/** Numbers in a row, one character's after another's. What is left out stays as it is. */
export interface GroupTransforms {
  /** x, y, z, in the world. */
  positions?: ArrayLike<number>;
  /** x, y, z, w. */
  rotations?: ArrayLike<number>;
  /** x, y, z. */
  scales?: ArrayLike<number>;
}

const checkedTransforms = onlyKeys<GroupTransforms>("positions", "rotations", "scales");

/** Where a lissom_world_transform's rotation and scale start, in floats; its position is three doubles. */
const [rotationAt, scaleAt] = [6, 10];

/** Copies rows of `width` numbers to every `stride`th place of `out`. */
function spread(
  rows: ArrayLike<number>,
  width: number,
  out: Float32Array | Float64Array,
  first: number,
  stride: number,
) {
  for (let from = 0, to = first; from < rows.length; from += width, to += stride)
    for (let i = 0; i < width; ++i) out[to + i] = rows[from + i];
}

/**
 * A fixed list of characters, whose inputs are set in one call each. A call that fails names the character's
 * index, and those before it were set.
 */
export class CharacterGroup {
  readonly characters: readonly Character[];
  readonly #ids: Uint8Array;

  constructor(characters: Iterable<Character>) {
    this.characters = [...characters];
    const ids = Uint32Array.from(this.characters, (one) => idIn(this.characters[0].engine, one));
    this.#ids = new Uint8Array(ids.buffer);
  }

  /** A number for each character; a flag or a trigger takes 0 or 1. A vector takes three. */
  set(parameter: string, values: ArrayLike<number>): void {
    this.#call(({ c, heap }, ids, count) => {
      const id = this.#find(parameter);
      const isVector = this.characters[0].graph.parameters[id].type === "vector";
      this.#expect(values, isVector ? 3 : 1, "values");
      const address = heap.temporary(vec3.size * count);
      heap.floats(address, values.length).set(values);
      (isVector ? c.charactersSetVector : c.charactersSet)(ids, count, id, address);
    });
  }

  setTransform(transforms: GroupTransforms): void {
    const { positions, rotations, scales } = checkedTransforms(transforms);
    if (positions) this.#expect(positions, 3, "positions");
    if (rotations) this.#expect(rotations, 4, "rotations");
    if (scales) this.#expect(scales, 3, "scales");
    this.#call(({ c, heap }, ids, count) => {
      const address = heap.temporary(worldTransform.size * count);
      c.charactersTransform(ids, count, address);
      const stride = worldTransform.size / 4;
      const floats = heap.floats(address, stride * count);
      const doubles = new Float64Array(floats.buffer, address, floats.length / 2);
      if (positions) spread(positions, 3, doubles, 0, stride / 2);
      if (rotations) spread(rotations, 4, floats, rotationAt, stride);
      if (scales) spread(scales, 3, floats, scaleAt, stride);
      c.charactersSetTransform(ids, count, address);
    });
  }

  setLod(lods: ArrayLike<number>): void {
    this.#expect(lods, 1, "lods");
    this.#call(({ c, heap }, ids, count) => {
      c.charactersSetLod(ids, count, heap.putArray(u32, lods));
    });
  }

  /** A boolean, or 0 or 1, for each character. */
  setVisible(visible: ArrayLike<boolean | number>): void {
    this.#expect(visible, 1, "visible");
    this.#call(({ c, heap }, ids, count) => {
      const address = heap.temporary(count);
      for (let i = 0; i < count; ++i) heap.bytes[address + i] = visible[i] ? 1 : 0;
      c.charactersSetVisible(ids, count, address);
    });
  }

  #expect(values: ArrayLike<unknown>, each: number, name: string) {
    const count = this.characters.length;
    if (values.length === each * count) return;
    const message = `${name} has ${values.length} items, but ${count} characters need ${each * count}`;
    throw new LissomError("bad_argument", message);
  }

  /** One index serves the whole call, so it must mean the same to every character. */
  #find(parameter: string): number {
    let { graph } = this.characters[0];
    const id = graph.findParameter(parameter);
    for (const character of this.characters) {
      if (character.graph === graph) continue;
      graph = character.graph;
      if (graph.findParameter(parameter) === id) continue;
      const message = `the group's graphs number "${parameter}" differently; make a group for each graph`;
      throw new LissomError("bad_argument", message);
    }
    return id;
  }

  #call(work: (engine: Engine, ids: number, count: number) => void) {
    const engine = this.characters.at(0)?.engine;
    engine?.scope((heap) => {
      work(engine, heap.putBytes(this.#ids), this.characters.length);
    });
  }
}
