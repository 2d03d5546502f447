// The skeleton, and the shapes that nodes report, as lines in model space.
import type { Bone, DebugShape, NodeTrace, Quat } from "lissom";
import { Vector3 } from "three";
import type { Limit } from "../store";
import { axesAround, type Wires } from "./wires";

const selectedColor = "#ffb454";
export const colors: Record<string, string> = {
  body: "#7aa2ff",
  collision: "#7aa2ff",
  cone: "#c792ea",
  link: "#7aa2ff",
  outside: "#4fd6be",
  inside: "#ff8fa3",
  world: "#4fd6be",
  contact: "#4fd6be",
  wanted: "#4fd6be",
  target: "#ffb454",
  gaze: "#ffb454",
  pole: "#c792ea",
  warp: "#c792ea",
  ground: "#7aa2ff",
  probe: "#e8edf5",
  bone: "#e8edf5",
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

export function drawCapsule(wires: Wires, a: Vector3, b: Vector3, radius: number): void {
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

export function drawBox(wires: Wires, center: Vector3, edges: Vector3, rotation: Quat): void {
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

export function drawPlane(wires: Wires, point: Vector3, normal: Vector3, size: number): void {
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

/** Level, and of several circles, since a line is one pixel wide. */
export function drawRing(wires: Wires, center: Vector3, radius: number): void {
  for (const part of [1, 0.96, 0.92, 0.88])
    wires.arc(center, new Vector3(part * radius, 0, 0), new Vector3(0, 0, part * radius));
}

/** A level band that ends in a point. */
export function drawArrow(wires: Wires, from: Vector3, to: Vector3, head: number): void {
  const back = from.clone().sub(to).clampLength(0, head);
  const side = new Vector3(back.z, 0, -back.x);
  for (let part = -2; part <= 2; ++part) {
    const shift = side.clone().multiplyScalar(part / 20);
    wires.line(from.clone().add(shift), to.clone().add(back).add(shift));
  }
  for (let part = -6; part <= 6; ++part)
    wires.line(
      to,
      to
        .clone()
        .add(back)
        .addScaledVector(side, part / 12),
    );
}

function drawShape(wires: Wires, type: string, shape: DebugShape, size: number) {
  const { kind, role } = shape;
  const [a, b] = [new Vector3().copy(shape.a), new Vector3().copy(shape.b)];
  if (type === "motion_matching" && kind === "line") {
    drawArrow(wires, a, b, size / 14);
  } else if (type === "foot_lock" && kind === "point") {
    // A pin holds the foot.
    for (const radius of [30, 45]) drawRing(wires, a, size / radius);
    wires.line(a, a.clone().setY(a.y + size / 14));
  } else if (role === "probe") {
    drawRing(wires, a, size / 140);
    wires.line(a, a.clone().setY(a.y + size / 20));
  } else if (kind === "line") wires.line(a, b);
  else if (kind === "box") drawBox(wires, a, b, shape.rotation);
  else if (kind === "cone") drawCone(wires, a, b, shape.size);
  else if (kind === "plane") drawPlane(wires, a, b, role === "ground" ? size / 2.5 : size);
  else drawCapsule(wires, a, kind === "capsule" ? b : a, kind === "point" ? size / 80 : shape.size);
}

/** Only the selected node shows the bones that it moves, and has a selected limit. */
export function drawShapes(
  wires: Wires,
  trace: NodeTrace,
  size: number,
  isSelected: boolean,
  limit?: Limit,
): void {
  for (const shape of trace.shapes) {
    const { kind, role, index } = shape;
    if (role === "bone" && !isSelected) continue;
    const isPicked = isSelected && isLimit(shape) && kind === limit?.kind && index === limit.index;
    wires.color.set(isPicked ? selectedColor : (colors[role] ?? "#ff8fa3"));
    wires.opacity = isPicked ? 1 : role === "collision" || role === "ground" ? 0.3 : 0.7;
    drawShape(wires, trace.type, shape, size);
  }
}
