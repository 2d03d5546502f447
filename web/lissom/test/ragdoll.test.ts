// The Rapier example, without its page. Expected values come from the animation and from the floor.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Character, Graph, Ragdoll } from "lissom";
import { Quaternion, Vector3 } from "three";
import { demoGraph, failure, nativePack, root } from "./support.js";

interface Tumble {
  hero: Character;
  ragdoll: Ragdoll;
  phase: string;
  getUp: string;
  tick(dt: number): void;
  shove(forwards: number): void;
}

// Its imports are found only from inside the workspace.
for (const file of ["tumble.js", "rapier_ragdoll.js"])
  cpSync(join(root, "examples/three", file), fileURLToPath(new URL(`example/${file}`, import.meta.url)));
const { Tumble } = (await import(new URL("example/tumble.js", import.meta.url).href)) as {
  Tumble: new (graph: Graph) => Tumble;
};
const graph = await Graph.loadPack(readFileSync(nativePack(join(root, "demo/ragdoll.json"))));
const dt = 1 / 60;

/** Where the bones of the bodies are in the world. The hips come first. */
function joints({ hero, ragdoll }: Tumble) {
  const { position, rotation } = hero.transform();
  const pose = hero.modelPose();
  return ragdoll.bodies.map(({ bone }) =>
    new Vector3(pose[12 * bone + 3], pose[12 * bone + 7], pose[12 * bone + 11])
      .applyQuaternion(new Quaternion(rotation.x, rotation.y, rotation.z, rotation.w))
      .add(position),
  );
}

const furthest = (one: Vector3[], other: Vector3[]) =>
  Math.max(...one.map((point, i) => point.distanceTo(other[i])));

test("a powered ragdoll on Rapier follows a walk within 3 cm", (context) => {
  const [game, twin] = [new Tumble(graph), new Tumble(graph)];
  let worst = 0;
  for (let frame = 0; frame < 150; ++frame) {
    if (frame === 40) game.ragdoll.drive({ mode: "powered" });
    game.tick(dt);
    twin.tick(dt);
    worst = Math.max(worst, furthest(joints(game), joints(twin)));
  }
  context.diagnostic(`${(1000 * worst).toFixed(1)} mm`);
  assert(worst > 0 && worst < 0.03, `${worst} m`);
});

for (const [forwards, getUp] of [
  [1, "face_down"],
  [-2.5, "face_up"],
] as const) {
  test(`she falls on Rapier, and gets up from ${getUp} where she lies`, (context) => {
    const game = new Tumble(graph);
    for (let frame = 0; frame < 60; ++frame) game.tick(dt);
    game.shove(forwards);
    let lying = joints(game);
    for (let frame = 0; frame < 600 && game.phase === "falling"; ++frame) {
      lying = joints(game);
      game.tick(dt);
    }
    assert.equal(game.getUp, getUp);
    assert(lying.every(({ y }) => y > 0 && y < 0.45));

    let [last, skate, step] = [lying, 0, 0];
    for (let frame = 0; frame < 300 && game.phase === "getting up"; ++frame) {
      game.tick(dt);
      const now = joints(game);
      step = Math.max(step, furthest(now, last));
      if (frame < 30) skate = Math.max(skate, Math.hypot(now[0].x - lying[0].x, now[0].z - lying[0].z));
      last = now;
    }
    context.diagnostic(
      `the hips move ${(1000 * skate).toFixed(0)} mm, and no bone over ${(step / dt).toFixed(1)} m/s`,
    );
    assert.equal(game.phase, "walking");
    assert(skate < 0.04, `${skate} m`);
    assert(step < 4 * dt, `${step} m`);
    assert(Math.abs(last[0].y - 0.89) < 0.03);
  });
}

test("a ragdoll's mistakes name their cause", async () => {
  const plain = Character.create(await Graph.loadPack(readFileSync(nativePack(demoGraph))));
  assert.throws(() => new Ragdoll(plain), failure("not_found", /no ragdoll node/));
  const ragdoll = new Ragdoll(Character.create(graph));
  assert.throws(ragdoll.drive.bind(ragdoll, { mode: "limp", bone: "haed" }), failure("not_found", /head/));
  assert.throws(
    ragdoll.setPose.bind(ragdoll, [ragdoll.targets()[0].transform]),
    failure("bad_argument", /16 bodies, not 1/),
  );
  assert.throws(() => ragdoll.posture(), failure("bad_argument", /needs a simulated body/));
});
