// Constraints, expressions and gaze, as the adapter shows them, against three-vrm on the same files.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { VRMLoaderPlugin, VRMLookAtBoneApplier, type VRM } from "@pixiv/three-vrm";
import { createVRMAnimationClip, VRMAnimationLoaderPlugin } from "@pixiv/three-vrm-animation";
import { VRMLookAtQuaternionProxy, type VRMAnimation } from "@pixiv/three-vrm-animation";
import { Character, Graph } from "lissom";
import { CharacterModel } from "lissom/three";
import { AnimationMixer, Quaternion, Vector3, type AnimationClip } from "three";
import type { Mesh, MeshStandardMaterial, Object3D } from "three";
import { animationText, avatarText, Dice, type AvatarOptions } from "./avatars.js";
import { clipOf, newLoader, readGlb } from "./gltf.js";
import { assertNear, data, nativePack, needsData, scratch } from "./support.js";

async function readWithThreeVrm(path: string) {
  const gltf = await newLoader()
    .register((parser) => new VRMLoaderPlugin(parser, { autoUpdateHumanBones: false }))
    .register((parser) => new VRMAnimationLoaderPlugin(parser))
    .parseAsync(Uint8Array.from(readFileSync(path)).buffer, "");
  const { vrm, vrmAnimations } = gltf.userData as { vrm: VRM; vrmAnimations: VRMAnimation[] };
  return { gltf, vrm, vrmAnimations };
}

/** three-vrm 3.5 turns eye bones up by the range for down, and down by that for up, against the specification. */
function followSpecification({ lookAt }: VRM) {
  const applier = lookAt?.applier;
  if (!(applier instanceof VRMLookAtBoneApplier)) return;
  const { rangeMapVerticalDown: down, rangeMapVerticalUp: up } = applier;
  [applier.rangeMapVerticalDown, applier.rangeMapVerticalUp] = [up, down];
}

function written(name: string, text: string) {
  writeFileSync(join(scratch, name), text);
  return join(scratch, name);
}

async function packed(keys: object) {
  const text = JSON.stringify({ format: 1, tolerance: 1e-6, output: "out", ...keys });
  return Graph.loadPack(nativePack(written("avatar.json", text)));
}

async function shown(path: string, keys: object) {
  const graph = await packed({ model: path, ...keys });
  return new CharacterModel(Character.create(graph), (await readGlb(readFileSync(path))).scene);
}

function seek(vrm: VRM, clip: AnimationClip, time: number) {
  const mixer = new AnimationMixer(vrm.scene);
  mixer.clipAction(clip).play();
  mixer.setTime(time);
}

/** A mesh's morph weights, colours and texture transform. */
function looksOf(object: Object3D): number[] {
  const { morphTargetInfluences = [], material } = object as Partial<Mesh>;
  if (!material) return [];
  const { color, opacity, emissive, map } = [material].flat()[0] as Partial<MeshStandardMaterial>;
  const numbers = [color, emissive, map?.repeat, map?.offset].flatMap((part) => [...(part ?? [])]);
  return [...morphTargetInfluences, opacity ?? 1, ...numbers];
}

const worst = { degrees: 0, weight: 0 };

function assertTurnedAlike(found: Quaternion, wanted: Quaternion, name: string) {
  const degrees = (found.normalize().angleTo(wanted.normalize()) * 180) / Math.PI;
  worst.degrees = Math.max(worst.degrees, degrees);
  assert(degrees < 0.05, `${name} is ${degrees} degrees from three-vrm's`);
}

/** Compares every bone's turn from its parent, or those of `only`, and every mesh. Returns their number. */
function assertAlike(ours: CharacterModel, vrm: VRM, { only = /./, materials = true } = {}) {
  let compared = 0;
  const turnOf = ({ matrixWorld, parent }: Object3D) => {
    const turn = new Quaternion();
    parent?.matrixWorld.clone().invert().multiply(matrixWorld).decompose(new Vector3(), turn, new Vector3());
    return turn;
  };
  ours.updateMatrixWorld();
  vrm.scene.updateMatrixWorld(true);
  ours.model.traverse((object) => {
    const theirs = vrm.scene.getObjectByName(object.name);
    if (!theirs || object === ours.model) return;
    if (only.test(object.name)) assertTurnedAlike(turnOf(object), turnOf(theirs), object.name);
    const [found, wanted] = [object, theirs].map((one) =>
      materials ? looksOf(one) : ((one as Partial<Mesh>).morphTargetInfluences ?? []),
    );
    worst.weight = Math.max(worst.weight, ...found.map((value, i) => Math.abs(value - wanted[i])));
    assertNear(found, wanted, 2e-3, object.name);
    compared += found.length;
  });
  return compared;
}

/** Random poses, expressions and targets. The graph has no `constraints` node, and needs none. */
async function compareLive(path: string, seed: number, isGenerated: boolean) {
  const { gltf, vrm } = await readWithThreeVrm(path);
  followSpecification(vrm);
  const names = Object.keys(vrm.expressionManager?.expressionMap ?? {}).filter(
    (name) => !/^look[A-Z]/.test(name),
  );
  const ours = await shown(path, {
    parameters: { time: 0, target: [0, 0, 0], weights: { numbers: names.map(() => 0) } },
    nodes: {
      body: isGenerated ? { type: "clip_at", clip: "Move", time: "time" } : { type: "rest" },
      face: {
        type: "set_curves",
        input: "body",
        curves: Object.fromEntries(names.map((name, i) => [name, `weights[${i}]`])),
      },
      out: { type: "gaze", input: "face", target: "target" },
    },
  });
  const dice = new Dice(seed);
  for (let trial = 0; trial < 40; ++trial) {
    const time = dice.between(0, 0.99);
    const target = dice.vector(2).add(new Vector3(0, 1.6, 0));
    const weights = names.map(() => (dice.between(0, 1) < 0.5 ? 0 : dice.between(-0.2, 1.2)));
    ours.character.set("time", time);
    ours.character.set("target", target);
    ours.character.set("weights", weights);
    ours.tick(1 / 60);

    if (isGenerated) seek(vrm, clipOf(gltf, "Move"), time);
    names.forEach((name, i) => vrm.expressionManager?.setValue(name, weights[i]));
    vrm.scene.updateMatrixWorld(true);
    vrm.lookAt?.lookAt(target);
    vrm.lookAt?.update(0);
    vrm.expressionManager?.update();
    vrm.nodeConstraintManager?.update();
    assert(assertAlike(ours, vrm, { materials: isGenerated }) > 0);
  }
}

async function compareAnimation(path: string, seed: number, isGenerated: boolean) {
  const animation = written("face.vrma", animationText(seed));
  const { vrm } = await readWithThreeVrm(path);
  assert(vrm.lookAt);
  followSpecification(vrm);
  vrm.scene.add(Object.assign(new VRMLookAtQuaternionProxy(vrm.lookAt), { name: "gaze" }));
  const clip = createVRMAnimationClip((await readWithThreeVrm(animation)).vrmAnimations[0], vrm);
  const ours = await shown(path, {
    animations: [{ file: animation, name: "Face" }],
    parameters: { time: 0 },
    nodes: { out: { type: "clip_at", clip: "Face", time: "time" } },
  });
  for (let time = 0.013; time < 1; time += 0.05) {
    ours.character.set("time", time);
    ours.tick(1 / 60);
    seek(vrm, clip, time);
    vrm.lookAt.update(0);
    vrm.expressionManager?.update();
    assert(assertAlike(ours, vrm, { only: /Eye$/, materials: isGenerated }) > 0);
  }
}

const kinds = ([0, 1] as const).flatMap((version) =>
  (["bone", "expression"] as const).map((gaze): Omit<AvatarOptions, "seed"> => ({ version, gaze })),
);

for (const kind of kinds) {
  test(`a VRM ${kind.version} with gaze by ${kind.gaze} plays as in three-vrm, live and from a .vrma`, async (t) => {
    for (let seed = 1; seed <= 4; ++seed) {
      const path = written("avatar.vrm", avatarText({ ...kind, seed: 7919 * seed }));
      await compareLive(path, seed, true);
      await compareAnimation(path, 104729 * seed, true);
    }
    t.diagnostic(`the worst so far: ${worst.degrees} degrees, and ${worst.weight} in a weight or colour`);
  });
}

test("real avatars play as in three-vrm", needsData, async (t) => {
  const names = readdirSync(join(data, "vrm")).filter((name) => name.endsWith(".vrm"));
  assert(names.length > 0);
  t.mock.method(console, "warn", () => undefined);
  for (const name of names) {
    await compareLive(join(data, "vrm", name), 1, false);
    await compareAnimation(join(data, "vrm", name), 104729, false);
  }
  t.diagnostic(`the worst so far: ${worst.degrees} degrees, and ${worst.weight} in a weight or colour`);
});

test("two models that share a material each show their own expression", async () => {
  const path = written("avatar.vrm", avatarText({ version: 1, gaze: "bone", seed: 1 }));
  const keys = {
    parameters: { angry: 0 },
    nodes: { rest: { type: "rest" }, out: { type: "set_curves", input: "rest", curves: { angry: "angry" } } },
  };
  const first = await shown(path, keys);
  const looks = ({ model }: CharacterModel, name = "Face") => looksOf(model.getObjectByName(name) ?? model);
  const [calm, teeth] = [looks(first), looks(first, "Teeth")];
  first.character.set("angry", 1);
  first.tick(0);
  const angry = looks(first);
  const second = new CharacterModel(Character.create(first.character.graph), first.model.clone());
  second.tick(0);
  assert.notDeepEqual(angry.slice(-11), calm.slice(-11));
  assert.deepEqual(looks(first), angry);
  assert.deepEqual(looks(second), calm);
  assert.deepEqual(looks(first, "Teeth").slice(-11), teeth.slice(-11));
});
