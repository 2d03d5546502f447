import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Character, Pose, toModelSpace, type Graph } from "lissom";
import * as editor from "lissom/authoring";
import {
  assertNear,
  data,
  demoGraph,
  demoModel,
  failure,
  native,
  needsData,
  root,
  scratch,
} from "./support.js";

const beside = join(root, "demo/new.json");
const hero = await editor.loadGraph(demoGraph);
const graphText = (members: object) => JSON.stringify({ format: 1, model: "hero.glb", ...members });
const boneOf = (name: string) => hero.skeleton.find(name);

function played(graph: Graph, frames: number) {
  const character = Character.create(graph, { trace: true });
  for (let frame = 0; frame < frames; ++frame) character.tick(1 / 60);
  return character;
}

test("a bad graph gives problems with their places, and lists the files that are missing", async () => {
  const text = graphText({
    animations: ["late.fbx"],
    nodes: { a: { type: "clip", clip: "Rnu" } },
    output: "a",
  });
  const read = (path: string) => Promise.resolve(path === "hero.glb" ? readFileSync(demoModel) : undefined);
  assert.deepEqual(await editor.openGraph(text, "new.json", { read }), {
    problems: [
      { message: "late.fbx: no such file", missing: "late.fbx", path: ["animations", 0] },
      { message: 'no clip "Rnu"; did you mean "Run"?', path: ["nodes", "a", "clip"] },
    ].map((problem) => ({ severity: "error", file: "new.json", line: 1, ...problem })),
  });
});

test("a graph that is opened with a layout plays as the plain one", async () => {
  const text = readFileSync(demoGraph, "utf8").replace(/}\s*$/, ', "layout": {"nodes": {"idle": [1, 2]}}}');
  const { graph, problems } = await editor.openGraph(text, demoGraph);
  assert(graph);
  assert.deepEqual(problems, []);
  assert.equal(graph.fingerprint, hero.fingerprint);
  assert.equal(played(graph, 30).hash(), played(hero, 30).hash());
});

test("a game's own node loads from its schema", async () => {
  const schema = (await editor.graphSchema()).replaceAll('"mirror"', '"flip"');
  const nodes = { run: { type: "clip", clip: "Run" }, own: { type: "flip", input: "run" } };
  const text = graphText({ nodes, output: "own" });
  assert.deepEqual((await editor.openGraph(text, beside)).problems[0].path, ["nodes", "own", "type"]);
  const { graph } = await editor.openGraph(text, beside, { schema });
  assert(graph);
  const plain = await editor.parseGraph(graphText({ nodes: { run: nodes.run }, output: "run" }), beside);
  assert.equal(played(graph, 10).hash(), played(plain, 10).hash());
});

test("an expression's names are at JavaScript's offsets", () => {
  const formula = "größe > 2 and curve('笑😀') < clamp(speed, -1, 4)";
  const { names, limits, error } = editor.readExpression(formula);
  assert.equal(error, undefined);
  assert.deepEqual(
    names.map(({ kind, start, end }) => `${kind} ${formula.slice(start, end)}`),
    ["parameter größe", "curve 笑😀", "parameter speed"],
  );
  assert.deepEqual(
    limits.map(({ parameter, value }) => `${parameter} ${value}`),
    ["größe 2", "speed -1", "speed 4"],
  );
  assert.equal(editor.readExpression("top speed", ["top speed"]).names[0].end, 9);
});

test("a preset's values, written out, give the preset's poses", async () => {
  const hashWith = async (chain: object) => {
    const chains = [{ bone: "hair_1", end: "hair_5", ...chain }];
    const nodes = { run: { type: "clip", clip: "Run" }, hair: { type: "dynamics", input: "run", chains } };
    return played(await editor.parseGraph(graphText({ nodes, output: "hair" }), beside), 30).hash();
  };
  const { cone, twist, ...rest } = editor.dynamicsPresets().pendant.body;
  assert.equal(await hashWith({ ...rest, angular: { cone, twist } }), await hashWith({ preset: "pendant" }));
  assert.deepEqual(Object.keys(editor.dynamicsPresets()), ["hair", "tail", "cape", "pendant"]);
});

test("a mask eases in over a filter's depth, and a space has its triangles", () => {
  const [mask] = editor.layerMasks(hero, "body");
  assert.deepEqual(
    ["hips", "spine", "chest", "hand_l", "thigh_r"].map((name) => mask[boneOf(name)]),
    [0, 0.5, 1, 1, 0],
  );
  const { places, triangles } = editor.blendSpaceOf(hero, "aim");
  assert.deepEqual(places[3], [0, 45]);
  const corners = triangles.map((triangle) =>
    triangle
      .map(({ sample }) => sample)
      .sort()
      .join(""),
  );
  assert.deepEqual(corners.sort(), ["013", "014", "023", "024"]);
  assert.throws(() => editor.layerMasks(hero, "aim"), failure("bad_argument", /has no layers/));
});

test("a body has its parts, sides and feet", () => {
  const { parts, twins, sides, feet } = editor.bodyOf(hero);
  assert.equal(parts.leftHand, boneOf("hand_l"));
  assert.equal(twins[boneOf("shin_r")], boneOf("shin_l"));
  assert.deepEqual(
    ["toe_l", "head", "hand_r"].map((name) => sides[boneOf(name)]),
    [1, 0, -1],
  );
  assert.deepEqual(
    feet.map(({ ankle }) => ankle),
    [boneOf("foot_l"), boneOf("foot_r")],
  );
});

test("the demo's walk has its speed, markers and contacts", () => {
  const { speed, markers, events, contacts } = editor.clipFacts(hero, "Walk");
  assertNear([speed], [1.4], 0.02);
  assert.deepEqual(markers, [
    { name: "left", time: 0 },
    { name: "right", time: 0.5 },
  ]);
  assert.deepEqual(
    events.map(({ at }) => at),
    [0, 0.5],
  );
  const plantedAt = (time: number) =>
    contacts
      .filter(({ spans }) => spans.some(([from, to]) => from <= time && time <= to))
      .map(({ foot }) => foot);
  assert.deepEqual([plantedAt(0.25), plantedAt(0.75)], [["leftFoot"], ["rightFoot"]]);
});

test("a montage has its segments, and its warps follow their parameters", async () => {
  const course = await editor.loadGraph(join(root, "demo/course.json"));
  const [{ segments }] = editor.montageFacts(course, "lunge").tracks;
  assert.deepEqual(
    segments.map(({ clip }) => clip),
    ["Switch", "Lunge", "Sheathe"],
  );
  assertNear([segments[1].start], [course.findClip("Switch").duration], 1e-6);
  const character = Character.create(course);
  character.set("enemy", { x: 1, y: 2, z: 3 });
  assert.deepEqual(editor.warpTargets(character)[0], {
    montage: "lunge",
    index: 0,
    at: 1.63,
    until: 1.86,
    target: { x: 1, y: 2, z: 3 },
    parameter: "enemy",
  });
});

test("a face's expressions are among the curves", async () => {
  const expressions = { sleepy: { curves: { "eyes/blink": 0.5 } } };
  const graph = await editor.parseGraph(
    graphText({ expressions, nodes: { r: { type: "rest" } }, output: "r" }),
    beside,
  );
  assert.deepEqual(editor.expressionsOf(graph), [{ name: "sleepy", curve: graph.findCurve("sleepy") }]);
});

test("a matcher shows the path that it was asked for", async () => {
  const character = played(await editor.loadGraph(join(root, "examples/nodes/motion_matching.json")), 0);
  for (let frame = 0; frame < 240; ++frame) {
    character.set("velocity", { x: 0, y: 0, z: 1.4 });
    character.tick(1 / 60);
  }
  const wanted = character.inspect().flatMap(({ shapes }) => shapes.filter(({ role }) => role === "wanted"));
  const end = wanted.at(-1)?.b;
  assert(end);
  // It looks one second ahead.
  assertNear([Math.hypot(end.x, end.z)], [1.4], 0.03);
});

test("a starter takes files of clips, and a retargeted take comes with its source", needsData, async () => {
  const model = join(data, "vrm/Godette.vrm");
  const animations = ["Male1_A1_Stand", "Male1_B3_Walk"].map((name) => `../locomotion/${name}.bvh`);
  const text = await editor.starterGraph(model, { animations });
  assert.match(text, /"idle": { "type": "clip", "clip": "Male1_A1_Stand"/);
  const take = await editor.loadTake(text, join(data, "vrm/new.json"), "Male1_B3_Walk");
  assert(take.source);
  assert.equal(join(take.source.file), join(data, "locomotion/Male1_B3_Walk.bvh"));
  assert.equal(take.source.clip.duration, take.clip.duration);
  assert(take.kept.to - take.kept.from < take.clip.duration);
  const { skeleton, clip, pairs } = take.source;
  assert(pairs.some(({ source }) => source === "LeftFoot"));
  const pose = Pose.create(skeleton);
  clip.sample(1, pose);
  assert.equal(toModelSpace(pose).length, toModelSpace(Pose.create(skeleton)).length);
  take.dispose();
  assert(clip.disposed);

  const written = join(scratch, "starter.json");
  native("lissom", "new", model, "--animations", join(data, "locomotion/Male1_B3*.bvh"), "-o", written);
  assert.match(readFileSync(written, "utf8"), /"Male1_B3_Walk": { "in_place": true, "find_loop": true/);
});

test("a cache of retargeted clips follows each change to their entry and their file", async () => {
  const cache = await editor.LoadCache.create();
  const packs = new Set<string>();
  const edits = [{}, {}, { offsets: { head: [20, 0, 0] } }, { file: "takes.glb" }, {}];
  for (const edit of edits) {
    const { file = "moves.glb", ...settings } = edit as { file?: string };
    const read = (path: string) => readFileSync(join(root, "demo", path === "clips.glb" ? file : path));
    const animations = [
      { file: "clips.glb", prefix: "x/", translation: "scaled", offsets: { head: [10, 0, 0] }, ...settings },
    ];
    const clips = { one: { from: file === "takes.glb" ? "x/Take_Stand" : "x/Lunge" } };
    const text = graphText({
      animations,
      only_clips: [],
      clips,
      nodes: { r: { type: "rest" } },
      output: "r",
    });
    const [cached, fresh] = await Promise.all(
      [cache, undefined].map(async (one) =>
        editor.makePack(await editor.parseGraph(text, "new.json", { read, cache: one })),
      ),
    );
    assert(Buffer.from(cached).equals(fresh));
    packs.add(Buffer.from(cached).toString("base64"));
  }
  assert.equal(packs.size, 3);
});

test("a model's buffer is refused if a symbolic link takes it out of the folder", async () => {
  const folder = join(scratch, "linked");
  mkdirSync(folder);
  const model = (uri: string) => {
    const file = { asset: { version: "2.0" }, nodes: [{ name: "root" }], buffers: [{ uri, byteLength: 4 }] };
    writeFileSync(join(folder, "model.gltf"), JSON.stringify(file));
    return join(folder, "model.gltf");
  };
  for (const [link, target] of [
    ["in.bin", "linked/real.bin"],
    ["out.bin", "linked.bin"],
  ]) {
    writeFileSync(join(scratch, target), "1234");
    symlinkSync(join(scratch, target), join(folder, link));
  }
  assert.match(await editor.starterGraph(model("in.bin")), /"rest"/);
  await assert.rejects(
    editor.starterGraph(model("out.bin")),
    failure("bad_input", /outside the model's folder/),
  );
  assert.match(await editor.starterGraph(model("out.bin"), { allowOutsideFiles: true }), /"rest"/);
});
