// What a person did in a take, frame by frame. Inputs are in the words of docs/scripts.md.
export type Triple = [x: number, y: number, z: number];
/** Along the ground, in the world. */
export type Pair = [x: number, z: number];
export type Value = number | boolean | number[] | number[][];

export interface Colliders {
  planes?: { point: Triple; normal: Triple }[];
  spheres?: { center: Triple; radius: number }[];
  boxes?: { center: Triple; size: Triple }[];
}

export interface Settings {
  wind?: Triple;
  lod?: number;
  update_every?: number;
  world?: Colliders;
}

export interface Input extends Settings {
  set?: Record<string, Value>;
  play?: string | { montage: string; slot: string };
  stop?: string;
  teleport?: Triple;
  reset_dynamics?: true;
  update_offset?: number;
  root_motion?: "montages";
}

/** What the keys, the gamepad and the pointer ask for. */
export interface Intent {
  /** In metres a second. */
  move: Pair;
  face?: Pair;
  /** Where the pointer holds the character. */
  held?: Pair;
  /** Without it the character moves on the spot. */
  travels: boolean;
}

export interface Place {
  position: Triple;
  yaw: number;
}

/** A script cannot tell -0 from 0, and a hash can. */
export const rounded = (value: number, decimals = 4): number => Number(value.toFixed(decimals)) + 0;

export const isSame = (a: unknown, b: unknown): boolean => a === b || JSON.stringify(a) === JSON.stringify(b);

export const isDriven = ({ move, face, held }: Intent): boolean =>
  move[0] !== 0 || move[1] !== 0 || face !== undefined || held !== undefined;

export function settingsAfter(before: Settings, inputs: Input[]): Settings {
  return inputs.reduce<Settings>(
    (settings, input) => ({
      wind: input.wind ?? settings.wind,
      lod: input.lod ?? settings.lod,
      update_every: input.update_every ?? settings.update_every,
      world: input.world ?? settings.world,
    }),
    before,
  );
}

export interface Frame {
  inputs: Input[];
  intent: Intent;
}

/** It holds nothing that depends on the graph, such as the path, so an edited graph can play it afresh. */
export class Recording {
  readonly fps: number;
  readonly start: Place;
  readonly frames: Frame[];

  constructor(fps: number, start: Place, frames: Frame[] = []) {
    [this.fps, this.start, this.frames] = [fps, start, frames];
  }

  get lastFrame(): number {
    return this.frames.length - 1;
  }

  get seconds(): number {
    return this.lastFrame / this.fps;
  }

  /** Replaying it takes long enough to be worth a progress bar. */
  get isLong(): boolean {
    return this.lastFrame > 1800;
  }

  copy(): Recording {
    return new Recording(this.fps, this.start, [...this.frames]);
  }

  /** Makes `frame` the last one. */
  record(frame: number, inputs: Input[], intent: Intent): void {
    this.frames.length = frame;
    const before = this.frames.at(-1)?.intent;
    this.frames.push({
      // Without an offset the runtime takes the next free one, which differs each time that the frame is played.
      inputs: inputs.map((input) => (input.update_every ? { ...input, update_offset: 0 } : input)),
      intent: before && isSame(before, intent) ? before : intent,
    });
  }

  /** The parameters that were set by hand. */
  namesSetUpTo(frame: number): Set<string> {
    const inputs = this.frames.slice(0, frame + 1).flatMap((one) => one.inputs);
    return new Set(inputs.flatMap(({ set = {} }) => Object.keys(set)));
  }
}
