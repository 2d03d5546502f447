// What is known of the character when a new thing gets its first values.
import { floatsPerMatrix, Pose, toModelSpace, type Clip, type Graph } from "lissom";
import { bodyOf, clipFacts } from "lissom/authoring";
import { isObject, objectOf, type Json, type JsonObject } from "./json.js";

export interface Context {
  json: JsonObject;
  /** The main graph, if `json` is a linked one. */
  mainJson?: JsonObject;
  /** The last one that loaded. */
  graph?: Graph;
  /** About how tall the character is, in metres. */
  size: number;
  /** The node that is to feed a new one. */
  node?: string;
  /** The picked bone. */
  bone?: string;
  /** The previewed clip. */
  clip?: string;
  /** The files at hand, as the graph would name them. */
  files?: readonly string[];
}

export const parameterKinds = [
  "number",
  "flag",
  "trigger",
  "vector",
  "rotation",
  "numbers",
  "vectors",
] as const;
export type ParameterKind = (typeof parameterKinds)[number];

export function kindOfParameter(value: Json | undefined): ParameterKind {
  if (isObject(value)) return parameterKinds.find((kind) => kind in value) ?? "number";
  if (Array.isArray(value)) return "vector";
  return value === "trigger" ? "trigger" : typeof value === "boolean" ? "flag" : "number";
}

export function parametersOf({
  json,
  mainJson,
}: Pick<Context, "json" | "mainJson">): Map<string, ParameterKind> {
  const declared = { ...objectOf(mainJson?.parameters), ...objectOf(json.parameters) };
  return new Map(Object.entries(declared).map(([name, value]) => [name, kindOfParameter(value)]));
}

export function unusedName(wanted: string, taken: Iterable<string>): string {
  const names = new Set(taken);
  let name = wanted;
  for (let number = 2; names.has(name); ++number) name = `${wanted}_${number}`;
  return name;
}

/** A plain word for a clip or a bone: "Armature|Run Fast" gives "run_fast". */
export function wordFor(name: string): string {
  const last = name.replace(/\/(mixamo\.com|#\d+)$/, "").replace(/.*[|/:]/, "");
  const word =
    last
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.join("_") ?? "clip";
  return /^\d/.test(word) ? `clip_${word}` : word;
}

export const rounded = (value: number, decimals = 3): number => Number(value.toFixed(decimals)) + 0;

/** For what the form asks again at each of its rows. */
export function remembered<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    const value = values.get(key) ?? compute(key);
    values.set(key, value);
    return value;
  };
}

function modelPose(graph: Graph, clip?: Clip, time = 0) {
  const local = Pose.create(graph.skeleton);
  clip?.sample(time, local);
  const matrices = toModelSpace(local);
  local.dispose();
  return (bone: number) => matrices.subarray(bone * floatsPerMatrix, (bone + 1) * floatsPerMatrix);
}

export const anatomyOf = remembered(bodyOf);
const restPoseOf = remembered((graph: Graph) => modelPose(graph));
const factsByClip = remembered((graph: Graph) => remembered((clip: Clip) => clipFacts(graph, clip.name)));

export const clipNamed = (graph: Graph | undefined, name: Json | undefined): Clip | undefined =>
  graph?.clips.find((clip) => clip.name === name);

export function factsOf(
  graph: Graph | undefined,
  name: Json | undefined,
): ReturnType<typeof clipFacts> | undefined {
  const clip = clipNamed(graph, name);
  return graph && clip && factsByClip(graph)(clip);
}

/** In model space. */
export function restPlaceOf(graph: Graph, bone: string): number[] {
  const index = graph.skeleton.bones.findIndex(({ name }) => name === bone);
  const matrix = restPoseOf(graph)(Math.max(0, index));
  return [3, 7, 11].map((i) => rounded(matrix[i]));
}

/** The bones above one, nearest first. */
export function ancestorsOf(graph: Graph | undefined, bone: Json | undefined): string[] {
  const bones = graph?.skeleton.bones ?? [];
  const above: string[] = [];
  for (let at = bones.find(({ name }) => name === bone)?.parent ?? -1; at >= 0; at = bones[at].parent)
    above.push(bones[at].name);
  return above;
}

/** The metres and radians by which a clip leaves the character moved, or would with `root_motion`. */
export function motionOf(graph: Graph, clip: Clip): { travel: number; turn: number } {
  if (clip.hasRootMotion) {
    const { translation, yaw } = clip.sampleRoot(clip.duration);
    return { travel: Math.hypot(translation.x, translation.z), turn: yaw };
  }
  if (graph.motionBone < 0) return { travel: 0, turn: 0 };
  const [a, b] = [0, clip.duration].map((time) => modelPose(graph, clip, time)(graph.motionBone));
  // These are elements of b times the transpose of a, which is the turn from one to the other.
  const element = (row: number, column: number) =>
    [0, 1, 2].reduce((sum, k) => sum + b[4 * row + k] * a[4 * column + k], 0);
  const turn = Math.atan2(element(0, 2) - element(2, 0), element(0, 0) + element(2, 2));
  const staysUpright = element(1, 1) > 0.7 * Math.hypot(element(0, 1), element(1, 1), element(2, 1));
  return { travel: Math.hypot(b[3] - a[3], b[11] - a[11]), turn: staysUpright ? turn : 0 };
}
