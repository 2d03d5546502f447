import type { Engine, Listener } from "./engine/engine.js";
import { Handle, idIn } from "./engine/handle.js";
import { onlyKeys } from "./engine/keys.js";
import { LissomError } from "./error.js";
import * as c from "./generated/c.js";
import { Graph, type ClipSet } from "./graph.js";
import { inspect, type NodeTrace } from "./inspector.js";
import { floatsPerMatrix } from "./math.js";
import type { Bounds, Matrices, RootMotion, Transform, Vec3, WorldTransform } from "./math.js";
import type * as options from "./options.js";
import { fromNumbers, toNumbers, type ParameterValue } from "./parameters.js";
import type { Pose } from "./pose.js";
import { putWorld, type World } from "./world.js";

/**
 * They may set inputs and play montages on any character, but not create, dispose, tick, reload or restore
 * one. What they throw comes out of the frame's call, once the frame is complete.
 */
export interface CharacterCallbacks {
  /** For each graph instance that is about to update. Parameters set here count for this frame. */
  update?: (character: Character, kind: options.InstanceKind, instance: string, dt: number) => void;
  /** For each event, in time order, at the end of the frame. */
  event?: (character: Character, event: options.AnimationEvent) => void;
}

/** @internal */
export const frameFlags = (frame?: options.FrameOptions) =>
  (frame?.poses === false ? c.frameFlagsValues.no_poses : 0) |
  (frame?.replayed ? c.frameFlagsValues.replayed : 0);

/** @internal */
export const checkedOptions = onlyKeys<options.CharacterOptions>(
  "maxEvents",
  "seed",
  "localPose",
  "trace",
  "immediateUpdate",
  "applyRootMotion",
);
const checkedPlay = onlyKeys<options.PlayOptions>("rate", "start", "blendIn", "blendOut", "section", "slot");
const checkedQuery = onlyKeys<options.MotionQuery>("until", "warped");
const checkedRate = onlyKeys<options.UpdateRate>("every", "offset", "interpolate");
const checkedSharing = onlyKeys<options.PoseSharing>("timeStep", "weightStep");
const checkedImpulse = onlyKeys<options.Impulse>("velocity", "position", "outward", "radius", "bone");
const checkedTransform = onlyKeys<Partial<WorldTransform>>("position", "rotation", "scale");

function toEvent(event: c.Event): options.AnimationEvent {
  const { name, source, detail, weight, time, phase, replayed, play, value, text } = event;
  return { name, source, detail, weight, time, phase, replayed, play, value, text };
}

function destroyer(engine: Engine) {
  return (id: number) => {
    engine.c.characterDestroy(id);
    engine.characterListeners.delete(id);
  };
}

/**
 * One playing copy of a graph. While its crowd's frame is open, from `begin` to `finish`, inputs count from
 * the next frame, results are those of the last, and the calls marked "between frames" throw.
 */
export class Character extends Handle {
  readonly #c: Engine["c"];
  readonly #crowd: Set<Character> | undefined;
  #graph: Graph;
  #listener: Listener = {};

  /** A character on its own. For many, Crowd.spawn is smaller and faster. */
  static create(graph: Graph, settings: options.CharacterOptions = {}): Character {
    const id = idIn(graph.engine, graph);
    return new Character(graph, graph.engine.c.characterCreate(id, checkedOptions(settings)));
  }

  /** @internal */
  constructor(graph: Graph, id: number, crowd?: Set<Character>) {
    super(graph.engine, id, destroyer(graph.engine));
    this.#c = graph.engine.c;
    this.#graph = graph;
    this.#crowd = crowd?.add(this);
  }

  /** Between frames. */
  override dispose(): void {
    super.dispose();
    this.#crowd?.delete(this);
  }

  get graph(): Graph {
    if (this.#graph.disposed) this.#graph = new Graph(this.engine, this.#c.characterGraph(this.id));
    return this.#graph;
  }

  setCallbacks({ update, event }: CharacterCallbacks): void {
    const hooks = this.engine.hooks.callbacks;
    this.#c.characterSetCallbacks(this.id, { update: update && hooks.update, event: event && hooks.event });
    this.#listener = {
      update: (_, kind, instance, dt) => update?.(this, kind, instance, dt),
      event: (raw) => event?.(this, toEvent(raw)),
    };
    this.engine.characterListeners.set(this.id, new WeakRef(this.#listener));
  }

  /** One whole frame of this character alone; between frames. `dt` is from 0 to 3,600 seconds. */
  tick(dt: number, frame?: options.FrameOptions): void {
    this.#c.characterTick(this.id, dt, frameFlags(frame));
  }

  /** Computes the pose of the state as it is, advancing nothing; between frames. For after `restore`. */
  computePose(): void {
    this.#c.characterComputePose(this.id);
  }

  // Inputs. A value that is not finite, or is of the wrong type, is an error.

  /** A trigger is true for the next update, and false does not take that back. */
  set(parameter: string, value: ParameterValue): void {
    if (arguments.length < 2)
      throw new LissomError("bad_argument", "set needs a value; true fires a trigger");
    const id = this.graph.findParameter(parameter);
    if (typeof value !== "object") {
      this.#c.characterSet(this.id, id, Number(value));
    } else if (this.graph.parameters[id].type === "vector") {
      this.#c.characterSetVector(this.id, id, value as Vec3);
    } else {
      const numbers = toNumbers(value);
      this.engine.scope((heap) => {
        const address = heap.temporary(4 * numbers.length);
        heap.floats(address, numbers.length).set(numbers);
        this.#c.characterSetValues(this.id, id, address, numbers.length);
      });
    }
  }

  get(parameter: string): ParameterValue {
    const id = this.graph.findParameter(parameter);
    const numbers = this.engine.heap.floats(...this.#c.characterValues(this.id, id));
    return fromNumbers(this.graph.parameters[id].type, numbers);
  }

  /** What is left out stays as it is. */
  setTransform(transform: Partial<WorldTransform>): void {
    this.#c.characterSetTransform(this.id, this.#completed(transform));
  }

  transform(): WorldTransform {
    return this.#c.characterTransform(this.id);
  }

  /** Like setTransform, but simulated bodies are carried along unchanged. */
  teleport(transform: Partial<WorldTransform>): void {
    this.#c.characterTeleport(this.id, this.#completed(transform));
  }

  /** Moves the transform by a jump that they do not feel; other movement in the frame still swings them. */
  teleportBy(shift: Vec3): void {
    this.#c.characterTeleportBy(this.id, shift);
  }

  /** Pushes simulated bodies when the next pose is due. At most 8 may be waiting. */
  addImpulse(impulse: options.Impulse): void {
    const zero = { x: 0, y: 0, z: 0 };
    const { position = zero, velocity = zero, outward = 0, radius = 0, bone = -1 } = checkedImpulse(impulse);
    const index = typeof bone === "string" ? this.graph.skeleton.find(bone) : bone;
    this.#c.characterAddImpulse(this.id, { position, velocity, outward, radius }, index);
  }

  /** Puts simulated bodies back on the animation, at rest. */
  resetDynamics(): void {
    this.#c.characterResetDynamics(this.id);
  }

  setWind(velocity: Vec3): void {
    this.#c.characterSetWind(this.id, velocity);
  }

  /**
   * Replaces the colliders that simulated bodies meet, beside the crowd's; there can be 64. The character
   * passes through those that have its `owner`.
   */
  setWorld(world: World, owner = 0): void {
    this.engine.scope((heap) => {
      this.#c.characterSetWorld(this.id, ...putWorld(heap, world), owner);
    });
  }

  /** Copies a pose for the `input` nodes of that name. */
  setInput(name: string, pose: Pose): void {
    this.#c.characterSetInput(this.id, name, idIn(this.engine, pose));
  }

  /** Gives the `input` nodes of that name the pose that the character shows now; between frames. */
  snapshotPose(input: string): void {
    this.#c.characterSnapshotPose(this.id, input);
  }

  /** After Crowd.update: makes the inputs set since the frame began count for this frame's pose. */
  applyInputsNow(): void {
    this.#c.characterApplyInputsNow(this.id);
  }

  setRootMotionMode(mode: options.RootMotionMode): void {
    this.#c.characterSetRootMotionMode(this.id, mode);
  }

  setLod(lod: number): void {
    this.#c.characterSetLod(this.id, lod);
  }

  setVisible(visible: boolean): void {
    this.#c.characterSetVisible(this.id, visible);
  }

  setOutOfSight(choice: options.OutOfSight): void {
    this.#c.characterSetOutOfSight(this.id, choice);
  }

  /** Between frames. */
  setUpdateRate(rate: options.UpdateRate): void {
    const { every, offset = -1, interpolate = true } = checkedRate(rate);
    this.#c.characterSetUpdateRate(this.id, { every, offset, interpolate });
  }

  /** Takes one pose with all in its crowd whose clips' times and weights round to the same. Between frames. */
  setPoseSharing(sharing: options.PoseSharing = {}): void {
    const { timeStep = 1 / 30, weightStep = 1 / 8 } = checkedSharing(sharing);
    this.#c.characterSetPoseSharing(this.id, timeStep, weightStep);
  }

  /** With the offset that is in force, so that a replay can repeat it. */
  updateRate(): Required<options.UpdateRate> {
    return this.#c.characterUpdateRate(this.id);
  }

  /** From 0 to 1; a crowd's budget slows the least significant first, and never one that is exempt. */
  setSignificance(significance: number, exempt = false): void {
    this.#c.characterSetSignificance(this.id, significance, exempt);
  }

  // Montages, each by the name of a montage or of a clip. The calls that steer one throw if it is not playing.

  /** Interrupts the one playing in its group. */
  play(montage: string, settings: options.PlayOptions = {}): void {
    const { rate = 1, blendIn = -1, blendOut = -1, ...rest } = checkedPlay(settings);
    this.#c.characterPlay(this.id, montage, { rate, blendIn, blendOut, ...rest });
  }

  /** By default, `blendOut` is the montage's own. */
  stop(montage: string, blendOut = -1): void {
    this.#c.characterStop(this.id, montage, blendOut);
  }

  montage(montage: string): options.MontageStatus {
    return this.#c.characterMontage(this.id, montage);
  }

  /**
   * The root motion that it has yet to give, at full weight, in the character's frame. One that is not
   * playing is measured from its start.
   */
  remainingMotion(montage: string, query: options.MotionQuery = {}): RootMotion {
    const { until = -1, warped = true } = checkedQuery(query);
    return this.#c.characterRemainingMotion(this.id, montage, until, warped);
  }

  setMontageRate(montage: string, rate: number): void {
    this.#c.characterSetMontageRate(this.id, montage, rate);
  }

  seekMontage(montage: string, time: number, how: options.Seek = "silently"): void {
    this.#c.characterSeekMontage(this.id, montage, time, how);
  }

  jumpToSection(montage: string, section: string): void {
    this.#c.characterJumpToSection(this.id, montage, section);
  }

  /** Without `next`, the montage ends after `section`. */
  setNextSection(montage: string, section: string, next = ""): void {
    this.#c.characterSetNextSection(this.id, montage, section, next);
  }

  /** Ties a montage's clock to another's until either ends; between frames. */
  followMontage(montage: string, leader: Character, leaderMontage: string): void {
    this.#c.characterFollowMontage(this.id, montage, idIn(this.engine, leader), leaderMontage);
  }

  // Nodes, by name; between frames, or in a callback.

  state(machine: string): string {
    return this.#c.characterState(this.id, this.graph.findNode(machine));
  }

  /** Takes the machine there in the next update, over `duration` seconds. */
  setState(machine: string, state: string, duration = 0): void {
    this.#c.characterSetState(this.id, this.graph.findNode(machine), state, duration);
  }

  /** Of a node that plays a clip. */
  time(player: string): number {
    return this.#c.characterTime(this.id, this.graph.findNode(player));
  }

  seek(player: string, time: number, how: options.Seek = "silently"): void {
    this.#c.characterSeek(this.id, this.graph.findNode(player), time, how);
  }

  /** The nodes that had weight in the last update. Needs the `trace` option. */
  inspect(): NodeTrace[] {
    return inspect(this.engine, this.id);
  }

  // Results, in model space.

  /** A matrix for each bone. It is a view: read or copy it before the next frame, and before creating anything. */
  modelPose(): Matrices {
    const [address, count] = this.#c.characterModelPose(this.id);
    return this.engine.heap.floats(address, count * floatsPerMatrix);
  }

  /** The pose that goes into the graph's barrier, after Crowd.evaluateToBarrier; otherwise empty. It is a view. */
  barrierPose(): Matrices {
    const [address, count] = this.#c.characterBarrierPose(this.id);
    return this.engine.heap.floats(address, count * floatsPerMatrix);
  }

  /** A value for each of the graph's curves. It is a view, like modelPose. */
  curves(): Float32Array {
    return this.engine.heap.floats(...this.#c.characterCurves(this.id));
  }

  /** Each bone's transform on its parent. Needs the `localPose` option. */
  localPose(): Transform[] {
    const count = this.graph.skeleton.bones.length;
    return this.engine.scope((heap) => {
      const out = heap.temporary(count * c.transform.size);
      this.#c.characterLocalPose(this.id, out, count);
      return heap.array(c.transform, out, count);
    });
  }

  socket(socket: string): Matrices {
    return this.#c.characterSocket(this.id, this.graph.findSocket(socket));
  }

  /** Around every vertex and bone. */
  bounds(): Bounds {
    return this.#c.characterBounds(this.id);
  }

  /** The motion bone's offset from its rest position. */
  rootTranslation(): Vec3 {
    return this.#c.characterRootTranslation(this.id);
  }

  rootMotion(): RootMotion {
    return this.#c.characterRootMotion(this.id);
  }

  /** A matrix for each of the skin's joints. Throws if there is no such skin or `out` is too short. */
  writeSkinMatrices(skin: number, out: Matrices): void {
    const capacity = Math.floor(out.length / floatsPerMatrix);
    const joints = this.graph.skeleton.skins.at(skin)?.joints.length ?? 0;
    this.engine.scope((heap) => {
      const address = heap.temporary(out.byteLength);
      this.#c.characterWriteSkinMatrices(this.id, skin, address, capacity);
      out.set(heap.floats(address, joints * floatsPerMatrix));
    });
  }

  /** The last frame's, in time order. */
  events(): options.AnimationEvent[] {
    const count = this.#c.characterEvents(this.id, 0, 0);
    if (count === 0) return [];
    return this.engine.scope((heap) => {
      const out = heap.temporary(count * c.event.size);
      return heap.array(c.event, out, this.#c.characterEvents(this.id, out, count)).map(toEvent);
    });
  }

  /** Covers the exact bits of the pose, the curves and the transform; as `lissom run` prints it. */
  hash(): string {
    return this.#c.characterHash(this.id);
  }

  /** Covers what decides the game; between frames. Poses, LOD and dynamics make no difference to it. */
  stateHash(): string {
    return this.#c.characterStateHash(this.id);
  }

  sizeInMemory(): number {
    return this.#c.characterSizeInMemory(this.id);
  }

  // Rollback and reloading; between frames.

  /** A snapshot, which means the same on every platform. */
  save(): Uint8Array<ArrayBuffer> {
    const size = this.#c.characterSnapshotSize(this.id);
    return this.engine.scope((heap) => {
      const out = heap.temporary(size);
      this.#c.characterSave(this.id, out, size);
      return heap.bytes.slice(out, out + size);
    });
  }

  /**
   * Refuses one that is damaged or from another graph. The results stay until `computePose` or a frame. What is
   * shown now blends into the restored pose over `blend` seconds.
   */
  restore(snapshot: Uint8Array, blend = 0): void {
    this.engine.scope((heap) => {
      this.#c.characterRestoreBlended(this.id, heap.putBytes(snapshot), snapshot.length, blend);
    });
  }

  /** Swaps in another graph, keeping parameters and montages by name, and the state of unchanged nodes. */
  reload(graph: Graph): void {
    this.#c.characterReload(this.id, idIn(this.engine, graph));
    this.#graph = graph;
  }

  /** Short for reloading with Graph.withLink. */
  link(node: string, linked: Graph): void {
    this.reload(this.graph.withLink(node, linked));
  }

  /** Short for reloading with Graph.withClips. */
  attach(clips: ClipSet): void {
    this.reload(this.graph.withClips(clips));
  }

  detach(clips: ClipSet): void {
    this.reload(this.graph.withoutClips(clips));
  }

  /** @internal A script may have given it another. */
  noticeGraph() {
    const id = this.#c.characterGraph(this.id);
    if (this.#c.graphDescribe(id).fingerprint === this.#graph.fingerprint) this.#c.graphDestroy(id);
    else this.#graph = new Graph(this.engine, id);
  }

  #completed(transform: Partial<WorldTransform>): WorldTransform {
    const { position, rotation, scale } = checkedTransform(transform);
    if (position && rotation && scale) return { position, rotation, scale };
    const now = this.transform();
    return {
      position: position ?? now.position,
      rotation: rotation ?? now.rotation,
      scale: scale ?? now.scale,
    };
  }
}
