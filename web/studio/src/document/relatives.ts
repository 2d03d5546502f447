// Graphs that link each other share their parameters and can name each other's machines, so an edit may reach them all.
import { objectOf, renameKey, textOf, type Change, type JsonObject } from "./json.js";
import { forgetStates } from "./mentions.js";
import { nodesOf } from "./recipes.js";
import { renameUses, type Use } from "./rename.js";

/** A graph among those that run together. */
export interface Relative {
  /** What goes before its nodes' names: "" or "LINK/". */
  prefix: string;
  graph: JsonObject;
}

/** The files that a graph runs, each with its `linked` node or "post_process". */
export function linkedFilesOf(graph: JsonObject): [link: string, file: string][] {
  const links = nodesOf(graph).flatMap(([name, node]): [string, string][] =>
    node.type === "linked" ? [[name, textOf(node.graph)]] : [],
  );
  links.push(["post_process", textOf(graph.post_process)]);
  return links.filter(([, file]) => file !== "");
}

/** The names of the poses that a graph takes from the one that links it. */
export const inputNamesOf = (graph: JsonObject): string[] => [
  ...new Set(nodesOf(graph).flatMap(([, node]) => (node.type === "input" ? [textOf(node.name)] : []))),
];

/** Whether a change renames a parameter, a node or a state. */
export const isRename = ([path, , how]: Change): boolean =>
  how === "rename" &&
  (path.length === 2
    ? ["parameters", "nodes"].includes(String(path[0]))
    : path.length === 4 && path[0] === "nodes" && path[2] === "states");

/** Gives the prefix of the nearest graph, from `relative` up, that has a node of some name. */
function scopesOf(relative: Relative, family: Relative[]) {
  const all = new Set(family.flatMap((one) => nodesOf(one.graph).map(([name]) => one.prefix + name)));
  const above = family.map((one) => one.prefix).filter((one) => relative.prefix.startsWith(one));
  return (name: string) => above.toSorted((a, b) => b.length - a.length).find((one) => all.has(one + name));
}

/** Whether a change removes a node or a state. */
export const isRemoval = ([path, value]: Change): boolean =>
  value === undefined &&
  path[0] === "nodes" &&
  (path.length === 2 || (path.length === 4 && path[2] === "states"));

/** What `relative` needs when nodes or states are removed from the graph at `prefix`. */
export function followRemovals(
  relative: Relative,
  family: Relative[],
  prefix: string,
  removals: Change[],
): Change[] {
  const scopeOf = scopesOf(relative, family);
  return forgetStates(relative.graph, (machine, state) => {
    const full = (scopeOf(machine) ?? relative.prefix) + machine;
    return removals.some(([path]) => {
      const node = prefix + String(path[1]);
      return path.length === 2 ? `${full}/`.startsWith(`${node}/`) : full === node && state === path[3];
    });
  });
}

/** What `relative` needs when `change` renames something in the graph at `prefix`. `family` is as it was before. */
export function followRename(
  relative: Relative,
  family: Relative[],
  prefix: string,
  change: Change,
): Change[] {
  const [path, to] = [change[0].map(String), textOf(change[1])];
  const [section, subject] = path;
  const { graph } = relative;
  if (section === "parameters") {
    const declared = objectOf(graph.parameters);
    const uses = renameUses(graph, ({ kind, name }) =>
      kind === "parameter" && name === subject ? to : name,
    );
    // To give it a name that it has already would make two parameters one.
    if (Object.hasOwn(declared, to)) return [];
    return Object.hasOwn(declared, subject) ? [...uses, renameKey(path, to)] : uses;
  }

  const scopeOf = scopesOf(relative, family);
  const renamed = prefix + subject;
  return renameUses(graph, ({ kind, name, machine = "" }: Use) => {
    const node = kind === "state" ? machine : name;
    const scope = scopeOf(node);
    if (scope === undefined || !prefix.startsWith(scope)) return name;
    const full = scope + node;
    if (path.length === 4) return kind === "state" && full === renamed && name === path[3] ? to : name;
    const isRenamed = kind === "node" && `${full}/`.startsWith(`${renamed}/`);
    return isRenamed ? (prefix + to + full.slice(renamed.length)).slice(scope.length) : name;
  });
}
