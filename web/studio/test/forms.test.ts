// What the form and the editors write, without a browser.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { editorReady, parseGraph } from "lissom/authoring";
import { demoModel, root } from "../../lissom/test/support.js";
import { namesAt } from "../src/document/choices.js";
import { readCondition, writeCondition } from "../src/document/condition.js";
import { parameterKinds } from "../src/document/context.js";
import { convert } from "../src/document/conversion.js";
import { keysOfSpans, retime, setRange, spansOfKeys } from "../src/document/cuts.js";
import {
  applyChanges,
  parseObject,
  valueAt,
  type Change,
  type Json,
  type JsonObject,
  type Path,
} from "../src/document/json.js";
import { removeState } from "../src/document/machine.js";
import { withKind } from "../src/document/parameters.js";
import { settingAt } from "../src/document/places.js";
import { formsOf, kindOf, loadSchema, type Kind } from "../src/document/schema.js";
import { changesToRemove, changesToRename, changesToSet } from "../src/document/upkeep.js";

loadSchema(readFileSync(join(root, "schema/graph.schema.json"), "utf8"));
await editorReady();

const json: JsonObject = {
  parameters: { goal: [1, 2, 3], spare: 0 },
  clips: {
    Cut: { from: "Walk", range: [1, 3], events: [{ name: "step", at: 1 }], markers: { left: [0.2, 1.2] } },
  },
  montages: {
    hit: {
      slot: "body",
      clip: "Cut",
      sections: [
        { name: "a", at: 0, next: "b" },
        { name: "b", at: 0.5 },
      ],
    },
  },
  nodes: {
    idle: { type: "rest" },
    leap: { type: "rest" },
    move: {
      type: "state_machine",
      initial: "idle",
      states: { idle: "idle", jump: "leap", land: { pose: "leap", enter: "thud" } },
      transitions: [
        { from: "*", to: "jump" },
        { from: ["jump", "idle"], to: "land" },
        { from: "land", to: "idle" },
      ],
    },
    reach: { type: "two_bone_ik", input: "move", target: "goal", pole: [0, 1, 2], space: "world" },
    action: { type: "slot", slot: "body", input: "reach" },
  },
};
const context = { json, size: 1 };
const after = (changes: Change[] | undefined, ...path: Path) =>
  valueAt(parseObject(applyChanges(JSON.stringify(json), changes ?? [])), path);
const move = ["nodes", "move"];

test("another form keeps the value, or says what it loses", () => {
  const cases: [Path, Kind, Json, loss?: string][] = [
    [[...move, "states", "jump"], "object", { pose: "leap" }],
    [[...move, "states", "land"], "name", "leap", "drops enter"],
    [[...move, "states", "jump"], "null", null, 'drops "leap"'],
    [[...move, "transitions", 0, "from"], "list", ["idle", "land"]],
    [[...move, "transitions", 1, "from"], "name", "jump", 'drops "idle"'],
    [["nodes", "reach", "target"], "numbers", ["goal.x", "goal.y", "goal.z"]],
    [["nodes", "reach", "pole"], "name", "pole"],
  ];
  for (const [path, kind, value, loss] of cases) {
    const start = convert(
      context,
      path,
      formsOf(settingAt(json, path).schema).find((form) => kindOf(form) === kind) ?? {},
    );
    assert("value" in start);
    assert.deepEqual([start.value.value, start.value.loss], [value, loss]);
    if (value === "pole")
      assert.deepEqual(start.changes, [
        [
          ["parameters", "pole"],
          [0, 1, 2],
        ],
      ]);
  }
});

test("a condition is read as tests, and written back with the same meaning", () => {
  assert.deepEqual(readCondition("speed>2.4 && !armed"), {
    joiner: "and",
    tests: [
      { subject: "speed", comparison: ">", number: 2.4 },
      { subject: "armed", isNegated: true },
    ],
  });
  for (const formula of [
    "not (a and b)",
    "a and b or c < -1",
    "in_span('x or y') and (b or c)",
    "order or band",
  ])
    assert.equal(writeCondition(readCondition(formula)), formula);
  assert.deepEqual(readCondition("a and b or c").tests[0], { text: "a and b" });
});

test("a node is not offered as an input of what feeds it", () => {
  assert.deepEqual(namesAt(context, [...move, "states", "jump"], "node")?.names, ["idle", "leap", "unwired"]);
});

test("a removed state leaves no transition or initial state that names it", () => {
  assert.deepEqual(after(removeState(json, "move", "idle"), ...move), {
    type: "state_machine",
    initial: "jump",
    states: { jump: "leap", land: { pose: "leap", enter: "thud" } },
    transitions: [
      { from: "*", to: "jump" },
      { from: ["jump"], to: "land" },
    ],
  });
});

test("uses follow a renamed slot, section or clip, and what is in use cannot be removed", () => {
  const hit = ["montages", "hit"];
  assert.equal(after(changesToSet(json, ["nodes", "action", "slot"], "arms"), ...hit, "slot"), "arms");
  assert.equal(
    after(changesToSet(json, [...hit, "sections", 1, "name"], "c"), ...hit, "sections", 0, "next"),
    "c",
  );
  assert.equal(after(changesToRename(json, ["clips", "Cut"], "Lap"), ...hit, "clip"), "Lap");
  assert.equal(changesToRemove(json, ["clips", "Cut"]), undefined);
  assert.equal(changesToRemove(json, ["parameters", "goal"]), undefined);
  assert.deepEqual(after(changesToRemove(json, ["parameters", "spare"]), "parameters"), { goal: [1, 2, 3] });
});

test("events and markers stay with the motion when a clip is cut later", () => {
  assert.deepEqual(after(setRange(json, "Cut", [1.5, 3]), "clips", "Cut"), {
    from: "Walk",
    range: [1.5, 3],
    events: [{ name: "step", at: 0.5 }],
    markers: { left: [0.7] },
  });
});

test("a lap that is found keeps the markers that lie in it, and has nothing past its end", () => {
  const take = { clips: { Walk: { markers: { left: [0.5, 1.5, 2.5] }, events: [{ name: "late", at: 3 }] } } };
  const lap = parseObject(applyChanges(JSON.stringify(take), retime(take, "Walk", 0, [1, 2.1006])));
  assert.deepEqual(lap, {
    clips: { Walk: { markers: { left: [0.5] }, events: [{ name: "late", at: 1.1 }] } },
  });
});

test("contacts are the same after being written as keys", () => {
  for (const spans of [
    [],
    [
      [0, 0.4],
      [0.9, 1],
    ],
    [[0.25, 0.5]],
  ] as [number, number][][])
    assert.deepEqual(spansOfKeys(keysOfSpans(spans), 1), spans);
});

test("a parameter of any kind loads as any other, and keeps its numbers", async () => {
  const first = { vector: [1, 2, 3], quantity: "length" };
  assert.deepEqual(withKind(withKind(first, "numbers"), "vector"), first);
  const pairs = parameterKinds.flatMap((a) =>
    parameterKinds.map((b) => [`${a}_${b}`, withKind(withKind(first, a), b)] as const),
  );
  const file = {
    format: 1,
    model: demoModel,
    only_clips: ["Idle"],
    parameters: Object.fromEntries(pairs),
    nodes: { rest: { type: "rest" } },
    output: "rest",
  };
  const graph = await parseGraph(JSON.stringify(file), join(root, "graph.json"));
  assert.equal(graph.parameters.length, pairs.length);
  graph.dispose();
});
