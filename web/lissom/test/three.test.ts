// The adapter, against three.js's own playing of the same clips.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Character } from "lissom";
import { exportGlb, loadGraph, parseGraph } from "lissom/authoring";
import { CharacterModel, CrowdModel } from "lissom/three";
import { AnimationMixer, Box3, Group, Mesh, Object3D, SkinnedMesh, Vector3 } from "three";
import { clipOf, readGlb } from "./gltf.js";
import { assertNear, data, demoGraph, demoModel, failure, needsData } from "./support.js";

/** Some of each mesh's vertices, in the world. */
function vertices(scene: Object3D) {
  scene.updateMatrixWorld();
  const found: Vector3[] = [];
  scene.traverse((mesh) => {
    if (!(mesh instanceof Mesh)) return;
    const { count } = (mesh as Mesh).geometry.getAttribute("position");
    for (let i = 0; i < count; i += 7)
      found.push(mesh.getVertexPosition(i, new Vector3()).applyMatrix4(mesh.matrixWorld));
  });
  return found;
}

async function playing(bytes: Uint8Array, clip: string) {
  const text = JSON.stringify({
    format: 1,
    model: "model",
    nodes: { a: { type: "clip", clip } },
    output: "a",
  });
  return Character.create(await parseGraph(text, "graph.json", { read: () => bytes }));
}

async function assertLikeMixer(bytes: Uint8Array, clip: string, time: number) {
  const [ours, theirs] = await Promise.all([readGlb(bytes), readGlb(bytes)]);
  const model = new CharacterModel(await playing(bytes, clip), ours.scene);
  const reference = new Group().add(theirs.scene);
  const worlds = [model, reference].map((object) => {
    object.position.set(1, 2, 3);
    object.rotation.y = 1;
    return new Group().add(object).translateX(-2);
  });
  const mixer = new AnimationMixer(theirs.scene);
  mixer.clipAction(clipOf(theirs, clip)).play();
  mixer.update(time);
  model.tick(time);
  const [found, wanted] = worlds.map(vertices);
  assert(wanted.length > 0);
  const size = new Box3().setFromPoints(wanted).getSize(new Vector3()).length();
  const numbers = (points: Vector3[]) => points.flatMap((point) => point.toArray());
  assertNear(numbers(found), numbers(wanted), 1e-3 * size, clip);
  return { model, reference };
}

test("the demo's vertices and morphs are where AnimationMixer puts them", async () => {
  await assertLikeMixer(readFileSync(demoModel), "Attack", 0.4);
  const blink = (scene: Object3D) => (scene.getObjectByName("eyes") as Mesh).morphTargetInfluences ?? [];
  const idle = clipOf(await readGlb(readFileSync(demoModel)), "Idle");
  const [{ times, values }] = idle.tracks.filter(({ name }) => name.endsWith("Influences"));
  const { model } = await assertLikeMixer(readFileSync(demoModel), "Idle", times[values.indexOf(1)]);
  assertNear(blink(model), [1], 1e-3);
});

test("so are those of real models, with rigid parts and rewritten names", needsData, async () => {
  for (const [path, clip] of [
    ["characters/KayKit_Knight.glb", "Walking_A"],
    ["characters/Quaternius_Wolf.glb", "AnimalArmature|Gallop"],
    ["gltf/Fox_meshopt.glb", "Run"],
  ])
    await assertLikeMixer(readFileSync(join(data, path)), clip, 0.3);
});

test("every bone of a converted model is found", needsData, async () => {
  for (const path of ["fbx/maya_kenney_character.fbx", "bvh/fair_jumping.bvh", "gltf/BoxAnimated.gltf"]) {
    const text = JSON.stringify({ format: 1, model: path, nodes: { a: { type: "rest" } }, output: "a" });
    const graph = await parseGraph(text, join(data, "graph.json"));
    const { scene } = await readGlb(await exportGlb(join(data, path)));
    const model = new CharacterModel(Character.create(graph), scene);
    for (const { name, rest } of graph.skeleton.bones)
      assert((model.bone(name)?.position.distanceTo(rest.translation) ?? 1) < 1e-4, `${path}: ${name}`);
  }
});

test("bones that share a name, or have none, are told apart", async () => {
  const nodes = [
    { name: "a.b", children: [1, 2, 3, 4] },
    ...[{ name: "twin" }, { name: "twin" }, {}, {}].map((node, i) => ({
      ...node,
      translation: [0, i % 3, 0],
    })),
  ];
  const file = JSON.stringify({ asset: { version: "2.0" }, scenes: [{ nodes: [0] }], nodes });
  const text = JSON.stringify({ format: 1, model: "model", nodes: { a: { type: "rest" } }, output: "a" });
  const graph = await parseGraph(text, "graph.json", { read: () => file });
  const { scene } = await readGlb(new TextEncoder().encode(file));
  const [top] = scene.children;
  const model = new CharacterModel(Character.create(graph), scene);
  const found = ["a.b", "twin#1", "twin#2", "#3", "#4"].map((name) => model.bone(name)?.id);
  assert.deepEqual(
    found,
    [top, ...top.children].map(({ id }) => id),
  );
});

test("what is added to a bone rides on it, and the mesh is culled by its pose", async () => {
  const hero = Character.create(await loadGraph(demoGraph));
  const model = new CharacterModel(hero, (await readGlb(readFileSync(demoModel))).scene);
  const torch = new Object3D();
  model.bone("hand_l")?.add(torch);
  model.position.x = 10;
  hero.set("jump", true);
  for (let frame = 0; frame < 30; ++frame) model.tick(1 / 60);
  const hand = hero.modelPose().subarray(12 * hero.graph.skeleton.find("hand_l"));
  assertNear(torch.getWorldPosition(new Vector3()).toArray(), [10 + hand[3], hand[7], hand[11]], 1e-6);
  const points = vertices(model);
  model.traverse((mesh) => {
    if (!(mesh instanceof SkinnedMesh)) return;
    const sphere = mesh.boundingSphere?.clone().applyMatrix4(mesh.matrixWorld);
    assert(sphere && sphere.radius < 3 && points.every((point) => sphere.containsPoint(point)));
  });
});

test("another model, or too many characters, is an error", async () => {
  const graph = await loadGraph(demoGraph);
  const hero = Character.create(graph);
  assert.throws(() => new CharacterModel(hero, new Group()), failure("not_found", /the model has no bone/));
  const crowd = new CrowdModel(graph, (await readGlb(readFileSync(demoModel))).scene, 1);
  assert.throws(crowd.show.bind(crowd, [hero, hero]), failure("over_limit", /capacity of 1/));
  hero.dispose();
  assert.throws(crowd.show.bind(crowd, [hero]), failure("bad_argument", /character/));
});
