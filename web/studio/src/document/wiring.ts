// A node's inputs as ports, and the edits that link them. No such edit leaves a graph that does not load.
import {
  applyChanges,
  listOf,
  objectOf,
  parseObject,
  textOf,
  valueAt,
  type Change,
  type JsonObject,
  type Path,
} from "./json.js";
import { forgetStates, freeName, hasNode, linksOf, mentionsIn, schemaOf } from "./mentions.js";
import { OUTPUT } from "./positions.js";
import { entriesOf, type Schema } from "./schema.js";

/** The `rest` node that feeds every open input. It is in the file while one needs it, and never on the canvas. */
export const UNWIRED = "unwired";

export interface Port {
  /** Where the source's name goes. For a spare port, the list or map that it adds to. */
  path: Path;
  label: string;
  /** Not there while the port is open. */
  source?: string;
  /** Linking it makes a new entry, of this schema. */
  spare?: Schema;
  /** The entry that it belongs to, if its node can do without it. */
  entry?: Path;
}

export const isPlaceholder = (graph: JsonObject, name: string): boolean =>
  name === UNWIRED && (valueAt(graph, ["nodes", name, "type"]) ?? "rest") === "rest";

export const freeNodeName = (taken: JsonObject, wanted: string): string =>
  freeName({ ...taken, [UNWIRED]: null, [OUTPUT]: null }, wanted);

/** Applies changes, and then adds or removes the node that feeds open inputs. */
export function editGraph(text: string, changes: Change[]): string {
  const edited = applyChanges(text, changes);
  const graph = edited.includes(UNWIRED) ? parseObject(edited) : undefined;
  if (!graph || !isPlaceholder(graph, UNWIRED)) return edited;
  const isNeeded = linksOf(graph).some(({ text: source }) => source === UNWIRED);
  if (isNeeded === hasNode(graph, UNWIRED)) return edited;
  return applyChanges(edited, [[["nodes", UNWIRED], isNeeded ? { type: "rest" } : undefined]]);
}

const formsIn = (schema: Schema) => schema.anyOf ?? [schema];
const isPose = (schema: Schema) => formsIn(schema).some(({ names }) => names === "node");

/** The key of an entry's pose: [] if the entry can be a bare name, and nothing if it has no pose. */
function poseIn(entry: Schema): Path | undefined {
  if (isPose(entry)) return [];
  const members = formsIn(entry).flatMap(({ properties = {} }) => Object.entries(properties));
  return members.find(([, member]) => isPose(member))?.slice(0, 1) as Path | undefined;
}

/** A linked node has a port for each of `inputs`, the names of the poses that its graph takes. */
export function portsOf(graph: JsonObject, name: string, inputs: string[] = []): Port[] {
  const portAt = (path: Path, label: string): Port => {
    const source = textOf(valueAt(graph, path));
    return { path, label, ...(hasNode(graph, source) && !isPlaceholder(graph, source) && { source }) };
  };
  if (name === OUTPUT) return [portAt(["output"], "pose")];
  const node = objectOf(valueAt(graph, ["nodes", name]));
  return Object.entries(schemaOf(graph, node).properties ?? {}).flatMap(([key, member]) => {
    const path = ["nodes", name, key];
    if (isPose(member)) return [portAt(path, key)];
    const noun = key.replace(/s$/, "");
    const entry = member.items ?? entriesOf(member);
    const spare = poseIn(entry) && entry;
    const links = mentionsIn(member, node[key], path).filter(({ form }) => form.names === "node");
    // States are removed with their transitions, in the machine's editor.
    const canLoseOne = spare && (member.items ? links.length > 1 : key !== "states");
    const ports = links.map((link): Port => {
      const index = link.path[path.length];
      const label = typeof index === "number" ? `${noun} ${index + 1}` : index;
      return { ...portAt(link.path, label), ...(canLoseOne && { entry: [...path, index] }) };
    });
    if (node.type === "linked" && key === "inputs") {
      const unknown = ports.filter(({ label }) => !inputs.includes(label));
      return [...inputs.map((input) => portAt([...path, input], input)), ...unknown];
    }
    return spare ? [...ports, { path, label: noun, spare }] : ports;
  });
}

/** A node and all that feeds it. Linking its pose to any of these would make a loop. */
export function upstreamOf(graph: JsonObject, name: string): Set<string> {
  const found = new Set([name]);
  for (const node of found) for (const { source } of portsOf(graph, node)) if (source) found.add(source);
  return found;
}

/** `settings` are what else a new entry needs. In a map it is named after its source. */
export function connect(
  graph: JsonObject,
  source: string,
  { path, spare }: Port,
  settings: JsonObject = {},
): Change[] {
  if (!spare) return [[path, source]];
  const pose = poseIn(spare)?.at(0);
  const entry = pose === undefined ? source : { ...settings, [pose]: source };
  const entries = valueAt(graph, path);
  const node = objectOf(valueAt(graph, path.slice(0, -1)));
  const isList = schemaOf(graph, node).properties?.[String(path.at(-1))].items !== undefined;
  return [[[...path, isList ? listOf(entries).length : freeName(objectOf(entries), source)], entry]];
}

export const disconnect = ({ path }: Port): Change[] => [[path, UNWIRED]];

/** What a removed node fed takes that node's first input instead, or is left open. */
export function removeNodes(graph: JsonObject, names: string[]): Change[] {
  const removed = new Set(names.filter((name) => hasNode(graph, name)));
  const heirOf = (name: string) => {
    // The text may have a loop, which the set ends.
    const line = new Set([name]);
    for (const node of line) {
      if (!removed.has(node)) return node;
      line.add(portsOf(graph, node).at(0)?.source ?? UNWIRED);
    }
    return UNWIRED;
  };
  const uses = linksOf(graph).filter(
    ({ path, text }) => removed.has(text) && !(path[0] === "nodes" && removed.has(String(path[1]))),
  );
  const places = [...removed].flatMap((name) => [
    ["nodes", name],
    ["layout", "nodes", name],
    ["layout", "states", name],
  ]);
  return [
    ...forgetStates(graph, (machine) => removed.has(machine.split("/")[0])),
    ...uses.map(({ path, text }): Change => [path, heirOf(text)]),
    ...places.filter((path) => valueAt(graph, path) !== undefined).map((path): Change => [path]),
  ];
}
