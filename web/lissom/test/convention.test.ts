// A host with other axes and another unit.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Character, Graph, Ragdoll, start } from "lissom";
import { assertNear, demoGraph, failure, native, nativePack, root } from "./support.js";

test("a bad convention is refused, and lissom can still start", async () => {
  await assert.rejects(
    start({ convention: { up: "minus_z" } }),
    failure("bad_argument", /two different axes/),
  );
  await start({ convention: "unreal" });
  await assert.rejects(start({ convention: "unity" }), failure("bad_argument", /already started/));
});

test("poses come out converted, with the bits of the native build", async () => {
  const pack = nativePack(demoGraph);
  const firstFrame = (...words: string[]) =>
    JSON.parse(native("lissom", "run", pack, "--seconds", "0", ...words)) as {
      hash: string;
      bones: Record<string, number[]>;
    };
  const graph = await Graph.loadPack(pack);
  const character = Character.create(graph);
  character.tick(0);
  const [x, y, z] = firstFrame().bones.hand_r.slice(12);
  const hand = character.modelPose().subarray(12 * graph.skeleton.find("hand_r"));
  assertNear([hand[3], hand[7], hand[11]], [100 * z, -100 * x, 100 * y], 1e-3);
  assert.equal(character.hash(), firstFrame("--convention", "unreal").hash);
});

test("a ragdoll gets up at the height of its lowest point, along the host's up axis", async () => {
  const hero = Character.create(await Graph.loadPack(nativePack(join(root, "demo/ragdoll.json"))));
  const ragdoll = new Ragdoll(hero);
  hero.teleport({ position: { x: 0, y: 700, z: 300 } });
  ragdoll.drive({ mode: "limp", blend: 0 });
  hero.tick(0);
  ragdoll.setPose(ragdoll.targets().map(({ transform }) => transform));
  hero.tick(0);
  ragdoll.getUp("face_up");
  assertNear([hero.transform().position.z], [300], 10);
});
