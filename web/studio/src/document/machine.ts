// A state machine's arrows and places, and the edits that keep it whole.
import { unusedName, wordFor, type Context } from "./context.js";
import { firstNode } from "./defaults.js";
import { Draft, refuse, type Start } from "./draft.js";
import { firstTransition } from "./first-settings.js";
import {
  isObject,
  listOf,
  objectOf,
  textOf,
  valueAt,
  type Change,
  type Json,
  type JsonObject,
} from "./json.js";
import { forgetStates } from "./mentions.js";
import { UNWIRED } from "./wiring.js";

export const anyState = "*";
export type Point = [x: number, y: number];

export interface Arrow {
  /** Of its transition, which has an arrow from each of its states. */
  index: number;
  from: string;
  to: string;
}

export const statesOf = (machine: JsonObject): string[] => Object.keys(objectOf(machine.states));
export const sourcesOf = (transition: Json): string[] => [objectOf(transition).from].flat().map(textOf);
export const poseOf = (state: Json | undefined): string => textOf(isObject(state) ? state.pose : state);

export function arrowsOf(machine: JsonObject): Arrow[] {
  const known = [anyState, ...statesOf(machine)];
  return listOf(machine.transitions)
    .flatMap((transition, index) =>
      sourcesOf(transition).map((from) => ({ index, from, to: textOf(objectOf(transition).to) })),
    )
    .filter(({ from, to }) => known.includes(from) && known.includes(to));
}

/** Round an ellipse, so that few arrows pass under a state. */
function ring(states: string[]): Map<string, Point> {
  const count = states.length;
  const [wide, high] = [Math.max(130, 110 + 30 * count), count < 3 ? 0 : Math.max(76, 15 * count)];
  const places = states.map((name, i): [string, Point] => {
    const angle = (2 * Math.PI * i) / count;
    return [name, [Math.round(-wide * Math.cos(angle)), Math.round(-high * Math.sin(angle))]];
  });
  return new Map([...places, [anyState, [-wide - 40, -Math.max(high, 76)]]]);
}

/** The middle of each state: where it was put, or else clear of those that were. */
export function placesOf(json: JsonObject, node: string): Map<string, Point> {
  const kept = objectOf(valueAt(json, ["layout", "states", node]));
  const places = ring(statesOf(objectOf(valueAt(json, ["nodes", node]))));
  const settled: Point[] = [];
  const isKept = (name: string) => Array.isArray(kept[name]);
  for (const [name, place] of [...places].sort(([a], [b]) => Number(isKept(b)) - Number(isKept(a)))) {
    const [x, y] = isKept(name) ? listOf(kept[name]).map(Number) : place;
    const point: Point = [x || 0, y || 0];
    const isCovered = () =>
      settled.some(([u, v]) => Math.abs(u - point[0]) < 130 && Math.abs(v - point[1]) < 46);
    while (!isKept(name) && isCovered()) point[0] += 40;
    settled.push(point);
    places.set(name, point);
  }
  return places;
}

export type StateSource = { clip: string } | { node: string } | "blend_space" | "conduit";

/** The value is the state's name. The first pose takes the place of a state that has none yet. */
export function addState(context: Context, node: string, source: StateSource): Start<string> {
  return Draft.make(context, ["nodes", node, "states"], ({ owner, changes }) => {
    const make = (wanted: string, settings: JsonObject) => {
      const name = unusedName(wanted, [...Object.keys(objectOf(context.json.nodes)), UNWIRED]);
      changes.push([["nodes", name], settings]);
      return name;
    };
    let [word, pose]: [string, string | null] = ["conduit", null];
    if (source === "blend_space") {
      const space = firstNode(source, context);
      if ("reason" in space) refuse(space.reason);
      changes.push(...space.changes);
      word = pose = make(source, space.value);
    } else if (typeof source === "object") {
      word = "clip" in source ? wordFor(source.clip) : source.node;
      pose = "clip" in source ? make(word, { type: "clip", clip: source.clip }) : source.node;
    }
    const states = statesOf(owner);
    const replaces =
      pose !== null &&
      states.length === 1 &&
      objectOf(owner.states)[states[0]] === UNWIRED &&
      listOf(owner.transitions).length === 0 &&
      states[0] === "start";
    const name = unusedName(word, states);
    changes.push([["nodes", node, "states", name], pose]);
    if (replaces) changes.push([["nodes", node, "states", states[0]]], [["nodes", node, "initial"], name]);
    return name;
  });
}

/** The value is the new transition's index. */
export function addTransition(context: Context, node: string, from: string, to: string): Start<number> {
  return Draft.make(context, ["nodes", node, "transitions"], (draft) => {
    const index = listOf(draft.owner.transitions).length;
    const transition = firstTransition(draft, from, to);
    draft.changes.push([[...draft.path, index], transition]);
    return index;
  });
}

/** With its transitions. Nothing if no other state could be the initial one. */
export function removeState(json: JsonObject, node: string, state: string): Change[] | undefined {
  const machine = objectOf(valueAt(json, ["nodes", node]));
  const heir = statesOf(machine).find((name) => name !== state && objectOf(machine.states)[name] !== null);
  if (heir === undefined) return undefined;
  const changes = listOf(machine.transitions).flatMap((transition, index): Change[] => {
    const [path, sources] = [["nodes", node, "transitions", index], sourcesOf(transition)];
    if (objectOf(transition).to === state || sources.every((name) => name === state)) return [[path]];
    return sources.includes(state) ? [[[...path, "from", sources.indexOf(state)]]] : [];
  });
  if (machine.initial === state) changes.push([["nodes", node, "initial"], heir]);
  const formulas = forgetStates(json, (owner, name) => owner === node && name === state);
  return [
    ...formulas,
    ...changes.reverse(),
    [["nodes", node, "states", state]],
    [["layout", "states", node, state]],
  ];
}
