// What the graph's JSON Schema says about each setting.
import { isObject, type Json, type JsonObject, type Path } from "./json.js";

export type NameKind = "bone" | "clip" | "node";

export interface Schema {
  description?: string;
  type?: string | string[];
  names?: NameKind;
  /** What a string is, where a number would do too. */
  strings?: "expression" | "parameter";
  enum?: string[];
  const?: string;
  default?: Json;
  minimum?: number;
  maximum?: number;
  minItems?: number;
  anyOf?: Schema[];
  items?: Schema;
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | false;
  allOf?: { then: Schema }[];
}

export type Kind =
  "choice" | "name" | "text" | "flag" | "null" | "number" | "formula" | "numbers" | "list" | "object" | "map";

function without(schema: Schema, keys: string[]): Schema {
  const kept = Object.entries(schema.properties ?? {}).filter(([key]) => !keys.includes(key));
  return { ...schema, properties: Object.fromEntries(kept) };
}

export const entriesOf = (map: Schema): Schema =>
  map.additionalProperties === false ? {} : (map.additionalProperties ?? {});

/** The kinds of node that a schema describes, by type. */
function nodeSchemasIn(file: Schema): [string, Schema][] {
  const anyNode = entriesOf(file.properties?.nodes ?? {});
  return (anyNode.properties?.type.anyOf ?? []).map(({ const: type = "", description }, index) => [
    type,
    { ...without(anyNode.allOf?.[index].then ?? {}, ["type"]), description },
  ]);
}

// Both are empty until `loadSchema` is called.
export const settingsSchema: Schema = {};
export const nodeSchemas = new Map<string, Schema>();

/** Takes the text of graph.schema.json. */
export function loadSchema(text: string): void {
  const file = JSON.parse(text) as Schema;
  Object.assign(settingsSchema, without(file, ["$schema", "format", "nodes", "layout"]));
  nodeSchemas.clear();
  for (const [type, schema] of nodeSchemasIn(file)) nodeSchemas.set(type, schema);
}

let custom: { text?: string; types: string[] } = { types: [] };

/** Adds the kinds of node that a game's schema has beyond ours, in place of those added before. */
export function loadCustomNodes(text: string | undefined): string[] {
  if (text === custom.text) return custom.types;
  for (const type of custom.types) nodeSchemas.delete(type);
  custom = { text, types: [] };
  try {
    for (const [type, schema] of nodeSchemasIn(JSON.parse(text ?? "{}") as Schema)) {
      if (nodeSchemas.has(type)) continue;
      nodeSchemas.set(type, schema);
      custom.types.push(type);
    }
  } catch {
    // It is not a graph's schema. The load reports the nodes that are then unknown.
  }
  return custom.types;
}

const plainKinds: Record<string, Kind> = {
  boolean: "flag",
  null: "null",
  number: "number",
  integer: "number",
};

export function kindOf(form: Schema): Kind {
  if (form.enum) return "choice";
  if (form.names) return "name";
  if (form.minItems) return "numbers";
  if (Array.isArray(form.type)) return "formula";
  if (form.type === "array") return "list";
  if (form.type === "object") return form.properties ? "object" : "map";
  return plainKinds[form.type ?? ""] ?? "text";
}

/** The ways in which a setting can be written. */
export function formsOf(schema: Schema): Schema[] {
  const isVector = (form: Schema) => form.minItems && Array.isArray(form.type);
  return (schema.anyOf ?? [schema]).flatMap((form) =>
    isVector(form) ? [{ ...form, type: "array" }, { type: "string" }] : [form],
  );
}

export function fits(form: Schema, value: Json): boolean {
  if (form.enum) return typeof value === "string" && form.enum.includes(value);
  const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
  return [form.type].flat().some((allowed) => (allowed === "integer" ? "number" : allowed) === type);
}

export function formOf(schema: Schema, value: Json | undefined): Schema {
  const forms = formsOf(schema);
  const shown = value === undefined ? schema.default : value;
  return forms.find((form) => shown !== undefined && fits(form, shown)) ?? forms[0];
}

/** A name of each kind for new settings to start with. */
export type Suggestions = Record<NameKind, string>;

const betterThanZero: JsonObject = {
  radius: 0.1,
  normal: [0, 1, 0],
  box: [0.1, 0.1, 0.1],
  target: [0, 1, 1],
};

/** The least that can stand for a setting. */
export function firstValue(schema: Schema, names: Suggestions, key = ""): Json {
  if (schema.default !== undefined) return schema.default;
  const form = formsOf(schema)[0];
  const kind = kindOf(form);
  const better = betterThanZero[key];
  if (better !== undefined && fits(form, better)) return better;
  if (form.enum) return form.enum[0];
  if (form.names) return names[form.names];
  if (kind === "numbers") return new Array<Json>(form.minItems ?? 0).fill(0);
  if (kind === "list") return [firstValue(form.items ?? {}, names)];
  if (kind === "number" || kind === "formula") return Math.max(0, form.minimum ?? 0);
  if (kind === "flag") return true;
  if (kind === "null") return null;
  if (kind === "text") return "name";
  const required = Object.entries(form.properties ?? {}).filter(([name]) => form.required?.includes(name));
  const value = Object.fromEntries(required.map(([name, part]) => [name, firstValue(part, names, name)]));
  // A layer is refused without something to cover.
  return form.properties?.filters ? { ...value, filters: [{ bone: names.bone }] } : value;
}

/** Where a value names nodes. */
export function nodeReferences(schema: Schema, value: Json | undefined, path: Path): Path[] {
  const form = formOf(schema, value);
  if (typeof value === "string") return form.names === "node" ? [path] : [];
  if (Array.isArray(value))
    return value.flatMap((item, i) => nodeReferences(form.items ?? {}, item, [...path, i]));
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, item]) =>
    nodeReferences(form.properties?.[key] ?? entriesOf(form), item, [...path, key]),
  );
}
