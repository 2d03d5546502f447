import { Crowd, type Character, type Graph } from "lissom";
import { Box3, MathUtils, Vector3 } from "three";
import { useStudio } from "../store";
import { settingsAfter, type Input, type Settings } from "./recording";
import { applyInputs } from "./script";

const framesTimed = 60;

/** Many characters of one graph on a grid, and the time that their frames take. Nothing of it is recorded. */
export class Throng {
  readonly crowd = Crowd.create();
  readonly graph: Graph;
  /** From one side of the grid to the other, in metres. */
  readonly width: number;
  readonly bytes: number;
  /** Teleports move it. */
  readonly center = new Vector3();
  /** The controls show this one. */
  readonly first: Character;
  /** The parameters that have been set for all. */
  readonly namesSet = new Set<string>();
  settings: Settings = {};
  readonly #montages = new Set<string>();
  #times: number[] = [];

  /** Each gets numbers of its own from `ranges`, and a head start, so that they do not move as one. */
  constructor(like: Character, count: number, ranges: Map<string, [number, number]>) {
    const { min, max } = like.bounds();
    const size = new Box3(new Vector3().copy(min), new Vector3().copy(max)).getSize(new Vector3());
    // A file's cameras may be bones too, far from the body.
    const widest = useStudio.getState().size / 0.7;
    const spacing = 1.1 * Math.min(Math.max(size.x, size.z, 0.7 * size.y) || widest, widest);
    const columns = Math.ceil(Math.sqrt(count));
    const along = (cell: number) => (cell - (columns - 1) / 2 + MathUtils.randFloatSpread(0.4)) * spacing;
    [this.graph, this.width, this.bytes] = [like.graph, columns * spacing, 0];
    for (let seed = 0; seed < count; ++seed) {
      const character = this.crowd.spawn(like.graph, { seed });
      character.teleport({
        position: { x: along(seed % columns), y: 0, z: along(Math.floor(seed / columns)) },
      });
      for (const [name, range] of ranges) character.set(name, MathUtils.randFloat(...range));
      for (const dt of [0, 0.5, Math.random()]) character.tick(dt);
      this.bytes += character.sizeInMemory();
    }
    [this.first] = this.crowd.characters;
  }

  /** The median of the latest frames, without drawing. */
  get milliseconds(): number {
    return this.#times.toSorted((a, b) => a - b).at(this.#times.length / 2) ?? 0;
  }

  /** Those that play now. */
  get montages(): string[] {
    return [...this.#montages].filter((name) => this.first.montage(name).playing);
  }

  async give(inputs: Input[]): Promise<void> {
    await applyInputs(inputs, this.graph, this.crowd.characters);
    this.settings = settingsAfter(this.settings, inputs);
    for (const { set = {}, play, teleport } of inputs) {
      for (const name of Object.keys(set)) this.namesSet.add(name);
      if (play) this.#montages.add(typeof play === "string" ? play : play.montage);
      if (teleport) this.center.add(new Vector3(...teleport));
    }
    this.#times = [];
  }

  tick(dt: number): void {
    const start = performance.now();
    this.crowd.tick(dt);
    this.#times = [...this.#times.slice(1 - framesTimed), performance.now() - start];
  }
}
