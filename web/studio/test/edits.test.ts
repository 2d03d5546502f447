// Random edits, undos and saves keep the text, the canvas, the comments and the compiled graph in agreement.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { editorReady, LoadCache, loadGraph } from "lissom/authoring";
import { demoGraph, demoModel, root, scratch } from "../../lissom/test/support.js";
import { copyNodes, pasteNodes } from "../src/document/clipboard.js";
import {
  listOf,
  moveItem,
  objectOf,
  parseObject,
  valueAt,
  type Change,
  type JsonObject,
  type Path,
} from "../src/document/json.js";
import { keepPositions, OUTPUT, positionsOf } from "../src/document/positions.js";
import { nodesOf } from "../src/document/recipes.js";
import { renameNode, renameParameter, renameState } from "../src/document/rename.js";
import { loadSchema } from "../src/document/schema.js";
import {
  connect,
  disconnect,
  editGraph,
  freeNodeName,
  removeNodes,
  upstreamOf,
  UNWIRED,
} from "../src/document/wiring.js";
import { History } from "../src/project/history.js";
import { cardsOf, titleOf } from "../src/ui/graph/cards.js";
import { arrange, tidy } from "../src/ui/graph/layout.js";
import { commentsOf, Dice, linksIn, plainGraph, withComments } from "./random.js";

loadSchema(readFileSync(join(root, "schema/graph.schema.json"), "utf8"));
await editorReady();
const [seeds, steps] = [Number(process.env.SEEDS ?? 24), 40];

const newNodes: JsonObject[] = [
  { type: "clip", clip: "Walk", rate: "1 + speed_scale" },
  { type: "blend", a: UNWIRED, b: UNWIRED, weight: 0.5 },
  { type: "select", by: 0, poses: [UNWIRED, { pose: UNWIRED }] },
  { type: "multi_blend", poses: [{ pose: UNWIRED }] },
  { type: "inertial", input: UNWIRED },
];

type Edit = (graph: JsonObject, dice: Dice) => Change[];

const namesIn = (graph: JsonObject) => cardsOf(graph).flatMap(({ name }) => (name === OUTPUT ? [] : [name]));
const some = <Item>(items: Item[], dice: Dice) => (items.length > 0 ? [dice.pick(items)] : []);
const few = (graph: JsonObject, dice: Dice) => [...new Set([0, 1].flatMap(() => some(namesIn(graph), dice)))];
const portsIn = (graph: JsonObject) =>
  cardsOf(graph).flatMap(({ name, ports }) => ports.map((port) => ({ name, port })));
const machinesIn = (graph: JsonObject) => nodesOf(graph).filter(([, { states }]) => states);
const word = (dice: Dice) => `name${dice.below(1000)}`;

const edits: Record<string, Edit> = {
  add: (graph, dice) => {
    const parameter = dice.pick(Object.keys(objectOf(graph.parameters)));
    const node = JSON.parse(
      JSON.stringify(dice.pick(newNodes)).replace("speed_scale", parameter),
    ) as JsonObject;
    return [[["nodes", freeNodeName(objectOf(graph.nodes), "added")], node]];
  },
  link: (graph, dice) => {
    const { name, port } = dice.pick(portsIn(graph));
    const sources = namesIn(graph).filter((source) => !upstreamOf(graph, source).has(name));
    const settings = port.label === "layer" ? { filters: [{ bone: "spine" }] } : {};
    return some(sources, dice).flatMap((source) => connect(graph, source, port, settings));
  },
  unlink: (graph, dice) =>
    some(
      portsIn(graph).filter(({ port }) => port.source),
      dice,
    ).flatMap(({ port }) => disconnect(port)),
  removeEntry: (graph, dice) =>
    some(
      portsIn(graph).flatMap(({ port: { entry } }): Change[] => (entry ? [[entry]] : [])),
      dice,
    ),
  remove: (graph, dice) => removeNodes(graph, few(graph, dice)),
  paste: (graph, dice) => {
    const copied = copyNodes(graph, few(graph, dice), tidy(cardsOf(graph)));
    const pasted = pasteNodes(graph, copied, [dice.below(900), dice.below(900)]);
    return pasted ? [...pasted.changes, ...keepPositions(graph, pasted.positions)] : [];
  },
  tidy: (graph) => keepPositions(graph, tidy(cardsOf(graph))),
  renameNode: (graph, dice) =>
    some(namesIn(graph), dice).flatMap((name) => renameNode(graph, name, `é ${word(dice)}`)),
  renameState: (graph, dice) =>
    some(machinesIn(graph), dice).flatMap(([name, { states }]) =>
      renameState(graph, name, dice.pick(Object.keys(objectOf(states))), word(dice)),
    ),
  renameParameter: (graph, dice) =>
    renameParameter(graph, dice.pick(Object.keys(objectOf(graph.parameters))), word(dice)),
  reorder: (graph, dice) =>
    some(machinesIn(graph), dice).map(([name, { transitions }]) => {
      const count = listOf(transitions).length;
      return moveItem(["nodes", name, "transitions", dice.below(count)], dice.below(count));
    }),
  // As the form does it: the whole vector is set.
  setVector: (graph, dice) =>
    some(
      nodesOf(graph).filter(([, { capsules }]) => capsules),
      dice,
    ).map(([name]) => {
      const path = ["nodes", name, "capsules", 0, "a"];
      return [path, listOf(valueAt(graph, path)).with(dice.below(3), dice.below(20) / 100)];
    }),
  changeForm: (graph, dice) =>
    some(
      Object.entries(objectOf(graph.parameters)).filter(([, value]) => value !== "trigger"),
      dice,
    ).map(([name, value]) => [["parameters", name], typeof value === "object" ? 0 : { number: 0 }]),
};

/** Does to plain objects what the changes should do to the text. */
function expectedAfter(text: string, changes: Change[]): unknown {
  type Parent = Record<string | number, unknown>;
  const graph = plainGraph(text);
  for (const [path, value, how] of changes) {
    const makes = value !== undefined && !how;
    let parent = graph as unknown as Parent | undefined;
    for (const key of path.slice(0, -1))
      parent = (parent && (makes ? (parent[key] ??= {}) : parent[key])) as Parent | undefined;
    const key = path[path.length - 1];
    if (!parent || !(makes || key in parent)) continue;
    const old = parent[key];
    if (makes) parent[key] = structuredClone(value);
    else if (Array.isArray(parent)) parent.splice(Number(key), 1);
    else Reflect.deleteProperty(parent, key);
    if (how === "rename") parent[value as string] = old;
    if (how === "move" && Array.isArray(parent)) parent.splice(value as number, 0, old);
  }
  const { nodes, output } = graph;
  delete nodes.unwired;
  if (JSON.stringify([nodes, output]).includes('"unwired"')) nodes.unwired = { type: "rest" };
  return graph;
}

/** All but those inside what is removed. */
function commentsToKeep(text: string, removed: Path[]): string[] {
  const tree = parseTree(text);
  const spans = removed.flatMap((path) => {
    const node = tree && findNodeAtLocation(tree, path);
    return (node?.parent?.type === "property" ? node.parent : node) ?? [];
  });
  const kept = commentsOf(text).filter(
    ({ offset }) => !spans.some((span) => offset > span.offset && offset < span.offset + span.length),
  );
  return kept.map(({ token }) => token).sort();
}

function checkCanvas(text: string) {
  const [graph, plain] = [parseObject(text) ?? {}, plainGraph(text)];
  const cards = cardsOf(graph);
  const names = [...Object.keys(plain.nodes).filter((name) => name !== UNWIRED), OUTPUT];
  assert.deepEqual(
    cards.map(({ name }) => name),
    names,
  );
  const links = cards.flatMap(({ name, ports }) =>
    ports.flatMap(({ source, label }) => (source ? [`${source} → ${titleOf(name)}: ${label}`] : [])),
  );
  assert.deepEqual(links.sort(), linksIn(plain));
  const positions = arrange(cards, positionsOf(graph));
  const boxes = cards.map((card) => ({ ...card, at: positions.get(card.name) ?? assert.fail(card.name) }));
  for (const a of boxes)
    for (const b of boxes) {
      const isApart = (p: typeof a, q: typeof a) =>
        p.at[0] + p.width <= q.at[0] || p.at[1] + p.height <= q.at[1];
      assert(a === b || isApart(a, b) || isApart(b, a), `${a.name} covers ${b.name}`);
    }
}

const file = join(scratch, "hero.json");
copyFileSync(demoModel, join(scratch, "hero.glb"));
const cache = await LoadCache.create();

/** The saved file loads, and the runtime finds the links that the canvas draws. */
async function checkSaved(text: string) {
  writeFileSync(file, text);
  const graph = await loadGraph(file, { cache });
  const cards = new Map(cardsOf(parseObject(text) ?? {}).map((card) => [card.name, card]));
  const drawn = (name: string) =>
    new Set(cards.get(name)?.ports.flatMap(({ source, spare }) => (spare ? [] : [source ?? UNWIRED])));
  assert.deepEqual(drawn(OUTPUT), new Set([graph.nodes[graph.output].name]));
  for (const { name, inputs } of graph.nodes)
    assert.deepEqual(drawn(name), new Set(inputs.map((input) => graph.nodes[input].name)), name);
  graph.dispose();
}

for (let seed = 1; seed <= seeds; ++seed)
  test(`random edits with the seed ${seed}`, async () => {
    const dice = new Dice(seed);
    const commented = withComments(readFileSync(demoGraph, "utf8"), dice, 6 + 4 * (seed % 8));
    const history = new History(seed % 3 === 0 ? commented.replaceAll("\n", "\r\n") : commented);
    const texts = [history.text];
    let place = 0;
    for (let step = 0; step < steps; ++step) {
      const action = dice.pick([
        ...Object.keys(edits),
        "link",
        "add",
        "undo",
        "undo",
        "redo",
        "save",
        "save",
      ]);
      const before = history.text;
      if (action === "save") await checkSaved(before);
      else if (action === "undo" || action === "redo") {
        history[action]();
        place = Math.max(0, Math.min(texts.length - 1, place + (action === "undo" ? -1 : 1)));
      } else {
        const changes = edits[action](parseObject(before) ?? {}, dice);
        const after = editGraph(before, changes);
        const what = `step ${step}: ${action}`;
        assert(parseObject(after), what);
        assert.deepEqual(plainGraph(after), expectedAfter(before, changes), what);
        const removed = changes.flatMap(([path, value]) => (value === undefined ? [path] : []));
        assert.deepEqual(commentsToKeep(after, []), commentsToKeep(before, removed), what);
        assert.equal(/[^\r]\n/.test(after), seed % 3 !== 0, what);
        history.change(after);
        if (after !== before) texts.splice(++place, Infinity, after);
      }
      assert.equal(history.text, texts[place]);
      checkCanvas(history.text);
    }
    await checkSaved(history.text);
  });
