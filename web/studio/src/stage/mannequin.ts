// A solid figure for a skeleton that has no mesh, so that it can be lit, picked, painted and drawn in a crowd.
import type { Bone as Joint } from "lissom";
import { Bone, BufferGeometry, Float32BufferAttribute, Group, MeshStandardMaterial } from "three";
import { Skeleton, SkinnedMesh, Uint16BufferAttribute, Vector3, type Object3D } from "three";
import { axesAround } from "./wires";

/** The bones of the largest tree, and of any that is comparable. Cameras and their targets are small trees. */
function bodyOf(joints: readonly Joint[]) {
  const roots: number[] = [];
  const sizes = joints.map(() => 0);
  joints.forEach(({ parent }, bone) => ++sizes[(roots[bone] = parent < 0 ? bone : roots[parent])]);
  const largest = Math.max(...sizes);
  return [...joints.keys()].filter((bone) => 4 * sizes[roots[bone]] >= largest);
}

/** Without the bones that only tie the body to the ground: from a root to the hips, or to a marker of its own. */
function limbsOf(joints: readonly Joint[]) {
  const all = bodyOf(joints).filter((bone) => joints[bone].parent >= 0);
  const parents = new Set(all.map((bone) => joints[bone].parent));
  const isTie = (bone: number) => {
    const { parent } = joints[bone];
    if (joints[parent].parent >= 0) return false;
    return all.filter((other) => joints[other].parent === parent && parents.has(other)).length === 1;
  };
  const limbs = all.filter((bone) => !isTie(bone));
  return limbs.length > 3 ? limbs : all;
}

export function makeMannequin(joints: readonly Joint[]): Object3D {
  const model = new Group();
  const bones: Bone[] = [];
  for (const { name, parent, rest } of joints) {
    const bone = Object.assign(new Bone(), { name });
    bone.position.copy(rest.translation);
    bone.quaternion.copy(rest.rotation);
    bone.scale.copy(rest.scale);
    (parent < 0 ? model : bones[parent]).add(bone);
    bones.push(bone);
  }
  model.updateMatrixWorld();
  const places = bones.map((bone) => bone.getWorldPosition(new Vector3()));
  const limbs = limbsOf(joints).map((bone) => [joints[bone].parent, bone]);
  const longest = Math.max(0, ...limbs.map(([from, to]) => places[from].distanceTo(places[to])));
  if (longest === 0) return model;

  const [positions, movers]: number[][] = [[], []];
  const corner = (place: Vector3, bone: number) => {
    positions.push(...place);
    movers.push(bone, 0, 0, 0);
  };
  for (const [from, to] of limbs) {
    const along = places[to].clone().sub(places[from]);
    if (along.length() < longest / 1000) continue;
    const [u, v] = axesAround(along, Math.min(along.length() / 5, longest / 10));
    const middle = places[from].clone().addScaledVector(along, 0.25);
    const waist = [u, v, u.clone().negate(), v.clone().negate()].map((side) => middle.clone().add(side));
    waist.forEach((place, i) => {
      const next = waist[(i + 1) % 4];
      for (const point of [next, place, places[from], place, next]) corner(point, from);
      corner(places[to], to);
    });
  }
  const weights = movers.map((_, i) => Number(i % 4 === 0));
  const geometry = new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("skinIndex", new Uint16BufferAttribute(movers, 4))
    .setAttribute("skinWeight", new Float32BufferAttribute(weights, 4));
  geometry.computeVertexNormals();
  const mesh = new SkinnedMesh(geometry, new MeshStandardMaterial({ color: "#d9b48f", roughness: 0.6 }));
  mesh.bind(new Skeleton(bones));
  return model.add(mesh);
}
