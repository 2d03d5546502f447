// What three.js's loaders make of a file's nodes.
import type { Camera, Light, Mesh, Object3D, SkinnedMesh } from "three";
import type { Graph } from "../graph.js";

export const isMesh = (object: Object3D): object is Mesh => (object as Partial<Mesh>).isMesh === true;

export const isSkinned = (object: Object3D): object is SkinnedMesh =>
  (object as Partial<SkinnedMesh>).isSkinnedMesh === true;

export const isCameraOrLight = (object: Object3D): boolean =>
  (object as Partial<Camera>).isCamera === true || (object as Partial<Light>).isLight === true;

/** GLTFLoader and FBXLoader rewrite names, and keep the file's own here. A nameless node has none. */
export const fileNameOf = ({ userData }: Object3D) =>
  (userData.name ?? userData.originalName) as string | undefined;

/** A name that the file repeats or leaves out ends in "#INDEX". */
export const withoutIndex = (name: string): string => name.replace(/#\d+$/, "");

/** The nodes with such names that have morph targets, in the file's order. */
export const numberedNodes = ({ curves }: Graph): string[] => [
  ...new Set(curves.flatMap((curve) => /^.*?#\d+(?=\/)/.exec(curve) ?? [])),
];

/** Whether it is one material of a node that has several: GLTFLoader makes those a group of nameless meshes. */
export const isPart = (object: Object3D, model: Object3D): boolean =>
  isMesh(object) &&
  !fileNameOf(object) &&
  object.children.length === 0 &&
  object.parent !== model &&
  object.parent?.type === "Group";
