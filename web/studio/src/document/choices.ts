// The names that a setting, or a key of a map, can be picked from.
import { expressionsOf } from "lissom/authoring";
import {
  ancestorsOf,
  anatomyOf,
  parametersOf,
  remembered,
  type Context,
  type ParameterKind,
} from "./context.js";
import {
  isObject,
  listOf,
  objectOf,
  textOf,
  valueAt,
  type Json,
  type JsonObject,
  type Path,
} from "./json.js";
import { linksOf } from "./mentions.js";
import { lookUp, settingAt } from "./places.js";
import { UNWIRED } from "./wiring.js";

export interface Choices {
  names: string[];
  /** A name that is not listed is allowed too, as for a new sync group. */
  isOpen: boolean;
}

const keysOf = (value: Json | undefined) => Object.keys(objectOf(value));
const sorted = (names: Iterable<string>) =>
  [...new Set(names)].filter(Boolean).sort((a, b) => a.localeCompare(b, "en", { numeric: true }));

/** Every string that is written under one of these keys. */
function written(value: Json | undefined, keys: string[], isWanted = false): string[] {
  if (typeof value === "string") return isWanted ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => written(item, keys, isWanted));
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, item]) => written(item, keys, keys.includes(key)));
}

const usersIn = remembered((json: JsonObject) => {
  const users = new Map<Json | undefined, string[]>();
  for (const { path, text } of linksOf(json)) users.set(text, [...(users.get(text) ?? []), String(path[1])]);
  return users;
});

/** The nodes that can feed `user` without making a loop. */
function feedersOf(json: JsonObject, user: string | number | undefined): string[] {
  const users = usersIn(json);
  const above = new Set([user]);
  for (const name of above) for (const next of users.get(name) ?? []) above.add(next);
  return [...new Set([...keysOf(json.nodes), UNWIRED])].filter((name) => !above.has(name));
}

export const bonesOf = ({ graph }: Context): string[] => graph?.skeleton.bones.map(({ name }) => name) ?? [];
export const clipsOf = ({ graph }: Context): string[] => sorted(graph?.clips.map(({ name }) => name) ?? []);

export const slotsOf = ({ json, graph }: Context): string[] => [
  ...new Set([...written(json.nodes, ["slot"]), ...(graph?.slots ?? [])]),
];

export const parametersOfKind = (context: Context, ...kinds: ParameterKind[]): string[] =>
  [...parametersOf(context)].filter(([, kind]) => kinds.includes(kind)).map(([name]) => name);

/** `owner` is the node, montage or clip that a setting is in, and `item` the nearest object around it. */
type Lister = (context: Context, owner: JsonObject, item: JsonObject, path: Path) => string[];

const filesLike =
  (pattern: RegExp): Lister =>
  ({ files = [] }) =>
    files.filter((file) => pattern.test(file));

const closedKinds: Record<string, Lister> = {
  node: ({ json }, _owner, _item, path) => feedersOf(json, path[0] === "nodes" ? path[1] : undefined),
  bone: (context) => sorted(bonesOf(context)),
  clip: clipsOf,
  state: (_, { states }) => keysOf(states),
  parameter: (context) => parametersOfKind(context, "vector"),
  socket: ({ json, graph }) => sorted([...keysOf(json.sockets), ...(graph?.sockets ?? [])]),
  section: (_, { sections }) => written(sections, ["name"]),
  slot: slotsOf,
  tag: (_, { tags }) => keysOf(tags),
};

const openKinds: Record<string, Lister> = {
  clips: clipsOf,
  curve: ({ json, graph }) => sorted([...keysOf(json.curves), ...(graph?.curves ?? [])]),
  event: ({ json }) =>
    sorted([
      ...written(json, ["enter", "exit", "event", "blend_out_event"]),
      ...[json.clips, json.montages].flatMap((all) =>
        Object.values(objectOf(all)).flatMap((one) => written(objectOf(one).events, ["name"])),
      ),
    ]),
  sync: ({ json }) => sorted(written(json.nodes, ["sync"])),
  group: (_, owner) => sorted(written(owner, ["groups"])),
  marker: () => ["left", "right"],
  file: filesLike(/\.(glb|gltf|vrm|fbx|bvh)$/i),
  graph: filesLike(/\.json$/i),
};

const above: Lister = ({ graph }, _, { bone }) => ancestorsOf(graph, bone);

const below: Lister = (context, _, { bone, end }) => {
  const all = bonesOf(context).filter((name) =>
    [name, ...ancestorsOf(context.graph, name)].includes(textOf(bone)),
  );
  return end ? all.filter((name) => name === end || ancestorsOf(context.graph, end).includes(name)) : all;
};

const partsOf = ({ graph }: Context, pattern: RegExp) =>
  Object.entries(graph ? anatomyOf(graph).parts : {})
    .filter(([part]) => pattern.test(part))
    .map(([, bone]) => graph?.skeleton.bones[bone].name ?? "");

/** Places that take fewer names than their kind has. Those that end in "{}" are for a map's keys. */
const narrowed: Record<string, Lister> = {
  "state_machine.initial": (_, { states }) =>
    keysOf(states).filter((name) => objectOf(states)[name] !== null),
  "transitions.*.from": (_, { states }) => ["*", ...keysOf(states)],
  ".clips.*.from": (context) =>
    clipsOf(context).filter((name) => valueAt(context.json, ["clips", name, "from"]) === undefined),
  ".expressions.*.curves{}": ({ json, graph }) => {
    const expressions = [
      ...keysOf(json.expressions),
      ...(graph ? expressionsOf(graph) : []).map(({ name }) => name),
    ];
    return sorted(graph?.curves ?? []).filter((name) => !expressions.includes(name));
  },
  "fit_capsules.*": ({ graph }) =>
    (graph?.skeleton.bones ?? []).filter(({ bounds: { min, max } }) => min.x < max.x).map(({ name }) => name),
  joint: (...given) => above(...given).slice(0, -1),
  "two_bone_ik.root": (...given) => above(...given).slice(1),
  "*.root": (...given) => above(...given).slice(1),
  "chain_ik.root": above,
  "chain_ik.limits{}": ({ graph }, { bone, root }) => {
    const chain = ancestorsOf(graph, bone);
    return chain.slice(0, chain.indexOf(textOf(root)) + 1);
  },
  "body_ik.limits{}": (context) => partsOf(context, /^(spine|chest|neck|head)$|(Upper|Lower)(Arm|Leg)$/),
  "look_at.spread{}": above,
  "pose_driver.relative_to": above,
  "chains.*.end": (context, owner, { bone }, path) => below(context, owner, { bone }, path),
  "chains.*.bodies{}": (context, owner, chain, path) =>
    chain.end ? below(context, owner, chain, path).slice(0, -1) : [textOf(chain.bone)],
  "links.*.bones.*": (_, { chains }) => listOf(chains).map((chain) => textOf(objectOf(chain).bone)),
  "trajectory.positions": (context) => parametersOfKind(context, "vectors"),
  "trajectory.facings": (context) => parametersOfKind(context, "vectors"),
};

/** Places that declare a name, where others of their kind use one. */
const declaring = {
  ".expressions{}": true,
  "animations.*.name": true,
  "slot.slot": true,
  "sections.*.name": true,
  "clips.*.name": true,
  "states{}": true,
  "tags{}": true,
  ".sockets{}": true,
  ".parameters{}": true,
};

function choices(context: Context, path: Path, place: string, kind = ""): Choices | undefined {
  if (lookUp(declaring, place)) return undefined;
  const closed = lookUp(narrowed, place) ?? lookUp(closedKinds, kind);
  const list = closed ?? lookUp(openKinds, kind);
  const around = path.map((_, i) => valueAt(context.json, path.slice(0, i))).filter(isObject);
  const owner = objectOf(valueAt(context.json, path.slice(0, 2)));
  return list && { names: list(context, owner, around.at(-1) ?? {}, path), isOpen: !closed };
}

/** Nothing if the setting is free text. */
export const namesAt = (context: Context, path: Path, kind: string | undefined): Choices | undefined =>
  choices(context, path, settingAt(context.json, path).place, kind);

/** The keys that a map lacks. Nothing if a key declares a new name. */
export function keysAt(context: Context, path: Path, kind: string | undefined): Choices | undefined {
  const found = choices(context, path, `${settingAt(context.json, path).place}{}`, kind);
  const map = objectOf(valueAt(context.json, path));
  const taken = path.at(-1) === "pairs" ? Object.entries(map).flat() : Object.keys(map);
  return found && { ...found, names: found.names.filter((name) => !taken.includes(name)) };
}
