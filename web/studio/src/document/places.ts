// Which setting of the schema a path leads to.
import { objectOf, textOf, valueAt, type JsonObject, type Path } from "./json.js";
import { entriesOf, formsOf, nodeSchemas, settingsSchema, type Schema } from "./schema.js";

export interface Setting {
  schema: Schema;
  /** The path with `*` for each item and entry, from the node's type on: "state_machine.transitions.*.to". */
  place: string;
}

export function childOf({ schema, place }: Setting, key: string | number): Setting {
  const forms = formsOf(schema);
  const member = forms.find(({ properties = {} }) => Object.hasOwn(properties, key))?.properties?.[key];
  if (member) return { schema: member, place: place ? `${place}.${key}` : String(key) };
  const container = forms.find((form) => (typeof key === "number" ? form.items : form.additionalProperties));
  return { schema: container?.items ?? entriesOf(container ?? {}), place: `${place}.*` };
}

export function settingAt(json: JsonObject, path: Path): Setting {
  if (path[0] !== "nodes") return path.reduce(childOf, { schema: settingsSchema, place: "" });
  const place = textOf(objectOf(valueAt(json, path.slice(0, 2))).type);
  return path.slice(2).reduce(childOf, { schema: nodeSchemas.get(place) ?? {}, place });
}

/** The entry of a table whose key is the longest end of the place. A key that starts with "." is a whole place. */
export function lookUp<Entry>(table: Record<string, Entry>, place: string): Entry | undefined {
  const words = place.split(".");
  const ends = [`.${place}`, ...words.map((_, i) => words.slice(i).join("."))];
  const key = ends.find((end) => Object.hasOwn(table, end));
  return key === undefined ? undefined : table[key];
}

export const startsWith = (path: Path, start: Path): boolean => start.every((key, i) => path[i] === key);
export const isSamePath = (a: Path, b: Path): boolean => a.length === b.length && startsWith(a, b);
