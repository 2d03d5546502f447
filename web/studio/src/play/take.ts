import { Character, type Graph } from "lissom";
import { Script } from "lissom/authoring";
import { Lanes } from "./lanes";
import type { Input, Place, Recording } from "./recording";

const framesPerSnapshot = 30;

export const parseScript = (text: string, graph: Graph): Promise<Script> =>
  Script.parse(text, "recording", graph, { read: () => undefined });

/**
 * A character and its recording. Even live inputs reach the character as a script, on the clock of
 * `lissom run`, so that a saved recording cannot give other bits than the stage showed.
 */
export class Take {
  readonly character: Character;
  readonly recording: Recording;
  readonly lanes: Lanes;
  /** The frame that the character shows. */
  frame = -1;
  #lastHash = "";
  /** Number n is the state before frame n * framesPerSnapshot. */
  readonly #snapshots: Uint8Array[] = [];
  readonly #montages = new Set<string>();
  #script: { parsed: Script; first: number } | undefined;

  /** Plays all that has been recorded. Throws if that names something which the graph lacks. */
  static async create(graph: Graph, recording: Recording): Promise<Take> {
    const take = new Take(Character.create(graph, { trace: true }), recording);
    try {
      take.#noteMontages(recording.inputsUpTo(recording.lastFrame));
      const script = await take.#parse(0);
      while (take.frame < recording.lastFrame) take.#playNew(script);
      return take;
    } catch (failure) {
      take.dispose();
      throw failure;
    }
  }

  private constructor(character: Character, recording: Recording) {
    this.character = character;
    this.recording = recording;
    this.lanes = new Lanes(character);
  }

  /** Plays and records the next frame, in place of any that were recorded from there on. */
  async extend(inputs: Input[], place: Place): Promise<void> {
    const next = this.frame + 1;
    const rewrites = next <= this.recording.lastFrame;
    if (rewrites) this.lanes.forgetFrom(next);
    const isNews = this.recording.record(next, inputs, place) || rewrites;
    this.#noteMontages(inputs);
    this.#playNew(!isNews && this.#script ? this.#script.parsed : await this.#parse(next));
  }

  /** Goes to a recorded frame, from the nearest snapshot before it. */
  async seek(wanted: number): Promise<void> {
    const frame = Math.max(0, Math.min(wanted, this.recording.lastFrame));
    const script = this.#script?.first === 0 ? this.#script.parsed : await this.#parse(0);
    const snapshot = Math.floor(frame / framesPerSnapshot);
    const before = snapshot * framesPerSnapshot - 1;
    if (frame < this.frame || before > this.frame) {
      this.character.restore(this.#snapshots[snapshot]);
      this.frame = before;
    }
    while (this.frame < frame) this.#play(script);
  }

  /** The recording, with how to replay it. */
  scriptFile(): string {
    const { fps, lastFrame } = this.recording;
    const command = `lissom run GRAPH --script THIS_FILE --fps ${fps} --seconds ${lastFrame / fps}`;
    return `// ${command}\n// ends on frame ${lastFrame}, with the hash ${this.#lastHash}.\n${this.recording.script()}`;
  }

  dispose(): void {
    this.#script?.parsed.dispose();
    this.character.dispose();
  }

  async #parse(first: number) {
    const parsed = await parseScript(this.recording.script(first), this.character.graph);
    this.#script?.parsed.dispose();
    this.#script = { parsed, first };
    return parsed;
  }

  #noteMontages(inputs: Input[]) {
    for (const { play } of inputs)
      if (play) this.#montages.add(typeof play === "string" ? play : play.montage);
  }

  #play(script: Script) {
    const frame = ++this.frame;
    const [before, now] = [frame - 1, frame].map((number) => number / this.recording.fps);
    script.apply(this.character, before, now);
    this.character.tick(frame === 0 ? 0 : now - before);
  }

  #playNew(script: Script) {
    const next = this.frame + 1;
    if (next % framesPerSnapshot === 0) this.#snapshots[next / framesPerSnapshot] = this.character.save();
    this.#play(script);
    this.lanes.note(next, this.#montages);
    if (next === this.recording.lastFrame) this.#lastHash = this.character.hash();
  }
}
