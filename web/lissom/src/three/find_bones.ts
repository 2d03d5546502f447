// three.js keeps no node numbers, so bones are found by name, and where that is not enough by likeness.
import { Vector3, type Object3D } from "three";
import type { Graph } from "../graph.js";
import {
  fileNameOf,
  isCameraOrLight,
  isMesh,
  isPart,
  isSkinned,
  numberedNodes,
  withoutIndex,
} from "./objects.js";

function isNamed(object: Object3D, name: string) {
  const stated = fileNameOf(object);
  if (withoutIndex(name) === "" && !stated) return true;
  return [name, withoutIndex(name)].includes(stated ?? object.name);
}

/** The meshes of one node: itself, or if it has several materials, its nameless leaves. */
const meshesOf = (object: Object3D) =>
  isMesh(object) ? [object] : object.children.filter(isMesh).filter((mesh) => !fileNameOf(mesh));

/** Skinned meshes, cameras and lights are bones only if a clip moves them or they have children. */
function isRarelyBone(object: Object3D) {
  const isLeaf = (part: Object3D) => part.children.length === 0 && (isSkinned(part) || isCameraOrLight(part));
  return (
    isLeaf(object) || (object.type === "Group" && object.children.length > 0 && object.children.every(isLeaf))
  );
}

/** Returns a measure of how unlike a bone and an object are; it is near 0 for the bone's own. */
function unlikeness(model: Object3D, graph: Graph) {
  const { bones } = graph.skeleton;
  // The summed lengths of all below a bone tell apart those that only differ further down.
  const boneSpans = bones.map(() => 0);
  for (let bone = bones.length - 1; bone >= 0; --bone) {
    const { parent, rest } = bones[bone];
    if (parent >= 0) boneSpans[parent] += boneSpans[bone] + 1 + new Vector3().copy(rest.translation).length();
  }
  const spans = new Map<Object3D, number>();
  const spanOf = (object: Object3D): number => {
    let span = 0;
    for (const child of object.children) {
      const below = spanOf(child);
      if (!isRarelyBone(child) && !isPart(child, model)) span += below + 1 + child.position.length();
    }
    spans.set(object, span);
    return span;
  };
  spanOf(model);
  const morphed = new Set(numberedNodes(graph));

  return (bone: number, object: Object3D) => {
    const { name, rest } = bones[bone];
    const { x, y, z, w } = object.quaternion;
    const cosine = x * rest.rotation.x + y * rest.rotation.y + z * rest.rotation.z + w * rest.rotation.w;
    const pose =
      object.position.distanceTo(rest.translation) +
      object.scale.distanceTo(rest.scale) +
      1 -
      Math.abs(cosine);
    const span = spans.get(object) ?? 0;
    const shape = Math.abs(span - boneSpans[bone]) / (1 + span + boneSpans[bone]);
    const hasMorphs = meshesOf(object).some((mesh) => mesh.morphTargetInfluences);
    const lacksMorphs = morphed.has(name) && !hasMorphs;
    return pose + shape + (lacksMorphs ? 1 : 0) + (isRarelyBone(object) ? 1e-4 : 0);
  };
}

/** By bone. One that the model lacks has no object. */
export function findBones(model: Object3D, graph: Graph): (Object3D | undefined)[] {
  const { bones } = graph.skeleton;
  const objects = new Array<Object3D | undefined>(bones.length).fill(undefined);
  const taken = new Set<Object3D>();
  const cost = unlikeness(model, graph);

  /** Of equals it takes the last, since a node's own meshes come before the nodes below it. */
  const take = (bone: number, among: Object3D[], most: number) => {
    let least = most;
    for (const object of objects[bone] ? [] : among) {
      if (taken.has(object) || !isNamed(object, bones[bone].name)) continue;
      const found = cost(bone, object);
      if (found < least + 1e-6) [objects[bone], least] = [object, found];
    }
    if (objects[bone]) taken.add(objects[bone]);
  };

  const roots: number[] = [];
  const children = bones.map((): number[] => []);
  bones.forEach(({ parent }, bone) => (parent < 0 ? roots : children[parent]).unshift(bone));
  const families = [{ siblings: roots, above: model }];
  for (const { siblings, above } of families) {
    // Sure matches go first, so that a bone which the model lacks does not take a sibling's object.
    for (const most of [1e-3, Infinity]) for (const bone of siblings) take(bone, above.children, most);
    for (const bone of siblings) {
      if (!objects[bone] && withoutIndex(bones[bone].name) !== "") {
        const below: Object3D[] = [];
        above.traverse((object) => below.push(object));
        take(bone, below, Infinity);
      }
      families.push({ siblings: children[bone], above: objects[bone] ?? model });
    }
  }
  return objects;
}
