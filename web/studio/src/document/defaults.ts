// First values for new nodes, items and entries, such that the graph still loads.
import { keysAt, namesAt } from "./choices.js";
import { unusedName, wordFor, type Context } from "./context.js";
import { Draft, refuse, type Start, type Started } from "./draft.js";
import { firstNodes } from "./first-nodes.js";
import { firstSettings, rivals } from "./first-settings.js";
import { objectOf, textOf, valueAt, type Change, type Json, type JsonObject, type Path } from "./json.js";
import { childOf, lookUp, settingAt, type Setting } from "./places.js";
import { formOf, formsOf, kindOf, nodeSchemas, type Schema } from "./schema.js";
import { UNWIRED } from "./wiring.js";

/** Runs `make` for a value further in, which adds its needs to those of `draft`. */
function within<Value>(draft: Draft, key: string | number, make: (draft: Draft) => Value): Value {
  const inner = new Draft(draft.context, [...draft.path, key], draft.changes);
  const value = make(inner);
  draft.file ??= inner.file;
  return value;
}

function firstName(draft: Draft, kind: string | undefined): string {
  if (kind === "node") return UNWIRED;
  if (kind === "clip") return draft.clip();
  if (kind === "slot") return draft.slot();
  const choices = namesAt(draft.context, draft.path, kind);
  if (kind === "bone" && choices?.names.includes(draft.bone())) return draft.bone();
  const free = choices?.names.find((name) => !draft.siblings.includes(name));
  if (choices && !choices.isOpen) return free ?? refuse(`There is no ${kind ?? "name"} to pick.`);
  return free ?? unusedName(kind ?? "name", draft.siblings.map(textOf));
}

function requiredMembers(draft: Draft, setting: Setting, form: Schema, given: JsonObject = {}): JsonObject {
  const members = (form.required ?? []).map((key): [string, Json] => [
    key,
    given[key] ?? within(draft, key, (inner) => firstValue(inner, childOf(setting, key))),
  ]);
  return { ...Object.fromEntries(members), ...given };
}

function fromSchema(draft: Draft, setting: Setting, form: Schema): Json {
  const { minimum = -Infinity, maximum = Infinity } = form.items ?? form;
  const zero = Math.min(maximum, Math.max(0, minimum));
  switch (kindOf(form)) {
    case "choice":
      return form.enum?.[0] ?? null;
    case "name":
    case "text":
      return firstName(draft, form.names);
    case "numbers":
      return new Array<Json>(form.minItems ?? 0).fill(zero);
    case "list":
      return [within(draft, 0, (inner) => firstValue(inner, childOf(setting, 0)))];
    case "map":
      return {};
    case "object":
      return requiredMembers(draft, setting, form);
    case "flag":
      return true;
    case "null":
      return null;
    default:
      return form.default ?? zero;
  }
}

/** With `wanted`, in that one of the setting's forms. */
export function firstValue(draft: Draft, setting: Setting, wanted?: Schema): Json {
  const { schema, place } = setting;
  const form = wanted ?? formsOf(schema)[0];
  const special = lookUp(firstSettings, `${place}:${kindOf(form)}`);
  if (special) return special(draft);
  const before = draft.changes.length;
  const ruled = lookUp(firstSettings, place)?.(draft);
  if (ruled !== undefined && (!wanted || kindOf(formOf(schema, ruled)) === kindOf(wanted))) return ruled;
  draft.changes.length = before;
  return fromSchema(draft, setting, form);
}

/** A node of that type, fed by `context.node` if it takes a pose. */
export function firstNode(type: string, context: Context): Start<JsonObject> {
  const schema = nodeSchemas.get(type) ?? {};
  // No node has an empty name, so there is nothing yet for a rule to find at this path.
  return Draft.make(context, ["nodes", ""], (draft) => {
    const input = schema.required?.find((key) => schema.properties?.[key].names === "node");
    const given = {
      ...(input && { [input]: context.node ?? UNWIRED }),
      ...lookUp(firstNodes, type)?.(draft),
    };
    const settings = requiredMembers(draft, { schema, place: type }, schema, given);
    if (type === "select") settings.poses = [context.node ?? UNWIRED, UNWIRED];
    if (type === "multi_blend") settings.poses = [{ pose: context.node ?? UNWIRED }];
    return { type, ...settings };
  });
}

/** For a setting that is left out, the next item of a list, or an entry of a map. */
export const firstAt = (context: Context, path: Path): Start =>
  Draft.make(context, path, (draft) => firstValue(draft, settingAt(context.json, path)));

/** The keys that a map can be given: those to pick from, and then a new name where one is allowed. */
export function newKeysAt(context: Context, path: Path, map: Schema): { picked: string[]; fresh?: string } {
  const choices = keysAt(context, path, map.keys);
  const taken = Object.keys(objectOf(valueAt(context.json, path)));
  const montage = map.keys === "montage" && Draft.make(context, path, (draft) => wordFor(draft.clip()));
  const word = montage && "value" in montage ? montage.value : String(path.at(-1)).replace(/s$/, "");
  const fresh = unusedName(word, [...taken, ...(choices?.names ?? [])]);
  return { picked: choices?.names ?? [], fresh: choices?.isOpen === false ? undefined : fresh };
}

/** The changes that set a value, with what it needs and without what cannot stand beside it. */
export function settingOf(json: JsonObject, path: Path, value: Json | undefined): Change[] {
  const gone =
    value === undefined || value === false
      ? []
      : path.flatMap((key, depth) => {
          const parent = path.slice(0, depth);
          const groups = lookUp(rivals, settingAt(json, parent).place) ?? [];
          const others = groups.filter((group) => group.includes(String(key))).flat();
          return others.filter((other) => other !== key).map((other) => [...parent, other]);
        });
  const additive = [...path.slice(0, 2), "additive"];
  const needsAdditive =
    path[0] === "montages" && Boolean(value) && ["base", "mesh_space_rotation"].includes(String(path[2]));
  const needed: Change[] = needsAdditive && valueAt(json, additive) !== true ? [[additive, true]] : [];
  return [
    ...needed,
    [path, value],
    ...gone.filter((other) => valueAt(json, other) !== undefined).map((other): Change => [other]),
  ];
}

export const changesOf = (json: JsonObject, path: Path, { value, changes }: Started): Change[] => [
  ...changes,
  ...settingOf(json, path, value),
];
