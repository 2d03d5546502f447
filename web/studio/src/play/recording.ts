// The inputs of a take, frame by frame, in the words of docs/scripts.md.
import { inline, type JsonObject } from "../document/json";

export type Triple = [number, number, number];

export interface Settings {
  wind?: Triple;
  lod?: number;
  update_every?: number;
}

export interface Input extends Settings {
  set?: Record<string, number | boolean | number[]>;
  play?: string | { montage: string; slot: string };
  stop?: string;
  teleport?: Triple;
  reset_dynamics?: true;
}

/** A point of the path, which teleports shift. */
export interface Place {
  position: Triple;
  yaw: number;
}

const origin: Place = { position: [0, 0, 0], yaw: 0 };

export class Recording {
  readonly fps: number;
  lastFrame = -1;
  #steps: { frame: number; input: Input }[] = [];
  /** Only where the place changes. */
  #moves: { frame: number; place: Place }[] = [];

  constructor(fps: number) {
    this.fps = fps;
  }

  /** Makes `frame` the last one. True if it has an input or a move. */
  record(frame: number, inputs: Input[], place: Place): boolean {
    if (frame <= this.lastFrame) {
      this.#steps = this.#steps.filter((step) => step.frame < frame);
      this.#moves = this.#moves.filter((move) => move.frame < frame);
    }
    this.lastFrame = frame;
    this.#steps.push(...inputs.map((input) => ({ frame, input })));
    const moved = JSON.stringify(place) !== JSON.stringify(this.#moves.at(-1)?.place);
    if (moved) this.#moves.push({ frame, place });
    return moved || inputs.length > 0;
  }

  placeAt(frame: number): Place {
    return this.#moves.findLast((move) => move.frame <= frame)?.place ?? origin;
  }

  inputsUpTo(frame: number): Input[] {
    return this.#steps.filter((step) => step.frame <= frame).map((step) => step.input);
  }

  settingsAt(frame: number): Settings {
    const latest = <Key extends keyof Settings>(key: Key) =>
      this.#steps.findLast((step) => step.frame <= frame && key in step.input)?.input[key];
    return { wind: latest("wind"), lod: latest("lod"), update_every: latest("update_every") };
  }

  /** A script that is right for the frames from `first` on. */
  script(first = 0): string {
    const at = (frame: number) => frame / this.fps;
    const steps = this.#steps
      .filter(({ frame, input }) => frame >= first || input.teleport)
      .map(({ frame, input }) => ({ at: at(frame), ...input }));
    const moves = this.#moves.slice(
      Math.max(
        0,
        this.#moves.findLastIndex((move) => move.frame <= first),
      ),
    );
    // A path runs straight from point to point, so standing still needs a point where it ends.
    const path = moves.flatMap(({ frame, place }, i) => [
      ...(i > 0 && moves[i - 1].frame < frame - 1 ? [{ at: at(frame - 1) }] : []),
      { at: at(frame), ...place },
    ]);
    const lines = (items: JsonObject[]) => items.map((item) => `\n    ${inline(item)}`).join();
    return `{\n  "steps": [${lines(steps)}\n  ],\n  "path": [${lines(path)}\n  ]\n}\n`;
  }
}
