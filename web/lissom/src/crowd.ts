import { Character, checkedOptions, frameFlags } from "./character.js";
import { u32 } from "./engine/codec.js";
import type { Engine } from "./engine/engine.js";
import { Handle, idIn } from "./engine/handle.js";
import { onlyKeys } from "./engine/keys.js";
import { startedEngine } from "./engine/start.js";
import type { Graph } from "./graph.js";
import type { Budget, CharacterOptions, FrameOptions } from "./options.js";
import { putWorld, type World } from "./world.js";

const checkedBudget = onlyKeys<Budget>("milliseconds", "slowest", "interpolateUpTo");

/** Ticks many characters together, of any graphs. Results do not depend on who else is in the crowd. */
export class Crowd extends Handle {
  readonly #members = new Set<Character>();

  /** Once something has loaded, or after `start`. */
  static create(): Crowd {
    return new Crowd(startedEngine());
  }

  private constructor(engine: Engine) {
    super(engine, engine.c.crowdCreate({}), engine.c.crowdDestroy);
  }

  /** In the order that they were spawned. */
  get characters(): ReadonlySet<Character> {
    return this.#members;
  }

  /** Between frames. The character is in the crowd until it is disposed of. */
  spawn(graph: Graph, options: CharacterOptions = {}): Character {
    const { engine } = this;
    const id = engine.scope((heap) => {
      const out = heap.temporary(u32.size);
      engine.c.crowdSpawn(this.id, idIn(engine, graph), checkedOptions(options), out, 1);
      return u32.read(heap, out);
    });
    return new Character(graph, id, this.#members);
  }

  /** A whole frame, and the quickest way to have one. `dt` is from 0 to 3,600 seconds. */
  tick(dt: number, frame?: FrameOptions): void {
    this.engine.c.crowdTick(this.id, dt, frameFlags(frame));
  }

  /** Opens a frame: advances montages, calls the update callbacks and freezes the inputs. */
  begin(dt: number, frame?: FrameOptions): void {
    this.engine.c.crowdBegin(this.id, dt, frameFlags(frame));
  }

  /** Optional: runs every update early, so that root motion can be read before poses are computed. */
  update(): void {
    this.engine.c.crowdUpdate(this.id);
  }

  /** Optional: evaluates each character as far as its graph's barrier, for Character.barrierPose. */
  evaluateToBarrier(): void {
    this.engine.c.crowdEvaluateToBarrier(this.id);
  }

  /** Any updates still to do, then the poses. */
  evaluate(): void {
    this.engine.c.crowdEvaluate(this.id);
  }

  /** Swaps the new poses in and delivers events. */
  finish(): void {
    this.engine.c.crowdFinish(this.id);
  }

  /** Between frames. While there is one, it sets the update rates of all but exempt characters. */
  setBudget(budget: Budget): void {
    this.engine.c.crowdSetBudget(this.id, checkedBudget(budget));
  }

  /** Between frames. Replaces the colliders that all its characters meet; there can be 4,096. */
  setWorld(world: World): void {
    this.engine.scope((heap) => {
      this.engine.c.crowdSetWorld(this.id, ...putWorld(heap, world));
    });
  }

  /** Between frames. Disposes of its characters too. */
  override dispose(): void {
    super.dispose();
    for (const character of this.#members) character.dispose();
  }
}
