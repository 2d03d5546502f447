// Which of a three.js model's objects and morph targets the skeleton's bones and the graph's curves are.
import { Matrix4, Mesh, SkinnedMesh, type Object3D } from "three";
import { LissomError } from "../error.js";
import type { Graph } from "../graph.js";
import type { Matrices } from "../math.js";
import type { Bone } from "../skeleton.js";

export const isMesh = (object: Object3D): object is Mesh => (object as Partial<Mesh>).isMesh === true;

export const isSkinned = (object: Object3D): object is SkinnedMesh =>
  (object as Partial<SkinnedMesh>).isSkinnedMesh === true;

/** One of lissom's matrices as one of three.js's. */
export function toMatrix4(matrices: Matrices, index = 0, target = new Matrix4()): Matrix4 {
  const { elements } = target.identity();
  for (let row = 0; row < 3; ++row) {
    for (let column = 0; column < 4; ++column)
      elements[4 * column + row] = matrices[12 * index + 4 * row + column];
  }
  return target;
}

/** GLTFLoader rewrites names, and keeps the file's own here. */
const fileNameOf = (object: Object3D) => (object.userData.name as string | undefined) ?? object.name;

/** A name that the file repeats or leaves out ends in "#INDEX". */
const withoutIndex = (name: string) => name.replace(/#\d+$/, "");

function isNamed(object: Object3D, name: string) {
  const isUnnamed = withoutIndex(name) === "" && object.userData.name === undefined;
  return isUnnamed || fileNameOf(object) === name || fileNameOf(object) === withoutIndex(name);
}

/** Among siblings of one name, the rest pose tells which is which; failing that, their order does. */
function likeliest(candidates: Object3D[], { rest }: Bone) {
  const distance = ({ position, quaternion: { x, y, z, w } }: Object3D) => {
    const cosine = x * rest.rotation.x + y * rest.rotation.y + z * rest.rotation.z + w * rest.rotation.w;
    return position.distanceTo(rest.translation) + 1 - Math.abs(cosine);
  };
  return candidates.reduce((best, other) => (distance(other) < distance(best) + 1e-6 ? other : best));
}

function findBones(model: Object3D, bones: readonly Bone[]) {
  const objects = new Array<Object3D | undefined>(bones.length).fill(undefined);
  const children = bones.map((): number[] => []);
  const waiting: number[] = [];
  bones.forEach(({ parent }, bone) => (parent < 0 ? waiting : children[parent]).push(bone));
  const taken = new Set<Object3D>();
  // Backwards, since a node's own meshes come before the nodes below it, and have no names either.
  for (let bone; (bone = waiting.pop()) !== undefined; waiting.push(...children[bone])) {
    const { name, parent } = bones[bone];
    const above = (parent < 0 ? undefined : objects[parent]) ?? model;
    const fits = (object: Object3D) => !taken.has(object) && isNamed(object, name);
    const candidates = above.children.filter(fits);
    if (candidates.length === 0 && withoutIndex(name) !== "")
      above.traverse((object) => fits(object) && candidates.push(object));
    if (candidates.length > 0) taken.add((objects[bone] = likeliest(candidates, bones[bone])));
  }
  return objects;
}

export interface Morphs {
  mesh: Mesh;
  /** For each of the mesh's targets, its curve, or -1. */
  curves: number[];
}

function findMorphs(model: Object3D, graph: Graph): Morphs[] {
  const curves = new Map(graph.curves.map((name, index) => [name.replace(/#\d+\//, "/"), index]));
  graph.curves.forEach((name, index) => curves.set(name, index));
  const found: Morphs[] = [];
  model.traverse((mesh) => {
    if (!isMesh(mesh) || !mesh.morphTargetInfluences) return;
    const names = new Map(Object.entries(mesh.morphTargetDictionary ?? {}).map(([name, i]) => [i, name]));
    // A node with several materials is a group of meshes.
    const owners = [mesh.userData.name, mesh.parent?.userData.name, mesh.name, ""] as (string | undefined)[];
    const curveOf = (target: number) =>
      owners
        .flatMap((owner) =>
          owner === undefined ? [] : [`${owner}/${names.get(target) ?? ""}`, `${owner}/${target}`],
        )
        .map((name) => curves.get(name))
        .find((curve) => curve !== undefined) ?? -1;
    found.push({ mesh, curves: mesh.morphTargetInfluences.map((_, target) => curveOf(target)) });
  });
  return found;
}

export interface Binding {
  /** By bone. One that the model lacks has none. */
  objects: (Object3D | undefined)[];
  morphs: Morphs[];
}

export function bind(model: Object3D, graph: Graph): Binding {
  const { bones, skins } = graph.skeleton;
  const objects = findBones(model, bones);
  const hasNone = (some: number[]) => some.every((bone) => !objects[bone]);
  const joints = skins.flatMap((skin) => skin.joints);
  const needed = joints.length > 0 ? joints : bones.map((_, bone) => bone);
  if (hasNone(needed)) {
    const name = JSON.stringify(bones[needed[0]].name);
    throw new LissomError("not_found", `the model has no bone ${name}; is it the one that the graph names?`);
  }
  return { objects, morphs: findMorphs(model, graph) };
}
