// Where a graph names its nodes, states and parameters, found by following the schema through the document.
import { readExpression } from "lissom/authoring";
import { unusedName } from "./context.js";
import { isObject, objectOf, textOf, type Change, type Json, type JsonObject, type Path } from "./json.js";
import { entriesOf, fits, nodeSchemas, settingsSchema, type Schema } from "./schema.js";

/** A string in the graph, and what the schema says of it. */
export interface Mention {
  path: Path;
  text: string;
  form: Schema;
}

export const hasNode = (graph: JsonObject, name: string): boolean =>
  Object.hasOwn(objectOf(graph.nodes), name);

/** Of a type that no schema describes, the settings that hold a node's name are taken to be its inputs. */
export function schemaOf(graph: JsonObject, node: JsonObject): Schema {
  const known = nodeSchemas.get(textOf(node.type));
  if (known) return known;
  const inputs = Object.keys(node).filter((key) => key !== "type" && hasNode(graph, textOf(node[key])));
  const input: Schema = { type: "string", names: "node" };
  return { type: "object", properties: Object.fromEntries(inputs.map((key) => [key, input])) };
}

export function mentionsIn(schema: Schema, value: Json | undefined, path: Path = []): Mention[] {
  if (typeof value !== "string" && typeof value !== "object") return [];
  const form = (schema.anyOf ?? [schema]).find((one) => fits(one, value));
  if (!form) return [];
  if (typeof value === "string") return [{ path, text: value, form }];
  if (Array.isArray(value))
    return value.flatMap((item, i) => mentionsIn(form.items ?? {}, item, [...path, i]));
  return Object.entries(isObject(value) ? value : {}).flatMap(([key, item]) =>
    mentionsIn(form.properties?.[key] ?? entriesOf(form), item, [...path, key]),
  );
}

export function mentionsOf(graph: JsonObject): Mention[] {
  const inNodes = Object.entries(objectOf(graph.nodes)).flatMap(([name, node]) =>
    mentionsIn(schemaOf(graph, objectOf(node)), node, ["nodes", name]),
  );
  return [...mentionsIn(settingsSchema, graph), ...inNodes];
}

/** The places that take a node's pose, `output` among them. */
export const linksOf = (graph: JsonObject): Mention[] =>
  mentionsOf(graph).filter(({ form }) => form.names === "node");

/** A state that is removed is never the current one, so each `in_state` that asks for it becomes `false`. */
export function forgetStates(
  graph: JsonObject,
  isGone: (machine: string, state: string) => boolean,
): Change[] {
  return mentionsOf(graph).flatMap(({ path, text, form }): Change[] => {
    if (!form.strings || form.names || !text.includes("in_state")) return [];
    const formula = readExpression(text)
      .names.filter(({ kind, machine = "", name }) => kind === "state" && isGone(machine, name))
      .reduceRight((rest, { start, end }) => {
        const opening = [...rest.slice(0, start).matchAll(/in_state\s*\(/g)].at(-1)?.index;
        return `${rest.slice(0, opening)}false${rest.slice(rest.indexOf(")", end) + 1)}`;
      }, text);
    return formula === text ? [] : [[path, formula]];
  });
}

/** `wanted`, with a number after it if that is taken. */
export function freeName(taken: JsonObject, wanted: string): string {
  if (!Object.hasOwn(taken, wanted)) return wanted;
  const stem = wanted.replace(/_\d+$/, "");
  return unusedName(stem, [stem, ...Object.keys(taken)]);
}
