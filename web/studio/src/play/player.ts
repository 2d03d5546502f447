// The clock: plays the take, a clip or the crowd, and tells the stage and the panels. It rests while paused.
import type { Character, Graph, Matrices, NodeTrace } from "lissom";
import { MathUtils, type Object3D } from "three";
import { rangeOf } from "../document/ranges";
import { showFailure, useLive, useStudio } from "../store";
import { Driver } from "./driver";
import { previewPose } from "./preview";
import { Recording, type Input, type Settings } from "./recording";
import { Take } from "./take";
import { Throng } from "./throng";

const longestTakeSeconds = 600;
/** An edit replays the take, which for a longer one would make playing stutter. */
const longestReplaySeconds = 60;
const longestStepSeconds = 0.25;
const panelMilliseconds = 50;

/** What there is to draw. */
export interface Scene {
  character: Character;
  model?: Object3D;
  traces: NodeTrace[];
  /** In place of the character's own. */
  pose?: Matrices;
  throng?: Throng;
}

/** The inputs that bring a character of `graph` to about where a take is. */
function carriedOver(take: Take, graph: Graph): Input[] {
  const { character, recording, frame } = take;
  const values = new Map(recording.inputsUpTo(frame).flatMap(({ set = {} }) => Object.entries(set)));
  const typeIn = ({ parameters }: Graph, name: string) => parameters.find((one) => one.name === name)?.type;
  const kept = [...values].filter(
    ([name]) => typeIn(graph, name) === typeIn(character.graph, name) && typeIn(graph, name) !== "trigger",
  );
  const settings = Object.entries(recording.settingsAt(frame)).filter(([, value]) => value !== undefined);
  return [{ set: Object.fromEntries(kept), ...(Object.fromEntries(settings) as Settings) }];
}

class Player {
  readonly driver = new Driver();
  /** Hears of everything new to draw. */
  onScene: ((scene: Scene | undefined) => void) | undefined;
  take: Take | undefined;
  #model: Object3D | undefined;
  #throng: Throng | undefined;
  #inputs: Input[] = [];
  /** What an edit made unplayable, kept in case the next one mends it. */
  #shelved: { recording: Recording; frame: number } | undefined;
  /** The numbers that a control has set for the whole crowd. */
  readonly #crowdValues = new Map<string, number>();
  #previewTime = 0;
  /** Scripts are parsed asynchronously, so all work on the take is put in line. */
  #turn = Promise.resolve();
  #isWaiting = false;
  #clock: number | undefined;
  #owed = 0;
  #publishedAt = 0;

  constructor() {
    useStudio.subscribe((now, before) => {
      if (now.preview !== before.preview) this.#previewTime = 0;
      if (now.fps !== before.fps) this.restart();
      if (now.crowdSize !== before.crowdSize) void this.#inTurn(() => this.#gather());
      if (now.playing !== before.playing || now.preview !== before.preview) this.wake();
    });
  }

  clear(): Promise<void> {
    useStudio.setState({ preview: undefined, crowdSize: 0 });
    return this.#inTurn(() => {
      this.take?.dispose();
      [this.take, this.#inputs, this.#shelved] = [undefined, [], undefined];
      useStudio.getState().graph?.dispose();
      useStudio.setState({ graph: undefined });
    });
  }

  /** Takes over the graph, and shows the same moment as that graph would have played it. */
  adopt(graph: Graph, model: Object3D | undefined): Promise<void> {
    return this.#inTurn(async () => {
      const { graph: old, playing, preview, bone } = useStudio.getState();
      const past = this.#shelved ?? (this.take && { recording: this.take.recording, frame: this.take.frame });
      const canReplay =
        past && (!playing || past.recording.lastFrame < longestReplaySeconds * past.recording.fps);
      // If the recording names what the edit has removed, a new one starts.
      const replayed = canReplay
        ? await Take.create(graph, past.recording).catch(() => undefined)
        : undefined;
      if (past) await replayed?.seek(past.frame);
      this.#shelved = canReplay && !replayed ? past : undefined;
      const { forward } = graph.skeleton;
      this.driver.frontYaw = MathUtils.radToDeg(Math.atan2(0 - forward.x, forward.z));
      this.#replace(replayed ?? (await this.#newTake(graph)));
      this.#model = model;
      useStudio.setState({
        graph,
        preview: graph.clips.some(({ name }) => name === preview) ? preview : undefined,
        bone: old?.skeleton.fingerprint === graph.skeleton.fingerprint ? bone : undefined,
      });
      await this.#gather();
      old?.dispose();
      this.wake();
    });
  }

  /** Starts a new take, with the parameters and settings as they are. */
  restart(): void {
    this.#shelved = undefined;
    void this.#inTurn(async () => {
      if (this.take) this.#replace(await this.#newTake(this.take.character.graph));
    });
  }

  /** It counts in the next frame, which is played even while paused. */
  give(input: Input): void {
    this.#inputs.push(input);
    useStudio.setState({ preview: undefined });
    if (!useStudio.getState().playing && !this.driver.isActive) void this.#inTurn(() => this.#advance(1));
  }

  seek(frame: number): void {
    useStudio.setState({ playing: false, preview: undefined });
    void this.#inTurn(() => this.take?.seek(frame));
  }

  step(): void {
    useStudio.setState({ playing: false });
    void this.#inTurn(() => this.#advance(1));
  }

  /** Asks for a frame. */
  wake(): void {
    if (this.#isWaiting) return;
    this.#isWaiting = true;
    requestAnimationFrame((time) => {
      this.#isWaiting = false;
      const isSoon = time - this.#publishedAt < panelMilliseconds && this.#inputs.length === 0;
      void this.#inTurn(() => this.#onFrame(time), isSoon);
    });
  }

  async #onFrame(time: number) {
    const { playing, fps } = useStudio.getState();
    const runs = this.take && (playing || this.driver.isActive);
    this.#owed += Math.min((time - (this.#clock ?? time)) / 1000, longestStepSeconds) * fps;
    this.#clock = runs ? time : undefined;
    // Rounding keeps a display of the same rate from getting none and two frames by turns.
    const frames = runs ? Math.max(0, Math.round(this.#owed)) : Math.min(1, this.#inputs.length);
    this.#owed = runs ? this.#owed - frames : 0;
    if (frames > 0) await this.#advance(frames);
    if (runs) this.wake();
  }

  async #advance(frames: number) {
    const { preview, fps } = useStudio.getState();
    if (preview !== undefined) {
      this.#previewTime += frames / fps;
    } else if (this.#throng) {
      if (this.#inputs.length > 0) {
        await this.#throng.give(this.#inputs);
        for (const [name, value] of this.#inputs.flatMap(({ set = {} }) => Object.entries(set)))
          if (typeof value === "number") this.#crowdValues.set(name, value);
        // The take hears them too, at its end, so that the controls show what was set.
        await this.take?.seek(Infinity);
        await this.#playFrame();
      }
      this.#throng.tick(1 / fps);
    } else {
      for (let i = 0; i < frames; ++i) await this.#playFrame();
    }
  }

  async #playFrame() {
    const { take, driver } = this;
    if (!take) return;
    const { recording, frame, character } = take;
    if (frame < recording.lastFrame && this.#inputs.length === 0 && !driver.isActive)
      return take.seek(frame + 1);
    const { place, inputs } = driver.next(character, recording.placeAt(frame), 1 / recording.fps);
    if (this.#inputs.length > 0 || driver.isActive) this.#shelved = undefined;
    await take.extend([...this.#inputs.splice(0), ...inputs], place);
    if (frame >= longestTakeSeconds * recording.fps) this.#replace(await this.#newTake(character.graph));
  }

  #newTake(graph: Graph) {
    const { take } = this;
    const recording = new Recording(useStudio.getState().fps);
    const { x, y, z } = take?.character.transform().position ?? { x: 0, y: 0, z: 0 };
    const { yaw } = take?.recording.placeAt(take.frame) ?? { yaw: this.driver.frontYaw };
    recording.record(0, take ? carriedOver(take, graph) : [], { position: [x, y, z], yaw });
    return Take.create(graph, recording);
  }

  #replace(take: Take) {
    this.take?.dispose();
    this.take = take;
  }

  async #gather() {
    const { crowdSize, json } = useStudio.getState();
    const { take } = this;
    this.#throng?.crowd.dispose();
    this.#throng = undefined;
    if (crowdSize === 0) this.#crowdValues.clear();
    if (!take || crowdSize === 0) return;
    const { graph } = take.character;
    const rangeFor = (name: string, initial: number): [number, number] => {
      const value = this.#crowdValues.get(name);
      return value === undefined ? rangeOf(json, name, initial) : [value, value];
    };
    const ranges = graph.parameters.flatMap(({ name, type, initial }) =>
      type === "number" ? [[name, rangeFor(name, initial)] as const] : [],
    );
    this.#throng = new Throng(take.character, crowdSize, new Map(ranges));
    await this.#throng.give(carriedOver(take, graph).map((input) => ({ ...input, set: {} })));
  }

  /** `isSoon` spares the panels, if another frame is to follow. */
  #inTurn(work: () => Promise<void> | void, isSoon = false) {
    const turn = async () => {
      await work();
      this.#show(isSoon && this.#isWaiting);
    };
    return (this.#turn = this.#turn.then(turn).catch((failure: unknown) => {
      useStudio.setState({ playing: false });
      showFailure(failure);
    }));
  }

  #show(onlyStage: boolean) {
    if (!this.take) return this.onScene?.(undefined);
    const { character, recording, frame } = this.take;
    const { preview } = useStudio.getState();
    const previewed =
      preview === undefined ? undefined : previewPose(character.graph, preview, this.#previewTime);
    const throng = this.#throng;
    const traces = previewed || throng ? [] : character.inspect();
    this.onScene?.({ character, model: this.#model, traces, pose: previewed?.pose, throng });
    if (onlyStage) return;
    this.#publishedAt = performance.now();
    useLive.setState({
      frame,
      lastFrame: recording.lastFrame,
      hash: character.hash(),
      parameters: new Map(character.graph.parameters.map(({ name }) => [name, character.get(name)])),
      settings: recording.settingsAt(frame),
      traces: new Map(traces.map((trace) => [trace.name, trace])),
      previewed: previewed?.fraction ?? 0,
      crowd: throng && { milliseconds: throng.milliseconds, bytes: throng.bytes },
    });
  }
}

export const player = new Player();
