// Which of a three.js model's objects and morph targets the skeleton's bones and the graph's curves are.
import { Matrix4, type Object3D } from "three";
import { LissomError } from "../error.js";
import type { Graph } from "../graph.js";
import type { Matrices } from "../math.js";
import { findBones } from "./find_bones.js";
import { findMorphs, type Morphs } from "./find_morphs.js";

/** One of lissom's matrices as one of three.js's. */
export function toMatrix4(matrices: Matrices, index = 0, target = new Matrix4()): Matrix4 {
  const { elements } = target.identity();
  for (let row = 0; row < 3; ++row) {
    for (let column = 0; column < 4; ++column)
      elements[4 * column + row] = matrices[12 * index + 4 * row + column];
  }
  return target;
}

export interface Binding {
  /** By bone. One that the model lacks has none. */
  objects: (Object3D | undefined)[];
  morphs: Morphs[];
}

export function bind(model: Object3D, graph: Graph): Binding {
  const { bones, skins } = graph.skeleton;
  const objects = findBones(model, graph);
  const hasNone = (some: number[]) => some.every((bone) => !objects[bone]);
  const joints = skins.flatMap((skin) => skin.joints);
  const needed = joints.length > 0 ? joints : bones.map((_, bone) => bone);
  if (hasNone(needed)) {
    const name = JSON.stringify(bones[needed[0]].name);
    throw new LissomError("not_found", `the model has no bone ${name}; is it the one that the graph names?`);
  }
  return { objects, morphs: findMorphs(model, graph, objects) };
}
