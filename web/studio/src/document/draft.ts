// A new value in the making, with whatever else the graph needs for it to load.
import type { Graph } from "lissom";
import { bonesOf, clipsOf, slotsOf } from "./choices.js";
import {
  ancestorsOf,
  anatomyOf,
  clipNamed,
  kindOfParameter,
  motionOf,
  parametersOf,
  restPlaceOf,
  rounded,
  unusedName,
  wordFor,
  type Context,
} from "./context.js";
import {
  isObject,
  listOf,
  objectOf,
  textOf,
  valueAt,
  type Change,
  type Json,
  type JsonObject,
  type Path,
} from "./json.js";

export interface Started<Value = Json> {
  value: Value;
  /** To make along with it, such as declaring the parameter that it reads. */
  changes: Change[];
  /** A graph file to make first. */
  file?: { name: string; text: string };
}

/** A valid first value, or why there can be none. */
export type Start<Value = Json> = Started<Value> | { reason: string };

class Refusal extends Error {}

export function refuse(reason: string): never {
  throw new Refusal(reason);
}

export class Draft {
  readonly context: Context;
  readonly changes: Change[];
  file: Started["file"];
  /** Where the value is to go. */
  readonly path: Path;

  constructor(context: Context, path: Path, changes: Change[] = []) {
    [this.context, this.path, this.changes] = [context, path, changes];
  }

  static make<Value>(context: Context, path: Path, make: (draft: Draft) => Value): Start<Value> {
    const draft = new Draft(context, path);
    try {
      return { value: make(draft), changes: draft.changes, file: draft.file };
    } catch (failure) {
      if (failure instanceof Refusal) return { reason: failure.message };
      throw failure;
    }
  }

  get graph(): Graph {
    return this.context.graph ?? refuse("The graph has not loaded.");
  }

  /** The node, montage or clip that the value is in. */
  get owner(): JsonObject {
    return objectOf(valueAt(this.context.json, this.path.slice(0, 2)));
  }

  /** The path of the nearest object around the value. */
  get itemPath(): Path {
    const above = this.path.map((_, i) => this.path.slice(0, i));
    return above.findLast((path) => isObject(valueAt(this.context.json, path))) ?? [];
  }

  get item(): JsonObject {
    return objectOf(valueAt(this.context.json, this.itemPath));
  }

  /** The items of the list that the value joins. */
  get siblings(): Json[] {
    return listOf(valueAt(this.context.json, this.path.slice(0, -1)));
  }

  /** What the siblings are, or have under a key. */
  taken(key: string): (Json | undefined)[] {
    return this.siblings.map((item) => (isObject(item) ? item[key] : item));
  }

  /** A length in proportion to the character. */
  length(share: number): number {
    return Number((this.context.size * share).toPrecision(2));
  }

  /** Declares a parameter of its own. */
  parameter(wanted: string, value: Json): string {
    const fresh = this.changes.flatMap(([path]) => (path[0] === "parameters" ? [String(path[1])] : []));
    const name = unusedName(wanted, [...parametersOf(this.context).keys(), ...fresh]);
    this.changes.push([["parameters", name], value]);
    return name;
  }

  /** For what a character has only one of, such as its speed. */
  shared(name: string, value: Json): string {
    return parametersOf(this.context).get(name) === kindOfParameter(value)
      ? name
      : this.parameter(name, value);
  }

  speed(): string {
    return this.shared("speed", { number: 0, quantity: "length" });
  }

  /** A point that starts where the bone rests. */
  targetFor(bone: string): string {
    return this.parameter(`${wordFor(bone)}_target`, restPlaceOf(this.graph, bone));
  }

  /** A point in front of the bone. */
  pointAhead(bone: string): string {
    const { x, z } = this.graph.skeleton.forward;
    const place = restPlaceOf(this.graph, bone).map((at, i) =>
      rounded(at + [x, 0, z][i] * this.context.size, 2),
    );
    return this.parameter("look_target", place);
  }

  /** The previewed clip, or else one that the graph does not use yet. */
  clip(taken = this.taken("clip")): string {
    const all = [this.context.clip ?? [], clipsOf(this.context)].flat();
    const free = all.filter((name) => !taken.includes(name));
    const used = JSON.stringify([this.context.json.nodes, this.context.json.montages]);
    const unused = free.find((name) => name === this.context.clip || !used.includes(JSON.stringify(name)));
    return (
      unused ?? free.at(0) ?? all.at(0) ?? refuse("There is no clip yet. Drop a file of clips on the page.")
    );
  }

  /** A clip that travels or turns, with its root motion switched on. */
  movingClip(how: "travel" | "turn", liked: RegExp): string {
    const { graph, context } = this;
    const fitting = graph.clips.filter((clip) => {
      if (valueAt(context.json, ["clips", clip.name, "in_place"]) || this.siblings.includes(clip.name))
        return false;
      if (!clip.hasRootMotion && context.mainJson && context.mainJson !== context.json) return false;
      const { travel, turn } = motionOf(graph, clip);
      return how === "turn" ? Math.abs(turn) > 0.5 : travel > 0.1 * context.size;
    });
    const clip = fitting.find(({ name }) => liked.test(name)) ?? fitting.at(0);
    if (!clip)
      refuse(`It needs ${this.siblings.length > 0 ? "another" : "a"} clip in which the character ${how}s.`);
    if (!clip.hasRootMotion) this.changes.push([["clips", clip.name, "root_motion"], true]);
    return clip.name;
  }

  /** The bones that are these parts of the body, by their names in VRM. */
  parts(...wanted: string[]): string[] {
    const { graph } = this;
    const { parts } = anatomyOf(graph);
    return wanted.filter((part) => part in parts).map((part) => graph.skeleton.bones[parts[part]].name);
  }

  /** The picked bone, or one of these parts, or any: the first that is free and has `depth` bones above it. */
  bone(liked: string[] = ["head", "spine", "hips"], depth = 0, taken = this.taken("bone")): string {
    const all = [this.context.bone ?? [], this.parts(...liked), bonesOf(this.context).reverse()].flat();
    return (
      all.find((name) => !taken.includes(name) && ancestorsOf(this.graph, name).length >= depth) ??
      refuse("The skeleton has no bone left that would do.")
    );
  }

  ankles(): string[] {
    const { graph } = this;
    const ankles = anatomyOf(graph).feet.map(({ ankle }) => graph.skeleton.bones[ankle].name);
    return ankles.length > 0 ? ankles : refuse("The skeleton has no legs with a hip, a knee and an ankle.");
  }

  /** For nodes that bend the whole leg to move a foot. */
  hangingAnkles(): string[] {
    const { graph } = this;
    const hips = anatomyOf(graph).feet.map(({ hip }) => graph.skeleton.bones[hip].name);
    const ankles = this.ankles().filter((ankle, i) => ancestorsOf(graph, ankle).includes(hips[i]));
    return ankles.length > 0 ? ankles : refuse("The feet are IK handles, and do not hang from the knees.");
  }

  /** The hands and feet that hang from their limbs, as parts of the body. */
  limbEnds(): string[] {
    return ["leftHand", "rightHand", "leftFoot", "rightFoot"].filter((end) => {
      const [bone, top] = this.parts(end, end.replace("Hand", "UpperArm").replace("Foot", "UpperLeg"));
      return ancestorsOf(this.graph, bone).includes(top);
    });
  }

  freeAnkle(ankles = this.ankles()): string {
    const taken = this.taken("bone");
    return ankles.find((name) => !taken.includes(name)) ?? refuse("Every foot is listed.");
  }

  /** A slot that a node shows. If there is none, one is put after the output. */
  slot(taken: (Json | undefined)[] = []): string {
    const { json } = this.context;
    const slots = slotsOf(this.context);
    const free = slots.findLast((slot) => !taken.includes(slot));
    if (free !== undefined) return free;
    const slot = unusedName("action", [...slots, ...taken.map(textOf), ...Object.keys(objectOf(json.nodes))]);
    this.changes.push([["nodes", slot], { type: "slot", slot, input: json.output }], [["output"], slot]);
    return slot;
  }

  /** The seconds that the clip or montage around the value lasts. */
  get duration(): number {
    const { graph } = this.context;
    if (this.path[0] === "clips") return clipNamed(graph, this.path[1])?.duration ?? 1;
    const lengthOf = (part: Json | undefined) => {
      const { clip, from = 0, to, rate = 1 } = isObject(part) ? part : ({ clip: part } as JsonObject);
      return (Number(to ?? clipNamed(graph, clip)?.duration ?? 1) - Number(from)) / Math.abs(Number(rate));
    };
    const tracks = listOf(this.owner.tracks ?? [this.owner]).map(objectOf);
    return Math.max(
      ...tracks.map(({ clip, clips = [clip ?? null] }) =>
        listOf(clips).reduce<number>((sum, part) => sum + lengthOf(part), 0),
      ),
    );
  }

  /** Another graph file, which passes a pose on until it is edited. */
  graphFile(wanted: string): string {
    const taken = (this.context.files ?? []).map((file) => file.replace(/\.json$/, ""));
    const name = `${unusedName(wanted, taken)}.json`;
    const text =
      '{\n  "format": 1,\n  "nodes": {\n    "pose": { "type": "input", "name": "pose" }\n  },\n  "output": "pose"\n}\n';
    this.file = { name, text };
    return name;
  }
}

/** Gives the first value of a setting, or the settings that a node needs beyond its inputs. */
export type Rule<Value = Json> = (draft: Draft) => Value;
