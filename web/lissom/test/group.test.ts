// A group's setters, against the same inputs given to each character.
import assert from "node:assert/strict";
import { test } from "node:test";
import { CharacterGroup, Crowd } from "lissom";
import { parseGraph } from "lissom/authoring";
import { demoGraph, failure } from "./support.js";

const graphWith = (parameters: object) =>
  parseGraph(
    JSON.stringify({
      format: 1,
      model: "hero.glb",
      parameters,
      output: "walk",
      nodes: { walk: { type: "clip", clip: "Walk", rate: "rate" } },
    }),
    demoGraph,
  );
const graph = await graphWith({ rate: 1, target: [0, 0, 0] });
const crowd = Crowd.create();
const spawn = (count: number) => Array.from({ length: count }, () => crowd.spawn(graph));

test("a group's setters do what each character's do", () => {
  // So many that their transforms do not fit the stack of temporaries.
  const [together, apart] = [spawn(1500), spawn(1500)];
  const group = new CharacterGroup(together);
  const rows = (row: (i: number) => number[]) => together.flatMap((_, i) => row(i));
  group.set("rate", Float32Array.from(rows((i) => [i / 512])));
  group.set(
    "target",
    rows((i) => [i, 2, 3]),
  );
  group.setTransform({ rotations: rows((i) => [0, Math.sin(i), 0, Math.cos(i)]) });
  group.setTransform({ positions: rows((i) => [1e9 + i, 1, -i]), scales: rows((i) => [1, 2, 1 + i]) });
  group.setLod(rows((i) => [i % 2]));
  group.setVisible(together.map((_, i) => i % 3 > 0));
  apart.forEach((character, i) => {
    character.set("rate", i / 512);
    character.set("target", { x: i, y: 2, z: 3 });
    character.setTransform({ rotation: { x: 0, y: Math.sin(i), z: 0, w: Math.cos(i) } });
    character.setTransform({ position: { x: 1e9 + i, y: 1, z: -i }, scale: { x: 1, y: 2, z: 1 + i } });
    character.setLod(i % 2);
    character.setVisible(i % 3 > 0);
  });
  crowd.tick(0.25);
  assert.deepEqual(together[7].transform().position, { x: 1e9 + 7, y: 1, z: -7 });
  assert.deepEqual(together[7].get("target"), { x: 7, y: 2, z: 3 });
  together.forEach((character, i) => {
    assert.equal(character.hash(), apart[i].hash());
    assert.deepEqual(character.save(), apart[i].save());
  });
});

test("a group's mistakes are named", async () => {
  const characters = spawn(2);
  const group = new CharacterGroup(characters);
  assert.throws(group.set.bind(group, "target", [1, 2]), failure("bad_argument", /2 characters need 6/));
  assert.throws(group.set.bind(group, "rate", [1, NaN]), failure("bad_argument", /characters\[1\]/));
  characters[1].reload(await graphWith({ before: 0, rate: 1 }));
  assert.throws(group.set.bind(group, "rate", [1, 1]), failure("bad_argument", /a group for each graph/));
  characters[1].dispose();
  assert.throws(group.setLod.bind(group, [0, 0]), failure("bad_argument", /characters\[1\].*destroyed/));
});
