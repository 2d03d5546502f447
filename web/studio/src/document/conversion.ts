// Writing a setting in another of its forms, with the value that it has.
import { blendSpaceOf, montageFacts } from "lissom/authoring";
import { anatomyOf, clipNamed, factsOf, rounded, wordFor, type Context } from "./context.js";
import { firstValue } from "./defaults.js";
import { Draft, refuse, type Start } from "./draft.js";
import {
  inline,
  isObject,
  listOf,
  objectOf,
  textOf,
  valueAt,
  type Json,
  type JsonObject,
  type Path,
} from "./json.js";
import { lookUp, settingAt } from "./places.js";
import { fits, formOf, kindOf, type Schema } from "./schema.js";

export interface Converted {
  value: Json;
  /** What the new form cannot say. The menu shows it before it is chosen. */
  loss?: string;
}

/** Nothing if the value has no counterpart in that form. */
type Converter = (value: Json, draft: Draft) => Converted | undefined;

const dropping = (value: Json, lost: string[]): Converted => ({
  value,
  loss: lost.length > 0 ? `drops ${lost.join(", ")}` : undefined,
});

const ifOn = (value: Json, other: Json) => (value === true ? { value: other } : undefined);
const asOn: Converter = (value) => dropping(true, isObject(value) ? Object.keys(value) : [inline(value)]);
const asNoLimits: Converter = (value) => (value === "free" ? { value: {} } : undefined);

function markersOf(draft: Draft): JsonObject {
  const markers: Record<string, number[]> = {};
  for (const { name, time } of factsOf(draft.graph, draft.path[1])?.markers ?? [])
    (markers[name] ??= []).push(rounded(time));
  return markers;
}

/** Where a sample at "auto" is. */
function measured({ graph, path: [, node, , index] }: Draft): number[] {
  const name = graph.nodes.find(
    (one) => `/${one.name}`.endsWith(`/${node}`) && one.type === "blend_space",
  )?.name;
  const place = name === undefined ? undefined : blendSpaceOf(graph, name).places.at(Number(index));
  return place?.map((part) => rounded(part, 2)) ?? refuse("It has not been measured yet.");
}

/** By place and the kind of the new form. */
const converters: Record<string, Converter> = {
  "transitions.*.from:list"(value, { owner, item }) {
    const others = Object.keys(objectOf(owner.states)).filter((name) => name !== item.to);
    return { value: value === "*" ? others : [value] };
  },
  "states.*:null": (value, { owner, path }) =>
    owner.initial === path.at(-1)
      ? refuse("The initial state needs a pose.")
      : dropping(null, [inline(value)]),
  "samples.*.at:numbers": (value, draft) => ({ value: value === "auto" ? measured(draft) : [value, 0] }),
  "curves.*:list": (value, draft) => ({
    value: [
      [0, value],
      [rounded(draft.duration), value],
    ],
  }),
  "curves.*:number"(value) {
    const values = listOf(value).map((key) => listOf(key)[1]);
    return dropping(values[0] ?? 0, new Set(values).size > 1 ? ["the other keys"] : []);
  },
  "root_motion:object": (value) => ifOn(value, {}),
  "in_place:object": (value) => ifOn(value, {}),
  "ragdoll.bodies.*:object": (value) => ifOn(value, {}),
  "root_motion:flag": asOn,
  "in_place:flag": asOn,
  "close_loop:number": (value, draft) => ifOn(value, rounded(draft.duration)),
  "find_loop:numbers": (value) => ({ value: [0.4, 4], loss: value === true ? undefined : "turns it on" }),
  "markers:map": (_, draft) => ({ value: markersOf(draft) }),
  "translation:map": (value, { item }) =>
    item.translation
      ? { value: { "*": value } }
      : refuse("Pick a mode first; only rigs that share their bones' names have one."),
  "translation:choice": (value) =>
    dropping(
      objectOf(value)["*"] ?? "animation",
      Object.keys(objectOf(value)).filter((key) => key !== "*"),
    ),
  "samples.*.at:choice"(value, { graph, item }) {
    const canMeasure = anatomyOf(graph).feet.length > 0 || clipNamed(graph, item.clip)?.hasRootMotion;
    return canMeasure
      ? { value: "auto", loss: `replaces ${inline(value)}` }
      : refuse("There are no legs or root motion to measure.");
  },
  "samples.*.at:number": (value, draft) => (value === "auto" ? { value: measured(draft)[0] } : undefined),
  "sections:list"(_, { graph, path }) {
    if (!graph.montages.includes(String(path[1]))) refuse("The montage has not loaded.");
    const { sections } = montageFacts(graph, String(path[1]));
    return { value: sections.map(({ name, at }) => ({ name, at: rounded(at) })) };
  },
  "linear:object": asNoLimits,
  "angular:object": asNoLimits,
  "collision:number": (value, draft) => dropping(draft.length(1 / 40), [inline(value)]),
  "x:numbers": (value) => dropping([0, 0], [inline(value)]),
};

/** Between a vector's three parts and the parameter that has them. */
function vector(value: Json, to: Schema, draft: Draft): Converted | undefined {
  if (typeof value === "string" && kindOf(to) === "numbers" && to.maxItems === 3)
    return { value: ["x", "y", "z"].map((part) => `${value}.${part}`) };
  if (!Array.isArray(value) || to.names !== "parameter") return undefined;
  const name = /^(.+)\.x$/.exec(textOf(value[0]))?.[1];
  if (name !== undefined && value[1] === `${name}.y` && value[2] === `${name}.z`) return { value: name };
  const numbers = value.map((part) => (typeof part === "number" ? part : 0));
  const key = wordFor(String(draft.path.at(-1)));
  const parameter = draft.parameter(key, numbers.length === 4 ? { rotation: numbers } : numbers);
  return dropping(
    parameter,
    value.filter((part) => typeof part === "string"),
  );
}

/** A short form is the long one's main member, or the list's only item. */
function general(value: Json, from: Schema, to: Schema): Converted | undefined {
  const isLike = (a: Schema | undefined, b: Schema) => a?.type === b.type && a?.names === b.names && !b.enum;
  const mainOf = (long: Schema, short: Schema) =>
    long.required?.find((key) => isLike(long.properties?.[key], short));
  const [wrapping, unwrapping] = [mainOf(to, from), mainOf(from, to)];
  if (wrapping !== undefined) return { value: { [wrapping]: value } };
  if (unwrapping !== undefined && isObject(value))
    return dropping(
      value[unwrapping] ?? null,
      Object.keys(value).filter((key) => key !== unwrapping),
    );
  if (kindOf(to) === "list" && fits(formOf(to.items ?? {}, value), value)) return { value: [value] };
  if (Array.isArray(value) && value.length > 0 && fits(to, value[0]))
    return dropping(
      value[0],
      value
        .slice(1)
        .filter((item) => item !== 0)
        .map(inline),
    );
  return undefined;
}

export function convert(context: Context, path: Path, to: Schema): Start<Converted> {
  const setting = settingAt(context.json, path);
  const value = valueAt(context.json, path);
  const held = value === undefined ? setting.schema.default : value;
  return Draft.make(context, path, (draft) => {
    if (held === undefined) {
      const zeros = to.names === "parameter" ? vector([0, 0, 0], to, draft) : undefined;
      return zeros ?? { value: firstValue(draft, setting, to) };
    }
    const kept =
      lookUp(converters, `${setting.place}:${kindOf(to)}`)?.(held, draft) ??
      vector(held, to, draft) ??
      general(held, formOf(setting.schema, held), to);
    return kept ?? { value: firstValue(draft, setting, to), loss: `replaces ${inline(held)}` };
  });
}
