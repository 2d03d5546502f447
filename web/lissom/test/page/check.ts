// Draws three characters twice, as CharacterModels and as a CrowdModel, for package.test.ts to compare.
import wasm from "draco3d/draco_decoder.wasm?url";
import createDecoder from "draco3d/draco_decoder_nodejs.js";
import { Crowd } from "lissom";
import { exportGlb, loadGraph, makePack, parseGraph } from "lissom/authoring";
import { CharacterModel, CrowdModel } from "lissom/three";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

export interface Outcome {
  packSize: number;
  dracoGlbSize: number;
  /** Counts of pixels. */
  covered: number;
  different: number;
  drawCalls: number;
  /** The pixels that expressions change on materials, and those where the two ways of drawing them differ. */
  painted: { changed: number; different: number };
}

const size = 256;
const renderer = new THREE.WebGLRenderer();
renderer.setSize(size, size);
renderer.shadowMap.enabled = true;

function draw(...objects: THREE.Object3D[]) {
  const sun = new THREE.DirectionalLight(0xffffff, 3).translateX(2).translateY(3).translateZ(4);
  sun.castShadow = true;
  const wall = new THREE.Mesh(new THREE.PlaneGeometry(9, 9), new THREE.MeshLambertMaterial()).translateZ(-1);
  wall.receiveShadow = true;
  const camera = new THREE.PerspectiveCamera(40).translateY(1).translateZ(5);
  renderer.render(new THREE.Scene().add(sun, wall, ...objects), camera);
  const [gl, pixels] = [renderer.getContext(), new Uint8Array(4 * size * size)];
  gl.readPixels(0, 0, size, size, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels;
}

function differences(a: Uint8Array, b: Uint8Array) {
  let count = 0;
  for (let i = 0; i < a.length; i += 4)
    count += Number([0, 1, 2].some((c) => Math.abs(a[i + c] - b[i + c]) > 8));
  return count;
}

/** The demo, with a rigid part, and with a blink that is too big to miss. */
async function loadModel() {
  const { scene } = await new GLTFLoader().loadAsync("demo/hero.glb");
  const shield = new THREE.Mesh(
    new THREE.BoxGeometry(0.2, 0.4, 0.3),
    new THREE.MeshLambertMaterial({ color: "red" }),
  );
  scene.getObjectByName("hand_l")?.add(new THREE.Group().translateX(0.1).add(shield.rotateZ(0.5)));
  const { geometry } = scene.getObjectByName("eyes") as THREE.Mesh;
  const offsets = geometry.morphAttributes.position?.[0];
  for (let i = 0; offsets && i < offsets.count; ++i) {
    const from = new THREE.Vector3().fromBufferAttribute(geometry.getAttribute("position"), i);
    offsets.setXYZ(i, 9 * from.x, 9 * (from.y - 1.55), 0.3);
  }
  scene.traverse((object) => (object.castShadow = true));
  return scene;
}

/** The demo behind a cut-out sign, whose material an expression changes. */
async function loadPainted() {
  const { scene } = await new GLTFLoader().loadAsync("demo/hero.glb");
  const texels = [255, 255, 255, 255, 0, 0, 0, 0, 255, 90, 0, 255, 90, 90, 255, 255];
  const map = new THREE.DataTexture(Uint8Array.from(texels), 2, 2);
  map.wrapS = map.wrapT = THREE.RepeatWrapping;
  map.rotation = 0.3;
  map.needsUpdate = true;
  const settings = { name: "Sign", map, alphaTest: 0.2, transparent: true, emissiveIntensity: 0.5 };
  const sign = new THREE.Mesh(new THREE.BoxGeometry(0.8, 1, 0.05), new THREE.MeshStandardMaterial(settings));
  sign.castShadow = true;
  return scene.add(sign.translateY(1).translateZ(0.5));
}

async function comparePainted() {
  const parts = {
    ...{ "color.weight": 1, "color.r": 0.2, "color.g": 1, "color.a": 0.6 },
    ...{ "emissionColor.weight": 1, "emissionColor.b": 0.8 },
    ...{ "uv.weight": 1, "uv.scale_x": 2, "uv.scale_y": 1, "uv.offset_y": 0.4 },
  };
  const curves = Object.fromEntries(
    Object.entries(parts).map(([part, value]) => [`material/Sign/${part}`, value]),
  );
  const nodes = {
    rest: { type: "rest" },
    out: { type: "set_curves", input: "rest", curves: { angry: "mood" } },
  };
  const keys = {
    model: "hero.glb",
    only_clips: [],
    parameters: { mood: 0 },
    expressions: { angry: { curves } },
  };
  const moody = await parseGraph(
    JSON.stringify({ format: 1, ...keys, nodes, output: "out" }),
    "demo/moody.json",
  );
  const people = Crowd.create();
  const three = [-1, 0, 1].map((x) => {
    const character = people.spawn(moody);
    character.teleport({ position: { x, y: 0, z: 0 } });
    return character;
  });
  const together = new CrowdModel(moody, await loadPainted(), 3);
  const drawTogether = () => {
    people.tick(0);
    together.show(three);
    return draw(together);
  };
  const calm = drawTogether();
  for (const [i, character] of three.entries()) character.set("mood", i / 2);
  const found = drawTogether();
  const apart = draw(
    ...(await Promise.all(three.map(async (one) => new CharacterModel(one, await loadPainted())))),
  );
  return { changed: differences(calm, apart), different: differences(found, apart) };
}

const graph = await loadGraph("demo/hero.json");
const crowd = Crowd.create();
const [idle, runner, fighter] = [-1, 0, 1].map((x) => {
  const character = crowd.spawn(graph);
  const rotation = new THREE.Quaternion().setFromEuler(new THREE.Euler(0, x + 1, 0));
  character.teleport({ position: { x, y: 0, z: 0 }, rotation });
  return character;
});
runner.set("speed", 4);
while (idle.curves()[graph.findCurve("eyes/blink")] < 0.9) crowd.tick(1 / 60);
fighter.play("attack", { start: 0.4, blendIn: 0 });
fighter.tick(0);

const crowdModel = new CrowdModel(graph, await loadModel(), 40);
// The three come last, so that their matrices cross a row of the texture.
const offstage = Array.from({ length: 10 }, () => crowd.spawn(graph));
for (const character of offstage) character.teleport({ position: { x: 0, y: -50, z: 0 } });
crowdModel.show([...offstage, idle, runner, fighter]);
for (const view = idle.modelPose(); view.length > 0;) crowd.spawn(graph); // Grows the memory before the upload.

const alone = [idle, runner, fighter].map(async (one) => new CharacterModel(one, await loadModel()));
const wanted = draw(...(await Promise.all(alone)));
const covered = differences(wanted, draw());
const different = differences(wanted, draw(crowdModel));
const drawCalls = renderer.info.render.calls;
const glb = await exportGlb("draco.gltf", { draco: () => createDecoder({ locateFile: () => wasm }) });
const outcome: Outcome = {
  dracoGlbSize: glb.length,
  packSize: makePack(graph).length,
  covered,
  different,
  drawCalls,
  painted: await comparePainted(),
};
document.body.append(Object.assign(document.createElement("output"), { value: JSON.stringify(outcome) }));
