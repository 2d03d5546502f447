// For editors of graphs, such as the studio: they ask here, and work nothing out a second time. Vectors and
// lengths are in the convention of graph files. See docs/editors.md.
import type { Character } from "../character.js";
import type { Engine } from "../engine/engine.js";
import type { Handle } from "../engine/handle.js";
import { startedEngine, startEngine } from "../engine/start.js";
import type { Diagnostic } from "../error.js";
import { Graph } from "../graph.js";
import type { Vec3 } from "../math.js";
import { Clip } from "../pose.js";
import { Skeleton } from "../skeleton.js";
import { takeText } from "./buffers.js";
import { load, type FileOptions } from "./load.js";

/** Its message has no file, line or node before it. */
export interface Problem extends Diagnostic {
  /** As `read` was given it. */
  file?: string;
  line?: number;
  /** The keys and indices that lead to the value in that file. The last may be a key that should be there. */
  path: (string | number)[];
  /** The path of the file that could not be found, if that is the cause. */
  missing?: string;
  /** It warns of what is not connected yet: an unused node or parameter, or an unreachable state. */
  isLooseEnd?: true;
}

export interface OpenedGraph {
  /** Not there if any problem is an error. */
  graph?: Graph;
  problems: Problem[];
}

const takeJson = (engine: Engine, buffer: number): unknown => JSON.parse(takeText(engine, buffer));

function facts(topic: string, of?: Handle, subject = "") {
  const engine = of?.engine ?? startedEngine();
  return takeJson(engine, engine.c.webFacts(topic, of?.id ?? 0, subject));
}

/**
 * As parseGraph, but each message comes with its place, and a bad graph does not throw. `schema` is the text
 * that graph_schema wrote for a game; that game's own nodes then pass their first input on.
 */
export function openGraph(
  json: string,
  path: string | URL,
  options: FileOptions & { schema?: string } = {},
): Promise<OpenedGraph> {
  return load<OpenedGraph>(
    path,
    options,
    (engine, ...rest) => {
      const [graph, buffer] = engine.c.webOpenGraph(json, options.schema ?? "", ...rest);
      const problems = takeJson(engine, buffer) as Problem[];
      return graph === 0 ? { problems } : { graph: new Graph(engine, graph), problems };
    },
    ({ graph }) => graph?.dispose(),
  );
}

/** readExpression and dynamicsPresets need this, or any load, to have finished. */
export async function editorReady(): Promise<void> {
  await startEngine();
}

export interface ExpressionName {
  kind: "parameter" | "curve" | "event" | "sync" | "montage" | "node" | "state";
  name: string;
  /** Offsets in the formula, inside any quotes. */
  start: number;
  end: number;
  /** Of a state. */
  machine?: string;
}

export interface ExpressionFacts {
  /** A fault in its syntax. The names are then those before it. */
  error?: string;
  names: ExpressionName[];
  /** The constants, other than 0, that a parameter is compared with, divided by or clamped to. */
  limits: { parameter: string; value: number }[];
}

/** `parameters` are the graph's, of which one whose name is no plain word may be the whole formula. */
export function readExpression(formula: string, parameters: readonly string[] = []): ExpressionFacts {
  if (parameters.includes(formula))
    return { names: [{ kind: "parameter", name: formula, start: 0, end: formula.length }], limits: [] };
  const found = facts("expression", undefined, formula) as ExpressionFacts;
  const bytes = new TextEncoder().encode(formula);
  for (const name of found.names) {
    name.start = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(0, name.start)).length;
    name.end = name.start + name.name.length;
  }
  return found;
}

/** Settings by their keys in a graph file: those of a chain's first body, and those that differ in its last. */
export interface DynamicsPreset {
  body: Record<string, number>;
  tip: Record<string, number>;
}

export const dynamicsPresets = (): Record<string, DynamicsPreset> =>
  facts("preset") as Record<string, DynamicsPreset>;

/** For each layer of a `layered_blend`, each bone's weight. */
export const layerMasks = (graph: Graph, node: string): number[][] =>
  facts("mask", graph, node) as number[][];

export interface BlendSpaceFacts {
  /** Each sample's, with those at "auto" measured. */
  places: [x: number, y: number][];
  /** Three corners each. Where x wraps, a corner may be a whole period from its sample. */
  triangles: { sample: number; x: number; y: number }[][];
}

/** Of a `blend_space` or an `aim_offset`. */
export const blendSpaceOf = (graph: Graph, node: string): BlendSpaceFacts =>
  facts("space", graph, node) as BlendSpaceFacts;

/** What is guessed of a skeleton. Bones are by index, and -1 is none. */
export interface BodyFacts {
  forward: Vec3;
  /** By VRM's names, such as "hips" and "leftHand". */
  parts: Record<string, number>;
  /** Each bone's opposite, or the bone itself. */
  twins: number[];
  /** 1 for a bone on the left, -1 for one on the right. */
  sides: (-1 | 0 | 1)[];
  feet: { curve: string; hip: number; ankle: number; toe: number }[];
}

export const bodyOf = (graph: Graph): BodyFacts => facts("body", graph) as BodyFacts;

/** When one foot, such as "leftFoot", is planted. */
export interface FootContacts {
  foot: string;
  bone: number;
  spans: [from: number, to: number][];
}

export interface ClipFacts {
  duration: number;
  loopStart: number;
  /** Over the ground, as a blend space measures it. */
  velocity: Vec3;
  speed: number;
  events: { name: string; at: number; until?: number }[];
  markers: { name: string; time: number }[];
  /** The markers that "auto" would give it. */
  footfalls: { left: number[]; right: number[] };
  /** The values are at even steps from 0 through the duration. */
  curves: { name: string; values: number[] }[];
  /** From its contact curves, or else from its motion. */
  contacts: FootContacts[];
}

/** It measures the whole clip, so keep the answer. */
export const clipFacts = (graph: Graph, clip: string): ClipFacts => facts("clip", graph, clip) as ClipFacts;

/** `from` and `to` are on a clip's clock, and all other times on the montage's. */
export interface MontageFacts {
  duration: number;
  tracks: {
    slot: string;
    segments: { clip: string; start: number; end: number; from: number; to: number }[];
  }[];
  sections: { name: string; at: number; end: number; next?: string }[];
  warps: { at: number; until: number }[];
}

export const montageFacts = (graph: Graph, montage: string): MontageFacts =>
  facts("montage", graph, montage) as MontageFacts;

export interface FaceExpression {
  name: string;
  /** An index into the graph's curves. */
  curve: number;
}

/** Those that the graph declares, and a VRM's own. */
export const expressionsOf = (graph: Graph): FaceExpression[] => facts("face", graph) as FaceExpression[];

export interface WarpTarget {
  montage: string;
  /** Among that montage's warps. */
  index: number;
  at: number;
  until: number;
  /** In the world. */
  target?: Vec3;
  facing?: Vec3;
  /** The vector parameter that is the target, if it is just that. */
  parameter?: string;
}

/** Those of all montages, playing or not, by the parameters as they were last set. */
export const warpTargets = (character: Character): WarpTarget[] => facts("warp", character) as WarpTarget[];

/** A clip as its file has it. Its times are the take's own. */
export interface Take {
  /** Uncut, on the graph's skeleton. */
  clip: Clip;
  /** What the clip's `range` and `find_loop` keep. */
  kept: { from: number; to: number };
  /** Within its `range`. `gap` is how far a joint typically is between the two ends. */
  bestLoop?: { from: number; to: number; gap: number };
  contacts: FootContacts[];
  /** Only if it was retargeted. */
  source?: { file: string; skeleton: Skeleton; clip: Clip; pairs: { target: string; source: string }[] };
  dispose(): void;
}

/** For a clip of a graph's text, whose nodes may be in any state. `loop` bounds the seconds of the best loop. */
export function loadTake(
  json: string,
  path: string | URL,
  name: string,
  options: FileOptions & { loop?: readonly [shortest: number, longest: number] } = {},
): Promise<Take> {
  const [shortest, longest] = options.loop ?? [0, 0];
  return load<Take>(
    path,
    options,
    (engine, ...rest) => {
      const [clip, skeleton, source, buffer] = engine.c.webLoadTake(json, name, shortest, longest, ...rest);
      const take: Take = {
        ...(takeJson(engine, buffer) as Take),
        clip: new Clip(engine, clip),
        dispose() {
          for (const part of [take.clip, take.source?.clip, take.source?.skeleton]) part?.dispose();
        },
      };
      take.source &&= {
        ...take.source,
        skeleton: new Skeleton(engine, skeleton),
        clip: new Clip(engine, source),
      };
      return take;
    },
    (take) => {
      take.dispose();
    },
  );
}
