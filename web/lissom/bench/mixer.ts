// lissom against three.js's AnimationMixer: the same characters, clips and weights, timed in turns.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { Crowd, type Character } from "lissom";
import { parseGraph } from "lissom/authoring";
import { CrowdModel } from "lissom/three";
import { AnimationMixer, Box3, Scene, SkinnedMesh, Vector3, type Object3D, type Skeleton } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { clipOf, readGlb } from "../test/gltf.js";

const usage = "usage: ./dev web bench [--model FILE.glb --clips A,B] [--characters 1000] [--frames 120]";
const { values: flags } = parseArgs({
  options: {
    model: { type: "string", default: new URL("../../../../demo/hero.glb", import.meta.url).pathname },
    clips: { type: "string", default: "Walk,Run" },
    characters: { type: "string", default: "1000" },
    frames: { type: "string", default: "120" },
    help: { type: "boolean" },
  },
});
const [count, frames, clips] = [Number(flags.characters), Number(flags.frames), flags.clips.split(",")];
if (flags.help ?? !(count >= 1 && frames >= 1 && clips.length === 2)) {
  console.error(usage);
  process.exit(flags.help ? 0 : 2);
}

const bytes = readFileSync(flags.model);
const gltf = await readGlb(bytes);
const dt = 1 / 60;
const phaseOf = (character: number) => (character * 0.618) % 1;

interface Player {
  /** Up to each bone's matrix. */
  animate: () => void;
  /** From there to what the GPU is given. */
  skin: () => void;
}

function threePlayer(weights: number[]) {
  const scene = new Scene();
  const skeletons: Skeleton[] = [];
  const mixers = Array.from({ length: count }, (_, character) => {
    const model = clone(gltf.scene);
    scene.add(model);
    // A clone has a skeleton for each mesh, where one for each skin will do.
    const skins = new Map<unknown, Skeleton>();
    model.traverse(
      (mesh) => mesh instanceof SkinnedMesh && skins.set(mesh.skeleton.boneInverses, mesh.skeleton),
    );
    skeletons.push(...skins.values());
    const mixer = new AnimationMixer(model);
    weights.forEach((weight, i) => {
      mixer.clipAction(clipOf(gltf, clips[i])).setEffectiveWeight(weight).play();
    });
    return mixer.update(phaseOf(character));
  });
  return {
    models: scene.children,
    animate() {
      for (const mixer of mixers) mixer.update(dt);
      scene.updateMatrixWorld();
    },
    skin() {
      for (const skeleton of skeletons) skeleton.update();
    },
  };
}

async function lissomPlayer(weights: number[]) {
  const [a, b] = clips.map((clip) => ({ type: "clip", clip }));
  const nodes =
    weights.length === 1 ? { out: a } : { a, b, out: { type: "blend", a: "a", b: "b", weight: weights[1] } };
  const text = JSON.stringify({ format: 1, model: "model.glb", nodes, output: "out" });
  const graph = await parseGraph(text, "bench.json", { read: () => bytes });
  const crowd = Crowd.create();
  for (let character = 0; character < count; ++character) crowd.spawn(graph).tick(phaseOf(character));
  const model = new CrowdModel(graph, gltf.scene, count);
  return {
    characters: [...crowd.characters],
    animate: crowd.tick.bind(crowd, dt, undefined),
    skin: model.show.bind(model, crowd.characters),
  };
}

/** The furthest that a bone of ours is from its twin, as a fraction of the skeleton's size. */
function disagreement(character: Character, model: Object3D) {
  const [pose, box] = [character.modelPose(), new Box3()];
  const objects = new Map<unknown, Object3D>();
  model.traverse((object) => objects.set(object.userData.name, object));
  const distances = character.graph.skeleton.bones.map(({ name }, bone) => {
    const ours = new Vector3(pose[12 * bone + 3], pose[12 * bone + 7], pose[12 * bone + 11]);
    box.expandByPoint(ours);
    return objects.get(name)?.getWorldPosition(new Vector3()).distanceTo(ours) ?? 0;
  });
  return Math.max(...distances) / box.getSize(new Vector3()).length();
}

/** In milliseconds. Unlike the clock's, it does not count the time that other programs take. */
function processorTime() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Median milliseconds a frame for each player: to animate, and to animate and skin. */
function time(players: Player[]) {
  const samples = players.map(() => ({ animate: [] as number[], both: [] as number[] }));
  const warmUp = 20;
  for (let frame = -warmUp; frame < frames; ++frame) {
    players.forEach(({ animate, skin }, i) => {
      const start = processorTime();
      animate();
      const animated = processorTime();
      skin();
      if (frame < 0) return;
      samples[i].both.push(processorTime() - start);
      samples[i].animate.push(animated - start);
    });
  }
  const median = (all: number[]) => all.sort((a, b) => a - b)[all.length >> 1];
  return samples.map(({ animate, both }) => [median(animate), median(both)]);
}

console.log(`${count} characters; median of ${frames} frames; Node ${process.version}; ${cpus()[0].model}\n`);
console.log("| ms a frame | three.js | lissom | times as fast |\n| --- | --- | --- | --- |");
for (const weights of [[1], [0.6, 0.4]]) {
  const ours = await lissomPlayer(weights);
  const theirs = threePlayer(weights);
  const [three, lissom] = time([theirs, ours]);
  // three.js blends by slerp and we by a normalised sum, which differ a little.
  const worst = Math.max(...ours.characters.map((character, i) => disagreement(character, theirs.models[i])));
  assert(worst < 0.02, `the poses differ by ${worst} of the skeleton's size`);
  const name = weights.length === 1 ? "one clip" : "two clips blended";
  [name, `${name}, with skin matrices`].forEach((row, i) => {
    console.log(
      `| ${row} | ${three[i].toFixed(2)} | ${lissom[i].toFixed(2)} | ${(three[i] / lissom[i]).toFixed(1)} |`,
    );
  });
}
