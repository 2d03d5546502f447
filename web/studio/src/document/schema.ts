// What the graph's JSON Schema says about each setting.
import type { Json } from "./json.js";

export interface Schema {
  description?: string;
  type?: string | string[];
  /** What kind of thing a string names, such as "bone". */
  names?: string;
  /** The same for a map's keys. */
  keys?: string;
  /** What a string is, where a number would do too. */
  strings?: "expression" | "parameter";
  enum?: string[];
  const?: string;
  default?: Json;
  minimum?: number;
  maximum?: number;
  minItems?: number;
  maxItems?: number;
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
    isVector(form)
      ? [
          { ...form, type: "array" },
          { type: "string", names: "parameter" },
        ]
      : [form],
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
