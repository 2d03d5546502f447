import { Character, type Graph } from "lissom";
import type { Bindings } from "./bindings";
import { Controller, worldPosition, type Capsule } from "./controller";
import { Lanes } from "./lanes";
import {
  settingsAfter,
  type Input,
  type Intent,
  type Recording,
  type Settings,
  type Triple,
} from "./recording";
import { applyInputs, scriptText } from "./script";
import { scaleOf } from "./terrain";
import { fromValue, parameterOf } from "./values";

const framesPerSnapshot = 30;
const sliceMilliseconds = 8;

/** What the controller made of a frame of the recording. */
interface Played {
  capsule: Capsule;
  settings: Settings;
  /** Its own input, which comes after the person's. */
  own?: Pick<Input, "set" | "root_motion">;
}

/**
 * A character and its recording, on the clock of `lissom run`. All that the character is given goes into the
 * script, so that gives the bits that the stage showed.
 */
export class Take {
  readonly character: Character;
  readonly recording: Recording;
  readonly lanes: Lanes;
  /** Of the stairs, and of all else that goes by the character's size. */
  readonly scale: number;
  /** The frame that the character shows. */
  frame = -1;
  #lastHash = "";
  /** Number n is the state before frame n * framesPerSnapshot. */
  readonly #snapshots: Uint8Array[] = [];
  readonly #played: Played[] = [];
  readonly #controller: Controller;
  readonly #montages = new Set<string>();

  /**
   * Plays all that has been recorded, and calls `pause` every few milliseconds. Throws if the recording names
   * something which the graph lacks, or if `pause` does.
   */
  static async create(
    graph: Graph,
    bindings: Bindings,
    recording: Recording,
    pause?: (fraction: number) => Promise<void>,
  ): Promise<Take> {
    const take = new Take(Character.create(graph, { trace: true }), bindings, recording);
    try {
      for (let since = performance.now(); take.frame < recording.lastFrame;) {
        await take.#playNew();
        if (performance.now() - since < sliceMilliseconds) continue;
        await pause?.(take.frame / recording.frames.length);
        since = performance.now();
      }
      return take;
    } catch (failure) {
      take.dispose();
      throw failure;
    }
  }

  private constructor(character: Character, bindings: Bindings, recording: Recording) {
    this.character = character;
    this.recording = recording;
    this.lanes = new Lanes(character, recording.fps);
    this.scale = scaleOf(character);
    this.#controller = new Controller(character, bindings, this.scale);
  }

  get bindings(): Bindings {
    return this.#controller.bindings;
  }

  get settings(): Settings {
    return this.#played[this.frame].settings;
  }

  get capsule(): Capsule {
    return this.#played[this.frame].capsule;
  }

  /** Those that play now. */
  get montages(): string[] {
    return [...this.#montages].filter((name) => this.character.montage(name).playing);
  }

  /** Plays and records the next frame, in place of any that were recorded from there on. */
  async extend(inputs: Input[], intent: Intent): Promise<void> {
    const next = this.frame + 1;
    // The stand-in that checks a script refuses a bad input before anything has been recorded.
    if (inputs.length > 0) await applyInputs(inputs, this.character.graph, []);
    if (next <= this.recording.lastFrame) this.lanes.forgetFrom(next);
    this.recording.record(next, inputs, intent);
    this.#played.length = next;
    await this.#playNew();
  }

  /** Goes to a recorded frame, from the nearest snapshot before it. */
  async seek(wanted: number): Promise<void> {
    const frame = Math.max(0, Math.min(wanted, this.recording.lastFrame));
    const snapshot = Math.floor(frame / framesPerSnapshot);
    const before = snapshot * framesPerSnapshot - 1;
    if (frame < this.frame || before > this.frame) {
      this.character.restore(this.#snapshots[snapshot]);
      this.frame = before;
    }
    while (this.frame < frame) {
      await this.#giveInputs();
      this.#tick();
    }
  }

  /** The recording, with how to replay it. `flags` are those that the graph was loaded with. */
  scriptFile(flags: string[]): string {
    const { fps, lastFrame, seconds, frames } = this.recording;
    const command = ["lissom run GRAPH --script THIS_FILE", ...flags, `--fps ${fps} --seconds ${seconds}`];
    const all = this.#played.map(({ capsule, own }, frame) => ({
      inputs: [...frames[frame].inputs, ...(own ? [own] : [])],
      place: capsule.place,
    }));
    return `// ${command.join(" ")}\n// ends on frame ${lastFrame}, with the hash ${this.#lastHash}.\n${scriptText(all, fps)}`;
  }

  dispose(): void {
    this.character.dispose();
  }

  #stepBefore(frame: number) {
    const { fps } = this.recording;
    return frame === 0 ? 0 : frame / fps - (frame - 1) / fps;
  }

  async #giveInputs() {
    const { inputs } = this.recording.frames[this.frame + 1];
    if (inputs.length > 0) await applyInputs(inputs, this.character.graph, [this.character]);
  }

  /** Sets what a script would, without parsing one for every frame. */
  #tick() {
    const { character } = this;
    const { capsule, own = {} } = this.#played[++this.frame];
    if (own.root_motion) character.setRootMotionMode(own.root_motion);
    for (const [name, value] of Object.entries(own.set ?? {}))
      character.set(name, fromValue(parameterOf(character.graph, name)?.type, value));
    const half = capsule.place.yaw * (Math.PI / 360);
    character.setTransform({
      position: worldPosition(capsule),
      rotation: { x: 0, y: Math.sin(half), z: 0, w: Math.cos(half) },
      scale: { x: 1, y: 1, z: 1 },
    });
    character.tick(this.#stepBefore(this.frame));
  }

  async #playNew() {
    const next = this.frame + 1;
    if (next % framesPerSnapshot === 0) this.#snapshots[next / framesPerSnapshot] = this.character.save();
    const { inputs, intent } = this.recording.frames[next];
    const before = this.#played.at(-1) ?? {
      capsule: this.#controller.atRest(this.recording.start),
      settings: {},
    };
    const settings = settingsAfter(before.settings, inputs);
    let jump: Triple = [0, 0, 0];
    for (const { play, teleport } of inputs) {
      if (play) this.#montages.add(typeof play === "string" ? play : play.montage);
      if (teleport) jump = jump.map((part, i) => part + teleport[i]) as Triple;
    }
    await this.#giveInputs();
    const situation = {
      intent,
      world: settings.world,
      jump,
      montages: this.montages,
      dt: this.#stepBefore(next),
    };
    const { capsule, set } = this.#controller.next(before.capsule, situation);
    let own: Played["own"] = Object.keys(set).length > 0 ? { set } : undefined;
    // Clips that are timed by the capsule's travel must not add to it.
    if (next === 0 && this.bindings.matchesDistance) own = { root_motion: "montages", ...own };
    this.#played.push({ capsule, settings, own });
    this.#tick();
    this.lanes.note(next, this.montages);
    if (next === this.recording.lastFrame) this.#lastHash = this.character.hash();
  }
}
