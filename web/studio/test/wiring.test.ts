// The canvas's edits, on the example of every kind of node and on graphs that link each other.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { editorReady, LoadCache, openGraph } from "lissom/authoring";
import { root } from "../../lissom/test/support.js";
import { copyNodes, pasteNodes } from "../src/document/clipboard.js";
import {
  applyChanges,
  objectOf,
  parseObject,
  valueAt,
  type Change,
  type JsonObject,
} from "../src/document/json.js";
import { removeState } from "../src/document/machine.js";
import { keepPositions, OUTPUT } from "../src/document/positions.js";
import { followRemovals, followRename, isRemoval, isRename } from "../src/document/relatives.js";
import { objectionTo, renameNode, renameParameter, renameState } from "../src/document/rename.js";
import { loadSchema } from "../src/document/schema.js";
import { borrowedBy, changesToRemove } from "../src/document/upkeep.js";
import { disconnect, editGraph, removeNodes } from "../src/document/wiring.js";
import { cardsOf } from "../src/ui/graph/cards.js";
import { tidy } from "../src/ui/graph/layout.js";

loadSchema(readFileSync(join(root, "schema/graph.schema.json"), "utf8"));
await editorReady();
const cache = await LoadCache.create();
const examples = join(root, "examples/nodes");

for (const name of readdirSync(examples))
  test(`${name} still loads after any edit of the canvas`, async () => {
    const path = join(examples, name);
    const text = readFileSync(path, "utf8");
    const json = parseObject(text) ?? {};
    const fingerprintAfter = async (changes: Change[]) => {
      const { graph, problems } = await openGraph(editGraph(text, changes), path, { cache });
      assert(graph, JSON.stringify([changes, problems]));
      graph.dispose();
      return graph.fingerprint;
    };
    const cards = cardsOf(json);
    assert.equal(await fingerprintAfter(keepPositions(json, tidy(cards))), await fingerprintAfter([]));

    const names = cards.map((card) => card.name).filter((one) => one !== OUTPUT);
    const copies = pasteNodes(json, copyNodes(json, names, tidy(cards)), [0, 0]);
    assert.equal(copies?.positions.size, names.length - Number(name === "ragdoll.json"));
    const ports = cards.flatMap((card) => card.ports).filter(({ source }) => source);
    const edits = [
      copies.changes,
      ports.flatMap(disconnect),
      ...names.map((node) => removeNodes(json, [node])),
      ...names.slice(-1).map((node) => renameNode(json, node, "a new name")),
      ...Object.keys(objectOf(json.parameters)).map((parameter) =>
        renameParameter(json, parameter, "renamed"),
      ),
    ];
    for (const changes of edits) {
      assert.notEqual(changes.length, 0);
      await fingerprintAfter(changes);
    }
  });

const clipAt = (rate: string) => ({ type: "clip", clip: "speed", rate });
const machine = {
  type: "state_machine",
  initial: "move",
  states: { move: "play", still: "play" },
  transitions: [{ from: ["move", "still"], to: "move", when: "in_state('move', 'move')" }],
};
const after = (graph: JsonObject, changes: Change[]) =>
  parseObject(applyChanges(JSON.stringify(graph), changes));
const rateIn = (graph: JsonObject | undefined) => valueAt(graph, ["nodes", "play", "rate"]);

test("a rename changes the uses of that thing, and no others that are spelled the same", () => {
  const rate = "speed * speedy + curve('speed') + in_state('move', 'move') + move.x";
  const parameters = { speed: 0, speedy: 0, move: [0, 0, 0] };
  const graph = { parameters, nodes: { play: clipAt(rate), move: machine }, output: "move" };
  const quick = after(graph, renameParameter(graph, "speed", "v"));
  assert.deepEqual({ ...objectOf(valueAt(quick, ["nodes", "play"])) }, clipAt(`v${rate.slice(5)}`));
  assert.equal(rateIn(after(graph, renameParameter(graph, "move", "m"))), rate.replace("move.x", "m.x"));
  assert.equal(rateIn(after(graph, renameNode(graph, "move", "é"))), rate.replace("('move'", "('é'"));
  const going = after(graph, renameState(graph, "move", "move", "go"));
  assert.equal(rateIn(going), rate.replace("'move')", "'go')"));
  assert.deepEqual(JSON.parse(JSON.stringify(valueAt(going, ["nodes", "move"]))), {
    type: "state_machine",
    initial: "go",
    states: { go: "play", still: "play" },
    transitions: [{ from: ["go", "still"], to: "go", when: "in_state('move', 'go')" }],
  });
});

test("a name that is taken, or that an expression could not hold, is refused", () => {
  for (const name of ["", "speed", "two words", "a.x", "1st", "not", "true", "state", "a-b"])
    assert(objectionTo("parameter", name, { speed: 0 }), name);
  for (const name of ["unwired", "it's", "a/b"]) assert(objectionTo("node", name, {}), name);
  assert.equal(objectionTo("parameter", "lean_2", {}), undefined);
});

test("a rename reaches the graphs that link it and that it links", () => {
  const link = { type: "linked", graph: "part.json" };
  const main = {
    parameters: { speed: 0 },
    nodes: { play: clipAt("in_state('arms/move', 'still')"), move: machine, legs: machine, arms: link },
  };
  const part = {
    parameters: { speed: 0 },
    nodes: { play: clipAt("speed + in_state('move', 'still') + in_state('legs', 'still')"), move: machine },
  };
  const family = [
    { prefix: "", graph: main },
    { prefix: "arms/", graph: part },
  ];
  const otherAfter = (edited: number, changes: Change[]) => {
    const other = family[1 - edited];
    return after(
      other.graph,
      followRename(other, family, family[edited].prefix, changes.find(isRename) ?? assert.fail()),
    );
  };
  const { rate } = part.nodes.play;
  const quick = otherAfter(0, renameParameter(main, "speed", "v"));
  assert.deepEqual(
    [rateIn(quick), Object.keys(objectOf(quick?.parameters))],
    [rate.replace("speed", "v"), ["v"]],
  );
  assert.equal(rateIn(otherAfter(0, renameNode(main, "legs", "feet"))), rate.replace("legs", "feet"));
  assert.equal(rateIn(otherAfter(0, renameNode(main, "move", "hidden"))), rate);
  assert.equal(rateIn(otherAfter(1, renameNode(part, "move", "go"))), "in_state('arms/go', 'still')");
  assert.equal(
    rateIn(otherAfter(1, renameState(part, "move", "still", "off"))),
    "in_state('arms/move', 'off')",
  );
  assert.equal(rateIn(after(main, renameNode(main, "arms", "top"))), "in_state('top/move', 'still')");
});

test("no formula goes on asking for a state that is removed, in its own graph or a linked one", () => {
  const rate = "in_state('move', 'still') + 2 * in_state( 'move' , 'move' ) + in_state('legs', 'still')";
  const main = { nodes: { play: clipAt(rate), move: machine, legs: machine } };
  const part = { prefix: "arms/", graph: { nodes: { play: clipAt(rate) } } };
  const cases: [Change[], string][] = [
    [removeNodes(main, ["move"]), "false + 2 * false + in_state('legs', 'still')"],
    [removeState(main, "move", "still") ?? [], rate.replace("in_state('move', 'still')", "false")],
  ];
  for (const [changes, expected] of cases) {
    assert.equal(rateIn(after(main, changes)), expected);
    const followed = followRemovals(part, [{ prefix: "", graph: main }, part], "", changes.filter(isRemoval));
    assert.equal(rateIn(after(part.graph, followed)), expected);
  }
});

test("a parameter that only a linked graph reads cannot be removed", () => {
  const borrowed = borrowedBy({ parameters: { own: 0 }, nodes: { play: clipAt("own * lent") } });
  const main = { parameters: { own: 0, lent: 0 } };
  assert.equal(changesToRemove(main, ["parameters", "lent"], borrowed), undefined);
  assert.deepEqual(changesToRemove(main, ["parameters", "own"], borrowed), [[["parameters", "own"]]]);
});
