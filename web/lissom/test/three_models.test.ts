// The adapter against `lissom run`. glTF's own node numbers, which the adapter cannot see, say which object is
// which bone.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Character, Graph } from "lissom";
import { exportGlb } from "lissom/authoring";
import { CharacterModel } from "lissom/three";
import { Mesh, type Object3D } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { readGlb } from "./gltf.js";
import { assertNear, data, native, nativePack, needsData, scratch } from "./support.js";

interface GltfJson {
  nodes: { name?: string; mesh?: number }[];
  buffers?: { uri?: string }[];
}

interface Frame {
  bones: Record<string, number[]>;
  curves: Record<string, number>;
}

/** three.js reads glTF and VRM files itself, and the others as `exportGlb` gives them. */
async function loadModel(path: string) {
  if (/\.(fbx|bvh)$/.test(path)) return readGlb(await exportGlb(path));
  if (!path.endsWith(".gltf")) return readGlb(readFileSync(path));
  const json = JSON.parse(readFileSync(path, "utf8")) as GltfJson;
  for (const buffer of json.buffers ?? []) {
    if (buffer.uri && !buffer.uri.startsWith("data:"))
      buffer.uri = `data:;base64,${readFileSync(join(dirname(path), buffer.uri), "base64")}`;
  }
  return readGlb(Buffer.from(JSON.stringify(json)));
}

/** The object of the node that lissom gives this name, unless it is outside the scene. */
async function objectOf({ parser, scene }: GLTF, name: string) {
  const { nodes } = parser.json as GltfJson;
  const numbered = Number(/#(\d+)$/.exec(name)?.[1] ?? -1);
  const namesakes = nodes.flatMap((node, i) => (node.name === name ? [i] : []));
  const objects = await Promise.all(
    (namesakes.length > 0 ? namesakes : [numbered]).map(
      (i) => parser.getDependency("node", i) as Promise<Object3D>,
    ),
  );
  const object = objects.find(({ type }) => type === "Bone") ?? objects[0];
  return scene.getObjectById(object.id);
}

function graphOf(path: string, clip: string | undefined, curves: Record<string, number> = {}) {
  const played = clip === undefined ? { type: "rest" } : { type: "clip", clip };
  const nodes = { played, posed: { type: "set_curves", input: "played", curves } };
  const file = join(scratch, "graph.json");
  const only = clip === undefined ? [] : [clip];
  writeFileSync(file, JSON.stringify({ format: 1, model: path, only_clips: only, nodes, output: "posed" }));
  return nativePack(file);
}

/** Returns how many bones and morph weights it compared. */
async function assertLikeRun(gltf: GLTF, pack: string) {
  const lines = native("lissom", "run", pack, "--fps", "4", "--seconds", "0.5").trim().split("\n");
  const model = new CharacterModel(Character.create(await Graph.loadPack(pack)), gltf.scene);
  const compared = { bones: 0, weights: 0 };
  for (const [index, line] of lines.entries()) {
    const { bones, curves } = JSON.parse(line) as Frame;
    model.tick(index === 0 ? 0 : 0.25);
    model.updateMatrixWorld();
    for (const [name, matrix] of Object.entries(bones)) {
      const object = await objectOf(gltf, name);
      assert.equal(model.bone(name)?.id, object?.id, name);
      if (!object) continue;
      assertNear(object.matrixWorld.elements, matrix, 1e-6 * Math.max(...matrix.map(Math.abs)), name);
      ++compared.bones;
    }
    const weights = new Map<string, number[]>();
    for (const [curve, value] of Object.entries(curves)) {
      // Expressions and what they do to materials are no morphs.
      if (!curve.includes("/") || curve.startsWith("material/")) continue;
      const node = curve.slice(0, curve.indexOf("/"));
      weights.set(node, [...(weights.get(node) ?? []), value]);
    }
    for (const [name, wanted] of weights) {
      const node = await objectOf(gltf, name);
      // Its meshes are itself, and all below it that are not nodes of their own.
      const parts = node ? [node] : [];
      for (const part of parts)
        parts.push(
          ...part.children.filter((child) => gltf.parser.associations.get(child)?.nodes === undefined),
        );
      const meshes = parts.filter((part) => part instanceof Mesh);
      assert(!node || meshes.length > 0, name);
      for (const mesh of meshes) assertNear(mesh.morphTargetInfluences ?? [], wanted, 1e-6, name);
      compared.weights += meshes.length * wanted.length;
    }
  }
  return compared;
}

/** Plays the first clip; then sets each morph to a weight of its own, since most clips move none. */
async function assertPlays(path: string) {
  const info = JSON.parse(native("lissom", "info", path, "--json")) as {
    clips: { name: string }[];
    curves: string[];
  };
  const gltf = await loadModel(path);
  assert((await assertLikeRun(gltf, graphOf(path, info.clips.at(0)?.name))).bones > 0);
  if (info.curves.length === 0) return;
  const weights = Object.fromEntries(info.curves.map((name, i) => [name, (i + 1) / 64]));
  assert(
    (await assertLikeRun(await loadModel(path), graphOf(path, undefined, weights))).weights >=
      3 * info.curves.length,
  );
}

test("every real model's bones and morphs are as `lissom run` has them", needsData, async (t) => {
  const files = readdirSync(data, { recursive: true, encoding: "utf8" });
  const models = files.filter((name) => /\.(gltf|glb|vrm|fbx|bvh)$/.test(name)).sort();
  assert(models.length > 0);
  for (const name of models) await t.test(name, () => assertPlays(join(data, name)));
});

test("so are those of nodes and targets that share a name, or have none", async () => {
  const attributes = { POSITION: 0, JOINTS_0: 1, WEIGHTS_0: 2 };
  const primitive = (targetNames?: string[]) => ({
    attributes,
    targets: [{ POSITION: 0 }, { POSITION: 0 }, { POSITION: 0 }],
    extras: { targetNames },
  });
  const bytes = Buffer.concat([Buffer.alloc(16), Buffer.from(new Float32Array([1, 0, 0, 0]).buffer)]);
  const file = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [10, 0, 9] }],
    nodes: [
      { children: [1, 2, 3, 4, 5, 6, 7] },
      { children: [8] },
      { mesh: 0, skin: 0 },
      { mesh: 1, skin: 0 },
      { name: "twin", mesh: 0, skin: 0 },
      { name: "twin", mesh: 0, skin: 0 },
      { mesh: 1 },
      { name: "joint", mesh: 0 },
      {},
      { children: [11] },
      { mesh: 2 },
      { mesh: 2, translation: [0, 1, 0] },
    ],
    skins: [{ joints: [1, 8, 7] }],
    meshes: [
      { primitives: [primitive(["ah", "", "ah"]), primitive()] },
      { primitives: [primitive()], extras: { targetNames: ["oh", "ee"] } },
      { primitives: [primitive()] },
    ],
    accessors: [
      { bufferView: 0, componentType: 5126, type: "VEC3", count: 1, min: [0, 0, 0], max: [0, 0, 0] },
      { bufferView: 0, componentType: 5121, type: "VEC4", count: 1 },
      { bufferView: 0, byteOffset: 16, componentType: 5126, type: "VEC4", count: 1 },
    ],
    bufferViews: [{ buffer: 0, byteLength: 32 }],
    buffers: [{ byteLength: 32, uri: `data:;base64,${bytes.toString("base64")}` }],
  };
  writeFileSync(join(scratch, "nameless.gltf"), JSON.stringify(file));
  await assertPlays(join(scratch, "nameless.gltf"));
});
