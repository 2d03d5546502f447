// The clock: plays the take, a clip or the crowd, and tells the stage and the panels. It rests while paused.
import { Character, type Clip, type Graph, type Matrices, type NodeTrace } from "lissom";
import type { Object3D } from "three";
import { rangeOf } from "../document/ranges";
import { showFailure, useLive, useStudio, type Live } from "../store";
import { bindingsOf, type Bindings } from "./bindings";
import { frontYawOf, worldPosition } from "./controller";
import { Driver } from "./driver";
import { previewPose } from "./preview";
import { Recording, rounded, settingsAfter, type Colliders, type Input, type Triple } from "./recording";
import { noteSwap, shelve, type Kept } from "./shelf";
import { Take } from "./take";
import { scaleOf, stairsAndLedge } from "./terrain";
import { Throng } from "./throng";
import { carriedValues, fromValue, parameterOf } from "./values";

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
  curves?: Float32Array;
  /** The moment of the clip that `pose` is, unless that is of an uncut take. */
  previewed?: { clip: string; time: number };
  throng?: Throng;
  world?: Colliders;
}

/** Lets the page draw and hear events. A timer would be slowed, and more so in a hidden tab. */
const nextTask = () =>
  new Promise((resume) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resume;
    port2.postMessage(0);
  });

/** The controls show an input at once, though it counts only in the next frame. */
function withInputs(graph: Graph, live: Pick<Live, "parameters" | "settings">, inputs: Input[]) {
  const parameters = new Map(live.parameters);
  for (const [name, value] of inputs.flatMap(({ set = {} }) => Object.entries(set)))
    parameters.set(name, fromValue(parameterOf(graph, name)?.type, value));
  return { parameters, settings: settingsAfter(live.settings, inputs) };
}

function firstWorld(graph: Graph): Colliders {
  const character = Character.create(graph);
  const boxes = stairsAndLedge(scaleOf(character));
  character.dispose();
  return { boxes };
}

class Player {
  readonly driver = new Driver();
  /** Hears of everything new to draw. */
  onScene: ((scene: Scene | undefined) => void) | undefined;
  take: Take | undefined;
  throng: Throng | undefined;
  #model: Object3D | undefined;
  #inputs: Input[] = [];
  /** What an edit made unplayable, kept in case the next one mends it. */
  #unplayable: Kept | undefined;
  /** Letting go of the keys takes a frame too. */
  #wasDriven = false;
  /** Counts the graphs that have come, so that a replay can give way to a newer one. */
  #adoptions = 0;
  #steps = 0;
  #previewTime = 0;
  /** The uncut take that is shown in place of the previewed clip. */
  #previewSource: Clip | undefined;
  /** Scripts are parsed asynchronously, so all work on the take is put in line. */
  #turn = Promise.resolve();
  #isWaiting = false;
  #clock: number | undefined;
  #owed = 0;
  #publishedAt = 0;

  constructor() {
    useStudio.subscribe((now, before) => {
      if (now.preview !== before.preview) [this.#previewTime, this.#previewSource] = [0, undefined];
      if (now.playing) this.#previewSource = undefined;
      // The crowd's frame rate is its own.
      if (now.crowdSize === 0 && this.take && now.fps !== this.take.recording.fps) {
        if (before.crowdSize > 0) useStudio.setState({ fps: this.take.recording.fps });
        else if (now.fps !== before.fps) this.restart();
      }
      if (now.crowdSize !== before.crowdSize) void this.#inTurn(() => this.#gather());
      if (now.playing !== before.playing || now.preview !== before.preview) this.wake();
    });
  }

  clear(): Promise<void> {
    ++this.#adoptions;
    useStudio.setState({ preview: undefined, crowdSize: 0 });
    return this.#inTurn(() => {
      this.take?.dispose();
      [this.take, this.#inputs, this.#unplayable] = [undefined, [], undefined];
      useStudio.getState().graph?.dispose();
      useStudio.setState({ graph: undefined, earlierTakes: [], laterTakes: [] });
    });
  }

  /**
   * Takes over the graph, and shows the same moment as that graph would have played it. It does not wait for the
   * replay of a long recording, so that the next edit can cut that short.
   */
  adopt(graph: Graph, model: Object3D | undefined): Promise<void> {
    const number = ++this.#adoptions;
    const bindings = bindingsOf(graph, useStudio.getState().mainJson);
    const isLong = (this.#unplayable ?? this.take)?.recording.isLong;
    const done = this.#inTurn(async () => {
      const past =
        this.#unplayable ?? (this.take && { recording: this.take.recording, frame: this.take.frame });
      const runs = useStudio.getState().playing && this.#showsTake;
      const canReplay = past && (!runs || past.recording.seconds < longestReplaySeconds);
      const isOvertaken = () => number !== this.#adoptions;
      // If the recording names what the edit has removed, a new one starts.
      const replayed = canReplay
        ? await this.#replay(graph, bindings, past, isOvertaken).catch(() => undefined)
        : undefined;
      if (canReplay && !replayed && isOvertaken()) {
        graph.dispose();
        return;
      }
      if (past && !canReplay) shelve(past, "studio");
      this.#unplayable = canReplay && !replayed ? past : undefined;
      const { graph: old, preview, bone } = useStudio.getState();
      this.#replace(replayed ?? (await this.#newTake(graph, bindings)));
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
    return isLong ? Promise.resolve() : done;
  }

  /** Starts a new take, with the parameters and settings as they are. */
  restart(): void {
    void this.#inTurn(() => this.#restart("person"));
  }

  /** Swaps the recording for the one before it, or back. */
  bringBack(from: "earlierTakes" | "laterTakes"): void {
    useStudio.setState({ playing: false, preview: undefined, crowdSize: 0 });
    void this.#inTurn(async () => {
      const [{ take }, kept] = [this, useStudio.getState()[from].at(-1)];
      if (!take || !kept) return;
      this.#replace(await this.#replay(take.character.graph, take.bindings, kept, () => false));
      noteSwap(from, take);
      useStudio.setState({ fps: kept.recording.fps });
    });
  }

  /** It counts in the next frame, which is played even while paused. */
  give(input: Input): void {
    const { graph, playing } = useStudio.getState();
    this.#inputs.push(input);
    useStudio.setState({ preview: undefined });
    if (graph) useLive.setState((live) => withInputs(graph, live, [input]));
    if (!playing && !this.#isDriven) void this.#inTurn(() => this.#advance(1));
  }

  seek(frame: number): void {
    if (useStudio.getState().crowdSize > 0) return;
    useStudio.setState({ playing: false, preview: undefined });
    void this.#inTurn(() => {
      this.#wasDriven = false;
      return this.take?.seek(frame);
    });
  }

  /** Pauses, and shows one moment of a clip alone, or of the `source` that it is cut from. */
  scrub(clip: string, seconds: number, source?: Clip): void {
    useStudio.setState({ playing: false, preview: clip, crowdSize: 0 });
    void this.#inTurn(() => {
      [this.#previewTime, this.#previewSource] = [seconds, source];
    });
  }

  /** Disposes of a source that `scrub` may have been given, once no frame can show it. */
  release(take: { clip: Clip; dispose(): void }): void {
    void this.#inTurn(() => {
      if (this.#previewSource === take.clip) this.#previewSource = undefined;
      take.dispose();
    });
  }

  /** Steps that come faster than they are shown are played together. */
  step(): void {
    if (useStudio.getState().playing) useStudio.setState({ playing: false });
    if (++this.#steps > 1) return;
    void this.#inTurn(() => {
      const frames = this.#steps;
      this.#steps = 0;
      return this.#advance(frames);
    });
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

  get #showsTake() {
    return !this.throng && useStudio.getState().preview === undefined;
  }

  get #isDriven() {
    return this.#showsTake && (this.driver.isActive || this.#wasDriven);
  }

  async #onFrame(time: number) {
    const { playing, fps } = useStudio.getState();
    const runs = this.take && (playing || this.#isDriven);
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
    } else if (this.throng) {
      if (this.#inputs.length > 0) await this.throng.give(this.#inputs.splice(0));
      this.throng.tick(1 / fps);
    } else {
      for (let i = 0; i < frames; ++i) await this.#playFrame();
    }
  }

  async #playFrame() {
    const { take, driver } = this;
    if (!take) return;
    const { recording, frame } = take;
    const isNews = this.#inputs.length > 0 || this.#isDriven;
    if (frame < recording.lastFrame) {
      if (!isNews) return take.seek(frame + 1);
      shelve(take, "person");
    }
    if (isNews) this.#shelveUnplayable();
    this.#wasDriven = driver.isActive;
    await take.extend(this.#inputs.splice(0), driver.intent);
    if (recording.seconds > longestTakeSeconds) await this.#restart("studio");
  }

  #shelveUnplayable() {
    if (this.#unplayable) shelve(this.#unplayable, "studio");
    this.#unplayable = undefined;
  }

  async #restart(by: "person" | "studio") {
    const { take } = this;
    if (!take) return;
    this.#shelveUnplayable();
    shelve(take, by);
    this.#replace(await this.#newTake(take.character.graph, take.bindings));
  }

  /** In slices, between which the page goes on working. */
  async #replay(graph: Graph, bindings: Bindings, { recording, frame }: Kept, isOvertaken: () => boolean) {
    let shownAt = 0;
    try {
      const take = await Take.create(graph, bindings, recording, async (fraction) => {
        if (recording.isLong && performance.now() - shownAt > 2 * panelMilliseconds) {
          useLive.setState({ replayed: fraction });
          shownAt = performance.now();
        }
        await nextTask();
        if (isOvertaken()) throw new Error("a newer graph has come");
      });
      await take.seek(frame);
      return take;
    } finally {
      useLive.setState({ replayed: undefined });
    }
  }

  #newTake(graph: Graph, bindings: Bindings) {
    const { take } = this;
    const { fps, travels } = useStudio.getState();
    const position = take ? worldPosition(take.capsule).toArray() : [0, 0, 0];
    const recording = new Recording(take && this.throng ? take.recording.fps : fps, {
      position: position.map((part) => rounded(part)) as Triple,
      yaw: take?.capsule.place.yaw ?? frontYawOf(graph.skeleton.forward),
    });
    const set = take && carriedValues(take.character, take.recording.namesSetUpTo(take.frame), graph);
    const first = { set, ...(take?.settings ?? { world: firstWorld(graph) }) };
    recording.record(0, [JSON.parse(JSON.stringify(first)) as Input], { move: [0, 0], travels });
    return Take.create(graph, bindings, recording);
  }

  #replace(take: Take) {
    this.take?.dispose();
    this.take = take;
    this.#wasDriven = false;
  }

  /** A new crowd is given what the last was. The first has the take's values, but numbers of its own. */
  async #gather() {
    const { crowdSize, mainJson } = useStudio.getState();
    const { take, throng: last } = this;
    this.throng = undefined;
    try {
      if (!take || crowdSize === 0) return;
      const { graph } = take.character;
      const numbers = graph.parameters.filter(({ type }) => type === "number");
      const names = take.recording.namesSetUpTo(take.frame);
      for (const { name } of numbers) names.delete(name);
      const set = carriedValues(last?.first ?? take.character, last?.namesSet ?? names, graph);
      const fed = new Set(take.bindings.probes.map(({ height }) => height));
      const ranges = numbers
        .filter(({ name }) => !fed.has(name))
        .map(({ name }) => [name, rangeOf(graph, mainJson, name)] as const);
      this.throng = new Throng(take.character, crowdSize, new Map(ranges));
      await this.throng.give([{ ...(last ?? take).settings, world: undefined, set }]);
    } finally {
      last?.crowd.dispose();
    }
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
    const { take, throng } = this;
    if (!take) return this.onScene?.(undefined);
    const { character, recording, frame } = take;
    const { graph } = character;
    const { preview } = useStudio.getState();
    const previewed =
      preview === undefined
        ? undefined
        : previewPose(graph, this.#previewSource ?? graph.findClip(preview), this.#previewTime);
    const traces = previewed || throng ? [] : character.inspect();
    const { settings, montages } = throng ?? take;
    const { world } = settings;
    const moment =
      preview !== undefined && previewed && !this.#previewSource
        ? { clip: preview, time: previewed.fraction * graph.findClip(preview).duration }
        : undefined;
    this.onScene?.({
      character,
      model: this.#model,
      traces,
      pose: previewed?.pose,
      curves: previewed?.curves,
      previewed: moment,
      throng,
      world,
    });
    if (onlyStage) return;
    this.#publishedAt = performance.now();
    const shown = throng?.first ?? character;
    const parameters = new Map(graph.parameters.map(({ name }) => [name, shown.get(name)]));
    useLive.setState({
      frame,
      lastFrame: recording.lastFrame,
      hash: character.hash(),
      ...withInputs(graph, { parameters, settings }, this.#inputs),
      montages: new Map(montages.map((name) => [name, shown.montage(name).time])),
      curves: shown.curves().slice(),
      traces: new Map(traces.map((trace) => [trace.name, trace])),
      previewed: previewed?.fraction ?? 0,
      crowd: throng && { milliseconds: throng.milliseconds, bytes: throng.bytes },
    });
  }
}

export const player = new Player();
