// Edits from the form that have to change other settings too, for the graph to go on loading.
import { remembered } from "./context.js";
import { settingOf } from "./defaults.js";
import {
  listOf,
  objectOf,
  renameKey,
  valueAt,
  type Change,
  type Json,
  type JsonObject,
  type Path,
} from "./json.js";
import { removeState } from "./machine.js";
import { settingAt } from "./places.js";
import { renameNode, renameParameter, renameState, renameUses } from "./rename.js";
import { formOf, kindOf } from "./schema.js";

const follow = (json: JsonObject, kind: string | undefined, from: Json | undefined, to: string) =>
  renameUses(json, (use) => (use.kind === kind && use.name === from ? to : use.name));

const nextsOf = (json: JsonObject, sections: Path, name: Json | undefined): Path[] =>
  listOf(valueAt(json, sections)).flatMap((one, i) =>
    objectOf(one).next === name ? [[...sections, i, "next"]] : [],
  );

/** A slot's or a section's new name goes to what used the old one. */
export function changesToSet(json: JsonObject, path: Path, value: Json): Change[] {
  const [{ place }, old] = [settingAt(json, path), valueAt(json, path)];
  const nexts = place === "montages.*.sections.*.name" ? nextsOf(json, path.slice(0, -2), old) : [];
  const slots = place === "slot.slot" && typeof value === "string" ? follow(json, "slot", old, value) : [];
  return [...settingOf(json, path, value), ...slots, ...nexts.map((next): Change => [next, value])];
}

export function changesToRename(json: JsonObject, path: Path, to: string): Change[] {
  const [map, from] = [path.slice(0, -1), String(path.at(-1))];
  if (map.join() === "nodes") return renameNode(json, from, to);
  const { place, schema } = settingAt(json, map);
  if (place === "parameters") return renameParameter(json, from, to);
  if (place === "state_machine.states") return renameState(json, String(path[1]), from, to);
  const isDeclared = map.length === 1 || schema.keys === "tag";
  return [...(isDeclared ? follow(json, schema.keys, from, to) : []), renameKey(path, to)];
}

const namesUsedIn = remembered((json: JsonObject) => {
  const used = new Set<string>();
  renameUses(json, ({ kind, name }) => {
    used.add(`${kind} ${name}`);
    return name;
  });
  return used;
});

/** The parameters that a linked graph takes from those that link it. */
export const borrowedBy = (json: JsonObject): string[] =>
  [...namesUsedIn(json)]
    .flatMap((use) => /^parameter (.*)/.exec(use)?.[1] ?? [])
    .filter((name) => !Object.hasOwn(objectOf(json.parameters), name));

/** Whether an entry at the top of the file, such as a parameter, declares a name that is used elsewhere. */
function isUsed(json: JsonObject, [map, name]: Path, borrowed: string[]): boolean {
  if (map === "parameters" && borrowed.includes(String(name))) return true;
  const declares =
    ["parameters", "sockets", "montages"].includes(String(map)) ||
    valueAt(json, [map, name, "from"]) !== undefined;
  return declares && namesUsedIn(json).has(`${settingAt(json, [map]).schema.keys ?? ""} ${name}`);
}

/** Nothing if the graph cannot do without it, or it is `borrowed` by a linked one. A list goes with its last item. */
export function changesToRemove(json: JsonObject, path: Path, borrowed: string[] = []): Change[] | undefined {
  const [value, above, key] = [valueAt(json, path), path.slice(0, -1), path.at(-1)];
  const [{ place }, parent] = [settingAt(json, path), valueAt(json, above)];
  const form = formOf(settingAt(json, above).schema, parent);
  if (value === undefined || form.required?.includes(String(key))) return undefined;
  const entries = path.length === 1 ? Object.keys(objectOf(value)).map((name) => [...path, name]) : [path];
  if (path.length <= 2 && entries.some((entry) => isUsed(json, entry, borrowed))) return undefined;
  if (place === "state_machine.states.*") return removeState(json, String(path[1]), String(key));
  if (
    /^montages\.\*(\.tracks\.\*)?\.(slot|clips?|tracks)$|layers\.\*\.(filters|mask)$|^parameters\.\*\.(numbers|vectors)$/.test(
      place,
    )
  )
    return undefined;
  if (kindOf(form) === "list" && listOf(parent).length === 1) return changesToRemove(json, above);
  const nexts = place === "montages.*.sections.*" ? nextsOf(json, above, objectOf(value).name) : [];
  return [...nexts.map((next): Change => [next]), [path]];
}
