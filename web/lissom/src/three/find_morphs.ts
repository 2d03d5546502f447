// A morph target's curve is "NODE/TARGET", by the names in docs/importing.md.
import type { Mesh, Object3D } from "three";
import type { Graph } from "../graph.js";
import { fileNameOf, isMesh, isPart, numberedNodes } from "./objects.js";

export interface Morphs {
  mesh: Mesh;
  /** For each of the mesh's targets, its curve, or -1. */
  curves: number[];
}

function targetNamesOf(mesh: Mesh, model: Object3D): string[] {
  // VRM exporters put the names on a mesh's first primitive, where GLTFLoader does not look for them.
  const first = (isPart(mesh, model) ? mesh.parent?.children.find(isMesh) : undefined) ?? mesh;
  const stated: unknown =
    mesh.userData.targetNames ?? mesh.geometry.userData.targetNames ?? first.geometry.userData.targetNames;
  const known = new Map(Object.entries(mesh.morphTargetDictionary ?? {}).map(([name, i]) => [i, name]));
  const names = Array.from({ length: mesh.morphTargetInfluences?.length ?? 0 }, (_, i) => {
    const name: unknown = Array.isArray(stated) ? stated[i] : known.get(i);
    return typeof name === "string" && name !== "" ? name : String(i);
  });
  return names.map((name, i) => (names.indexOf(name) === names.lastIndexOf(name) ? name : `${name}#${i}`));
}

/** `objects` are the bones'. */
export function findMorphs(model: Object3D, graph: Graph, objects: (Object3D | undefined)[]): Morphs[] {
  const curves = new Map(graph.curves.map((name, index) => [name, index]));
  const boneNames = new Map(objects.map((object, bone) => [object, graph.skeleton.bones[bone].name]));
  const bound = new Set(objects.flatMap((object) => (object && boneNames.get(object)) ?? []));
  // The nodes with morphs that are no bones, and whose names the file repeats or leaves out, in its order.
  const numbered = new Set(numberedNodes(graph).filter((name) => !bound.has(name)));
  const claimed = new Map<Object3D, string>();

  const found: Morphs[] = [];
  model.traverse((mesh) => {
    if (!isMesh(mesh) || !mesh.morphTargetInfluences) return;
    const targets = targetNamesOf(mesh, model);
    const curvesOf = (node: string) => {
      // A node's curves are in the order of its targets, which serves where the loader has lost their names.
      const own = graph.curves.filter((curve) => curve.startsWith(`${node}/`));
      const byOrder = own.length === targets.length && targets.every((target, i) => target === String(i));
      return targets.map(
        (target, i) => curves.get(byOrder ? own[i] : `${node}/${target}`) ?? curves.get(`${node}/${i}`) ?? -1,
      );
    };
    const hasCurves = (node: string | undefined) =>
      node !== undefined && curvesOf(node).some((curve) => curve >= 0);

    // A joint or a camera with a mesh holds it as a child, or holds the group of its parts.
    const holders: Object3D[] = [mesh];
    for (
      let last = holders[0];
      !fileNameOf(last) && last.parent && !isMesh(last.parent) && holders.length < 3;
      last = last.parent
    )
      holders.push(last.parent);
    let node = holders.map((holder) => boneNames.get(holder) ?? fileNameOf(holder)).find(hasCurves);
    if (node === undefined) {
      const holder = (isPart(mesh, model) ? mesh.parent : undefined) ?? mesh;
      const fits = (name: string) =>
        name.startsWith(`${fileNameOf(holder) ?? ""}#`) && !curvesOf(name).includes(-1);
      node = claimed.get(holder) ?? [...numbered].find(fits) ?? mesh.name;
      claimed.set(holder, node);
      numbered.delete(node);
    }
    found.push({ mesh, curves: curvesOf(node) });
  });
  return found;
}
