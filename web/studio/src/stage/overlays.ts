// The skeleton, and the shapes that nodes report, as lines in model space.
import type { Bone, DebugShape, NodeTrace } from "lissom";
import { Vector3 } from "three";
import type { Limit } from "../store";
import { axesAround, type Wires } from "./wires";

const selectedColor = "#ffb454";
const roleColors: Record<string, string> = {
  body: "#7aa2ff",
  collision: "#7aa2ff",
  cone: "#c792ea",
  link: "#7aa2ff",
  outside: "#4fd6be",
  inside: "#ff8fa3",
};

export const isLimit = ({ role }: DebugShape): boolean => role === "inside" || role === "outside";

/** A root on the ground, far from the hips, would otherwise be the largest bone of all. */
const isDrawn = (bones: readonly Bone[], bone: number) =>
  bones[bone].parent >= 0 && bones[bones[bone].parent].parent >= 0;

export function drawSkeleton(
  wires: Wires,
  bones: readonly Bone[],
  joints: Vector3[],
  size: number,
  all: boolean,
  picked = -1,
): void {
  const isBelowPicked = (bone: number): boolean =>
    bone >= 0 && (bone === picked || isBelowPicked(bones[bone].parent));
  bones.forEach(({ parent }, bone) => {
    const isMarked = isBelowPicked(parent);
    if (parent < 0 || (!all && !isMarked)) return;
    wires.color.set(isMarked ? selectedColor : "#e8edf5");
    wires.opacity = isMarked ? 1 : isDrawn(bones, bone) ? 0.7 : 0.2;
    const [from, to] = [joints[parent], joints[bone]];
    const [u, v] = axesAround(to.clone().sub(from), Math.min(from.distanceTo(to) / 9, size / 90));
    const waist = [u, v, u.clone().negate(), v.clone().negate()].map((side) =>
      from.clone().lerp(to, 0.2).add(side),
    );
    wires.loop(waist);
    for (const corner of waist) for (const end of [from, to]) wires.line(corner, end);
  });
  if (picked < 0) return;
  wires.color.set(selectedColor);
  wires.opacity = 1;
  drawCapsule(wires, joints[picked], joints[picked], size / 70);
}

function drawCapsule(wires: Wires, a: Vector3, b: Vector3, radius: number) {
  const [u, v, w] = axesAround(b.clone().sub(a), radius);
  wires.arc(a, u, v);
  wires.arc(b, u, v);
  for (const side of [u, v]) {
    wires.arc(a, side, w.clone().negate(), 0.5);
    wires.arc(b, side, w, 0.5);
    wires.line(a.clone().add(side), b.clone().add(side));
    wires.line(a.clone().sub(side), b.clone().sub(side));
  }
}

function drawBox(wires: Wires, center: Vector3, edges: Vector3, { rotation }: DebugShape) {
  const corner = (bits: number) =>
    new Vector3(bits & 1, (bits >> 1) & 1, bits >> 2)
      .subScalar(0.5)
      .multiply(edges)
      .applyQuaternion(rotation)
      .add(center);
  for (let bits = 0; bits < 8; ++bits)
    for (const axis of [1, 2, 4]) if (!(bits & axis)) wires.line(corner(bits), corner(bits | axis));
}

function drawCone(wires: Wires, apex: Vector3, axis: Vector3, halfAngle: number) {
  const [u, v] = axesAround(axis, axis.length() * Math.sin(halfAngle));
  const base = apex.clone().addScaledVector(axis, Math.cos(halfAngle));
  wires.arc(base, u, v);
  for (const side of [u, v])
    for (const sign of [1, -1]) wires.line(apex, base.clone().addScaledVector(side, sign));
}

export const planeReach = (size: number): number => size / 6;

function drawPlane(wires: Wires, point: Vector3, normal: Vector3, size: number) {
  const [u, v, w] = axesAround(normal, planeReach(size));
  for (const [across, along] of [
    [u, v],
    [v, u],
  ]) {
    for (let i = -1; i <= 1; i += 0.5) {
      const middle = point.clone().addScaledVector(across, i);
      wires.line(middle.clone().sub(along), middle.add(along));
    }
  }
  wires.line(point, point.clone().add(w));
}

export function drawShapes(wires: Wires, { shapes }: NodeTrace, size: number, selected?: Limit): void {
  for (const shape of shapes) {
    const [a, b] = [new Vector3().copy(shape.a), new Vector3().copy(shape.b)];
    const isSelected = isLimit(shape) && shape.kind === selected?.kind && shape.index === selected.index;
    wires.color.set(isSelected ? selectedColor : (roleColors[shape.role] ?? "#ff8fa3"));
    wires.opacity = isSelected ? 1 : shape.role === "collision" ? 0.25 : 0.7;
    if (shape.kind === "line") wires.line(a, b);
    else if (shape.kind === "box") drawBox(wires, a, b, shape);
    else if (shape.kind === "cone") drawCone(wires, a, b, shape.size);
    else if (shape.kind === "plane") drawPlane(wires, a, b, size);
    else
      drawCapsule(
        wires,
        a,
        shape.kind === "capsule" ? b : a,
        shape.kind === "point" ? size / 80 : shape.size,
      );
  }
}
