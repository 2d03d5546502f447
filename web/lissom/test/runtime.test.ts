// The small module, with packs from the native build.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { blend, blendLayer, Character, ClipSet, Crowd, Graph, Pose, start, toModelSpace } from "lissom";
import { assertNear, demoGraph, demoModel, failure, native, nativePack, scratch } from "./support.js";

const pack = nativePack(demoGraph);
const dt = 1 / 64;

function running(character: Character, frames: number) {
  character.set("speed", 4);
  for (let frame = 0; frame < frames; ++frame) character.tick(dt);
  return character;
}

test("a failed start says why, and may be tried again", async () => {
  assert.throws(() => Crowd.create(), failure("bad_argument", /has not started/));
  await assert.rejects(start({ wasm: join(scratch, "none.wasm") }), failure("not_found", /none\.wasm/));
  await assert.rejects(start({ wasm: pack }), failure("unsupported", /not the module/));
  const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8")) as {
    version: string;
  };
  assert.deepEqual(await start(), { version, simd: "wasm" });
});

test("the module is under 350 KB gzipped", (t) => {
  const size = gzipSync(readFileSync(new URL(import.meta.resolve("lissom/runtime.wasm")))).length;
  t.diagnostic(`${size} bytes`);
  assert(size < 350_000);
});

test("a message has its numbers", async () => {
  const character = Character.create(await Graph.loadPack(readFileSync(pack)));
  assert.throws(
    () => {
      character.tick(-0.1);
    },
    failure("bad_argument", /the time step is -0\.1 but/),
  );
});

test("far characters at nearly the same time share a pose", async () => {
  const graph = await Graph.loadPack(readFileSync(pack));
  const crowd = Crowd.create();
  const [early, late] = [crowd.spawn(graph), crowd.spawn(graph)];
  for (const character of [early, late]) character.setLod(1);
  late.tick(0.002);
  crowd.tick(0.1);
  assert.notDeepEqual(early.modelPose(), late.modelPose());
  for (const character of [early, late]) character.setPoseSharing({ timeStep: 0.1 });
  crowd.tick(0.1);
  assert.deepEqual(early.modelPose(), late.modelPose());
});

test("it gives the hashes, states and events of lissom run", async () => {
  const script = join(scratch, "script.json");
  const steps = [
    { at: 0, set: { speed: 4 }, wind: [3, 0, 1] },
    { at: 0, world: { boxes: [{ center: [0, 0.5, -0.5], size: [2, 1, 0.75] }] } },
    { at: 0.5, play: "switch_weapon", impulse: { velocity: [2, 0, 0], bone: "hair_3" } },
  ];
  writeFileSync(script, JSON.stringify({ steps }));
  const lines = native("lissom", "run", pack, "--script", script, "--fps", "64").trim().split("\n");
  assert.equal(lines.length, 65);

  const hero = Character.create(await Graph.loadPack(readFileSync(pack)), { applyRootMotion: true });
  hero.set("speed", 4);
  hero.setWind({ x: 3, y: 0, z: 1 });
  hero.setWorld({ boxes: [{ center: { x: 0, y: 0.5, z: -0.5 }, size: { x: 2, y: 1, z: 0.75 } }] });
  const heard = lines.flatMap((line, frame) => {
    const wanted = JSON.parse(line) as { hash: string; states: { move: string }; events: { name: string }[] };
    if (frame === 32) hero.play("switch_weapon");
    if (frame === 32) hero.addImpulse({ velocity: { x: 2, y: 0, z: 0 }, bone: "hair_3" });
    hero.tick(frame === 0 ? 0 : dt);
    const names = hero.events().map(({ name }) => name);
    assert.deepEqual(
      [hero.hash(), hero.state("move"), names],
      [wanted.hash, wanted.states.move, wanted.events.map(({ name }) => name)],
    );
    return names;
  });
  assert(heard.includes("grab") && heard.includes("step"));
});

test("a graph lists what its file declares", async () => {
  const graph = await Graph.loadPack(pack);
  assert.deepEqual(graph.parameters[graph.findParameter("speed")], {
    name: "speed",
    type: "number",
    quantity: "length",
    initial: 0,
  });
  assert.equal(graph.parameters[graph.findParameter("jump")].type, "trigger");
  assert(graph.montages.includes("switch_weapon") && graph.slots.includes("arms"));
  const arms = graph.nodes[graph.findNode("arms")];
  assert.deepEqual([arms.type, arms.inputs.map((node) => graph.nodes[node].name)], ["slot", ["stance"]]);
  const info = JSON.parse(native("lissom", "info", demoModel, "--json")) as { bones: unknown };
  assert.deepEqual(
    graph.skeleton.bones.map(({ name, parent }) => ({ name, parent })),
    info.bones,
  );
  assert.deepEqual(graph.skeleton.forward, { x: 0, y: 0, z: 1 });
  assert.equal(graph.findClip("Walk").duration, 1);
  assert.equal(graph.findClip("Walk").loopStart, 0);
});

test("bad input is an error that names its cause", async () => {
  const bytes = readFileSync(pack);
  for (const size of [40, bytes.length >> 1, bytes.length - 1])
    await assert.rejects(Graph.loadPack(bytes.subarray(0, size)), failure("bad_input", /pack/));
  const graph = await Graph.loadPack(bytes);
  const hero = Character.create(graph);
  const refuses = (call: () => unknown, ...why: Parameters<typeof failure>) => {
    assert.throws(call, failure(...why));
  };
  refuses(hero.set.bind(hero, "sped", 1), "not_found", /did you mean "speed"/);
  refuses(hero.set.bind(hero, "speed", NaN), "bad_argument", /finite/);
  refuses(hero.play.bind(hero, "atack"), "not_found", /did you mean "attack"/);
  refuses(hero.play.bind(hero, "attack\0ed"), "bad_argument", /zero byte/);
  refuses(
    hero.play.bind(hero, "attack", { blend_in: 1 } as never),
    "bad_argument",
    /"blend_in" is not.*blendIn/,
  );
  refuses(
    hero.teleport.bind(hero, { x: 5, y: 0, z: 0 } as never),
    "bad_argument",
    /"x" is not one of: position/,
  );
  refuses(hero.restore.bind(hero, hero.save().buffer as never), "bad_argument", /Uint8Array/);
  refuses(hero.setWind.bind(hero, [1, 2, 3] as never), "bad_argument", /finite/);
  refuses(
    hero.setOutOfSight.bind(hero, "sleep" as never),
    "bad_argument",
    /"sleep" is not one of: update_only/,
  );
  refuses(hero.writeSkinMatrices.bind(hero, 0, new Float32Array(12)), "bad_argument", /matrices/);
  refuses(hero.restore.bind(hero, hero.save().subarray(1)), "bad_input", /snapshot/);
  refuses(hero.reload.bind(hero, Graph.loadPack(bytes) as never), "bad_argument", /`await`/);
  refuses(() => Character.create(Graph.loadPack(bytes) as never), "bad_argument", /`await`/);
  assert.equal(running(hero, 9).hash(), running(Character.create(graph), 9).hash());
  hero.dispose();
  hero.dispose();
  refuses(hero.tick.bind(hero, dt), "bad_argument", /character/);
});

test("a character outlives its graph", async () => {
  const graph = await Graph.loadPack(pack);
  const [hero, hash] = [Character.create(graph), running(Character.create(graph), 9).hash()];
  graph.dispose();
  assert.equal(running(hero, 9).hash(), hash);
});

test("what is disposed of gives its memory back", async () => {
  const bytes = readFileSync(pack);
  const probe = Character.create(await Graph.loadPack(bytes));
  const size = probe.modelPose().buffer.byteLength;
  for (let used = 0; used < 2 * size; used += bytes.length) {
    const graph = await Graph.loadPack(bytes);
    running(Character.create(graph), 1).dispose();
    graph.dispose();
  }
  assert.equal(probe.modelPose().buffer.byteLength, size);
});

test("a crowd gives what characters give alone, whole or step by step, as its memory grows", async () => {
  const graph = await Graph.loadPack(pack);
  const crowd = Crowd.create();
  const first = crowd.spawn(graph);
  const view = first.modelPose();
  while (view.length > 0) crowd.spawn(graph);
  first.set("speed", 4);
  crowd.tick(dt);
  crowd.begin(dt);
  assert.throws(first.dispose.bind(first), failure("bad_argument", /frame/));
  crowd.update();
  crowd.evaluate();
  crowd.finish();
  assert.deepEqual(first.modelPose(), running(Character.create(graph), 2).modelPose());
  first.dispose();
  assert(!crowd.characters.has(first));
  crowd.dispose();
  assert.equal(crowd.characters.size, 0);
});

test("callbacks steer the frame, and what they throw waits for its end", async () => {
  const graph = await Graph.loadPack(pack);
  const [hero, twin] = [Character.create(graph), running(Character.create(graph), 64)];
  const [heard, thrown]: string[][] = [[], []];
  hero.setCallbacks({
    update(character) {
      character.set("speed", 4);
    },
    event(_, { name }) {
      heard.push(name);
      if (name === "step") throw new Error("a step");
    },
  });
  for (let frame = 0; frame < 64; ++frame) {
    try {
      hero.tick(dt);
    } catch (error) {
      thrown.push((error as Error).message);
    }
  }
  assert(thrown.length >= 2);
  assert.deepEqual(
    thrown,
    heard.filter((name) => name === "step").map(() => "a step"),
  );
  assert.equal(hero.hash(), twin.hash());
});

test("montages are steered by name, and inspect shows them", async () => {
  const hero = Character.create(await Graph.loadPack(pack), { trace: true });
  hero.attach(await ClipSet.loadPack(pack));
  hero.play("switch_weapon", { rate: 2, start: 0.25, blendIn: 0 });
  hero.tick(0.125);
  assert.deepEqual(
    { ...hero.montage("switch_weapon"), section: "" },
    { playing: true, time: 0.5, weight: 1, section: "", play: 1 },
  );
  const nodes = new Map(hero.inspect().map((node) => [node.name, node]));
  assert.deepEqual(nodes.get("arms")?.shares, [{ name: "switch_weapon", weight: 1 }]);
  assert.deepEqual(nodes.get("hair")?.links, [{ input: "action", weight: 1 }]);
  const sphere = nodes.get("hair")?.shapes.find(({ kind }) => kind === "sphere");
  assertNear([sphere?.size ?? 0], [0.17], 1e-5);
  assert.equal(hero.remainingMotion("switch_weapon", { warped: false }).yaw, 0);
  hero.stop("switch_weapon");
  assert(!hero.montage("switch_weapon").playing);
});

test("clips are sampled and blended with no graph", async () => {
  const graph = await Graph.loadPack(pack);
  const { skeleton } = graph;
  const [rest, moved, out] = [Pose.create(skeleton), Pose.create(skeleton), Pose.create(skeleton)];
  graph.findClip("Run").sample(0.25, out);
  const line = native("lissom", "pose", demoModel, "--clip", "Run", "--time", "0.25");
  const wanted = (JSON.parse(line) as { bones: Record<string, number[]> }).bones.hand_l.slice(12, 15);
  const hand = toModelSpace(out).subarray(12 * skeleton.find("hand_l"));
  assertNear([hand[3], hand[7], hand[11]], wanted, 3e-4);

  const bones = rest.get();
  bones[0].translation.x = 4;
  moved.set(bones);
  const weighted = [rest, moved].map((pose) => ({ pose, weight: pose === rest ? 0.75 : 0.25 }));
  blend(weighted, out);
  assert.equal(out.get()[0].translation.x, 1);
  blendLayer(rest, moved, 0.5, new Float32Array(bones.length).fill(0.25));
  assert.equal(rest.get()[0].translation.x, 0.5);
});

test("rotations and arrays are described, set and read", async () => {
  const file = join(scratch, "long_parameters.json");
  const parameters = {
    aim: { rotation: [0, 0, 0, 1] },
    feet: { numbers: [1, 2] },
    path: { vectors: [[1, 2, 3]] },
  };
  const nodes = { rest: { type: "rest" } };
  writeFileSync(
    file,
    JSON.stringify({ format: 1, model: demoModel, only_clips: [], parameters, nodes, output: "rest" }),
  );
  const hero = Character.create(await Graph.loadPack(nativePack(file)));
  assert.deepEqual(hero.graph.parameters[2], {
    name: "path",
    type: "vectors",
    quantity: "length",
    initial: [{ x: 1, y: 2, z: 3 }],
  });
  for (const [name, value] of [
    ["aim", { x: 0, y: 1, z: 0, w: 0 }],
    ["feet", [3, 4]],
    ["path", [{ x: 4, y: 5, z: 6 }]],
  ] as const) {
    hero.set(name, value);
    assert.deepEqual(hero.get(name), value);
  }
  assert.throws(() => {
    hero.set("feet", [1]);
  }, /takes 2 numbers/);
});
