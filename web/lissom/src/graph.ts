import { u16, u32 } from "./engine/codec.js";
import type { Engine } from "./engine/engine.js";
import { Handle, idIn } from "./engine/handle.js";
import { startEngine } from "./engine/start.js";
import { LissomError, type Diagnostic } from "./error.js";
import type * as c from "./generated/c.js";
import { fromNumbers, toNumbers, type ParameterInfo } from "./parameters.js";
import { Clip } from "./pose.js";
import { readSource } from "./platform/current.js";
import { Skeleton } from "./skeleton.js";

/** A pack's bytes, its URL, or in Node its path. */
export type PackSource = Uint8Array | ArrayBuffer | string | URL;

export interface GraphOptions {
  /** Hears every note, warning and error of the load. */
  report?: (diagnostic: Diagnostic) => void;
  /** Where to look for clips that the graph's own files lack. */
  clipSets?: readonly ClipSet[];
  /** For a graph that is to be linked into this one: it needs no `model`, and sees its clips and parameters. */
  host?: Graph;
}

export interface NodeInfo {
  /** "LINK/NAME" in a linked graph, "post_process/NAME" in the post-process one. */
  name: string;
  type: string;
  /** Indices into the graph's nodes. */
  inputs: number[];
  isStateMachine: boolean;
}

/** @internal Takes temporaries. */
export function toGraphOptions(engine: Engine, { clipSets = [], host }: GraphOptions): c.GraphOptions {
  const sets = clipSets.map((set) => idIn(engine, set));
  return {
    ...engine.hooks.files.graph,
    clipSets: engine.heap.putArray(u32, sets),
    clipSetCount: sets.length,
    host: host ? idIn(engine, host) : 0,
  };
}

async function bytesOf(pack: PackSource): Promise<Uint8Array> {
  if (typeof pack === "string" || pack instanceof URL) return readSource(pack);
  return ArrayBuffer.isView(pack) ? pack : new Uint8Array(pack);
}

/** Clips for one skeleton, to be shared by graphs or attached to characters while they play. Immutable. */
export class ClipSet extends Handle {
  /** The clips of any pack. */
  static async loadPack(pack: PackSource): Promise<ClipSet> {
    const [engine, bytes] = await Promise.all([startEngine(), bytesOf(pack)]);
    const id = engine.scope((heap) => engine.c.clipSetLoadPack(heap.putBytes(bytes), bytes.length));
    return new ClipSet(engine, id);
  }

  /** @internal */
  constructor(engine: Engine, id: number) {
    super(engine, id, engine.c.clipSetDestroy);
  }
}

/** A compiled graph with its skeleton and clips, which it owns. Immutable, and shared by its characters. */
export class Graph extends Handle {
  readonly skeleton: Skeleton;
  readonly clips: readonly Clip[];
  readonly parameters: readonly ParameterInfo[];
  /** Those that the graphs declare. Any clip can be played as one, too. */
  readonly montages: readonly string[];
  readonly slots: readonly string[];
  /** Morph weights are among them. */
  readonly curves: readonly string[];
  readonly sockets: readonly string[];
  readonly nodes: readonly NodeInfo[];
  /** The main graph's output node. */
  readonly output: number;
  /** The bone that root motion is taken from; -1 if there is none. */
  readonly motionBone: number;
  /** Equal for graphs whose characters can exchange snapshots, on any platform. */
  readonly fingerprint: string;
  /** Room enough for any snapshot of a character that plays this graph. */
  readonly maxSnapshotSize: number;
  readonly #parameterIds: Map<string, number>;

  /** From what `lissom pack` wrote, which is checked in full. For JSON, see loadGraph in lissom/authoring. */
  static async loadPack(pack: PackSource, options: GraphOptions = {}): Promise<Graph> {
    const [engine, bytes] = await Promise.all([startEngine(), bytesOf(pack)]);
    const diagnostics: Diagnostic[] = [];
    const report: c.Host["report"] = (severity, message) => diagnostics.push({ severity, message });
    try {
      const id = await engine.withExtras(() => {
        diagnostics.length = 0;
        return engine.listening({ report }, (heap) =>
          engine.c.graphLoadPack(heap.putBytes(bytes), bytes.length, toGraphOptions(engine, options)),
        );
      });
      return new Graph(engine, id);
    } catch (failure) {
      if (failure instanceof LissomError) failure.diagnostics = diagnostics;
      throw failure;
    } finally {
      for (const diagnostic of diagnostics) options.report?.(diagnostic);
    }
  }

  /** @internal */
  constructor(engine: Engine, id: number) {
    const { c, heap } = engine;
    super(engine, id, c.graphDestroy);
    const info = c.graphDescribe(id);
    const list = <Item>(length: number, item: (graph: number, index: number) => Item) =>
      Array.from({ length }, (_, index) => item(id, index));
    this.skeleton = new Skeleton(engine, c.graphSkeleton(id));
    this.clips = list(info.clipCount, c.graphClip).map((clip) => new Clip(engine, clip));
    this.parameters = list(info.parameterCount, c.graphParameter).map(({ initial, ...rest }, index) => {
      const [address, count] = c.graphParameterValues(id, index);
      const numbers = count > 0 ? engine.heap.floats(address, count) : toNumbers(initial);
      return { ...rest, initial: fromNumbers(rest.type, numbers) } as ParameterInfo;
    });
    this.montages = list(info.montageCount, c.graphMontage);
    this.slots = list(info.slotCount, c.graphSlot);
    this.curves = list(info.curveCount, c.graphCurve);
    this.sockets = list(info.socketCount, c.graphSocket);
    this.nodes = list(info.nodeCount, c.graphNode).map(({ inputs, inputCount, ...node }) => ({
      ...node,
      inputs: heap.array(u16, inputs, inputCount),
    }));
    this.output = info.output;
    this.motionBone = info.motionBone | 0;
    this.fingerprint = info.fingerprint;
    this.maxSnapshotSize = info.maxSnapshotSize;
    this.#parameterIds = new Map(this.parameters.map(({ name }, index) => [name, index]));
  }

  // Each gives an index into its list, and its error names the nearest valid name.

  findParameter(name: string): number {
    return this.#parameterIds.get(name) ?? this.engine.c.graphFindParameter(this.id, name);
  }

  findCurve(name: string): number {
    return this.engine.c.graphFindCurve(this.id, name);
  }

  findSocket(name: string): number {
    return this.engine.c.graphFindSocket(this.id, name);
  }

  findNode(name: string): number {
    return this.engine.c.graphFindNode(this.id, name);
  }

  findClip(name: string): Clip {
    const { engine, id } = this;
    return (
      this.clips.find((clip) => clip.name === name) ?? new Clip(engine, engine.c.graphFindClip(id, name))
    );
  }

  /** A graph like this one, with `linked` in the `linked` node of that name. */
  withLink(node: string, linked: Graph): Graph {
    return new Graph(this.engine, this.engine.c.graphWithLink(this.id, node, idIn(this.engine, linked)));
  }

  /** A graph like this one that can also play these clips as montages. */
  withClips(clips: ClipSet): Graph {
    return new Graph(this.engine, this.engine.c.graphWithClips(this.id, idIn(this.engine, clips)));
  }

  withoutClips(clips: ClipSet): Graph {
    return new Graph(this.engine, this.engine.c.graphWithoutClips(this.id, idIn(this.engine, clips)));
  }

  override dispose(): void {
    for (const part of [this.skeleton, ...this.clips]) part.dispose();
    super.dispose();
  }
}
