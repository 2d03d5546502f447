// Renaming a node, a state or a parameter with all its uses. The runtime finds the names in expressions.
import { readExpression } from "lissom/authoring";
import { objectOf, renameKey, valueAt, type Change, type JsonObject, type Path } from "./json.js";
import { mentionsOf, type Mention } from "./mentions.js";
import { OUTPUT } from "./positions.js";
import { UNWIRED } from "./wiring.js";

/** One use of a name. A state's has the machine that it belongs to. */
export interface Use {
  kind: string;
  name: string;
  machine?: string;
}

/** Gives the name that a use is to have. */
export type Renaming = (use: Use) => string;

function renamed({ path, text, form }: Mention, parameters: string[], renaming: Renaming): string {
  if (form.names) return renaming({ kind: form.names, name: text, machine: String(path[1]) });
  if (!form.strings) return text;
  const { names } = readExpression(text, parameters);
  return names
    .toSorted((a, b) => b.start - a.start)
    .reduce((formula, use) => formula.slice(0, use.start) + renaming(use) + formula.slice(use.end), text);
}

/** Changes the uses of names, and not what declares them. */
export function renameUses(graph: JsonObject, renaming: Renaming): Change[] {
  const parameters = Object.keys(objectOf(graph.parameters));
  return mentionsOf(graph).flatMap((mention): Change[] => {
    const text = renamed(mention, parameters, renaming);
    return text === mention.text ? [] : [[mention.path, text]];
  });
}

/** Why something cannot be given a name, if it cannot. `taken` holds the others of its kind. */
export function objectionTo(
  kind: "node" | "state" | "parameter",
  name: string,
  taken: JsonObject,
): string | undefined {
  if (name.trim() === "") return `A ${kind} needs a name.`;
  if (Object.hasOwn(taken, name)) return `There is a ${kind} of that name already.`;
  if (name === "__proto__" || (kind === "node" ? [UNWIRED, OUTPUT] : ["*"]).includes(name))
    return "That name is reserved.";
  if (kind !== "parameter")
    return /['"/]/.test(name) ? `A ${kind}'s name cannot have a quote or a slash.` : undefined;
  const { error, names } = readExpression(`${name} + 1`);
  const isWord = error === undefined && names.length === 1 && names[0].name === name && name !== "state";
  return isWord ? undefined : "A parameter's name must be one word that has no meaning in an expression.";
}

/** The first of `maps` declares the name. No changes if it does not, or if there is an objection to `to`. */
function rename(
  graph: JsonObject,
  kind: "node" | "state" | "parameter",
  maps: Path[],
  [from, to]: [string, string],
  renaming: Renaming,
): Change[] {
  const declared = objectOf(valueAt(graph, maps[0]));
  if (!Object.hasOwn(declared, from) || objectionTo(kind, to, declared) !== undefined) return [];
  // The layout may still have a place under the new name, from something that was deleted in the text.
  const keys = maps.flatMap((map): Change[] => [[[...map, to]], renameKey([...map, from], to)]);
  return [...renameUses(graph, renaming), ...keys];
}

/** A machine in a linked graph is called "LINK/NAME", so that follows its link. */
const nodeRenaming =
  (from: string, to: string): Renaming =>
  ({ kind, name }) =>
    kind === "node" && `${name}/`.startsWith(`${from}/`) ? to + name.slice(from.length) : name;

export const renameNode = (graph: JsonObject, from: string, to: string): Change[] =>
  rename(
    graph,
    "node",
    [["nodes"], ["layout", "nodes"], ["layout", "states"]],
    [from, to],
    nodeRenaming(from, to),
  );

export const renameState = (graph: JsonObject, machine: string, from: string, to: string): Change[] =>
  rename(
    graph,
    "state",
    [
      ["nodes", machine, "states"],
      ["layout", "states", machine],
    ],
    [from, to],
    (use) => (use.kind === "state" && use.machine === machine && use.name === from ? to : use.name),
  );

export const renameParameter = (graph: JsonObject, from: string, to: string): Change[] =>
  rename(graph, "parameter", [["parameters"]], [from, to], ({ kind, name }) =>
    kind === "parameter" && name === from ? to : name,
  );
