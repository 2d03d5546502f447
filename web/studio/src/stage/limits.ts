// The handles that move and size the limits of the selected dynamics node.
import type { DebugShape } from "lissom";
import { Vector3, type Matrix3 } from "three";
import { listOf, objectOf, valueAt, type Json, type JsonObject } from "../document/json";
import { limitKinds } from "../document/recipes";
import { edit } from "../project/project";
import { useStudio } from "../store";
import { toBoneAxes, toModelAxes } from "./axes";
import type { Figure } from "./figure";
import { millimetres, type Handle } from "./handles";
import { isLimit, planeReach } from "./overlays";
import type { Viewpoint } from "./viewpoint";

interface Grip {
  /** The limit's setting that it changes. */
  key: string;
  shape: DebugShape;
  /** In model space. */
  at: Vector3;
}

/** The setting's new value, for a handle that has been moved by `shift` in model space. */
function dragged({ key, shape, at }: Grip, limit: JsonObject, shift: Vector3, axes: Matrix3): Json {
  const fromCenter = at.clone().add(shift).sub(shape.a);
  if (key === "radius") return Math.max(0.001, millimetres(fromCenter.length()));
  if (key === "normal") return fromCenter.applyMatrix3(axes).normalize().toArray().map(millimetres);
  const [x = 0, y = 0, z = 0] = listOf(limit[key]).map(Number);
  return shift.applyMatrix3(axes).add({ x, y, z }).toArray().map(millimetres);
}

export function limitHandles(figure: Figure, viewpoint: Viewpoint, shape: DebugShape): Handle[] {
  const { json, node = "", limit: selected, size } = useStudio.getState();
  const { kind, index } = shape;
  const path = ["nodes", node, `${kind}s`, index];
  // Capsules that were fitted to the skin are not in the file.
  if (!isLimit(shape) || !valueAt(json, path)) return [];
  const limit = objectOf(valueAt(json, path));
  const [a, b] = [new Vector3().copy(shape.a), new Vector3().copy(shape.b)];
  const toModel = toModelAxes(figure);
  const right = new Vector3(1, 0, 0).applyQuaternion(viewpoint.camera.quaternion).applyMatrix3(toModel);
  const points: Record<string, Vector3> =
    kind === "plane"
      ? { point: a, normal: b.setLength(planeReach(size)).add(a) }
      : { ...(kind === "sphere" ? { center: a } : { a, b }), radius: right.setLength(shape.size).add(a) };
  const isSelected = selected?.kind === kind && selected.index === index;
  return Object.entries(points)
    .filter(([key]) => typeof limit[key] !== "string")
    .slice(0, isSelected ? undefined : 1)
    .map(([key, at]) => ({
      title: `${kind} ${index + 1} ${key}`,
      className: `handle ${key}`,
      at: figure.space.localToWorld(at.clone()),
      grab(down) {
        const axes = toBoneAxes(figure, limit.bone);
        const limitKind = limitKinds.find((one) => one === kind);
        useStudio.setState({ limit: limitKind && { kind: limitKind, index } });
        return (shift) => {
          const value = dragged({ key, shape, at }, limit, shift.applyMatrix3(toModel), axes);
          edit([[[...path, key], value]], `handle ${down.timeStamp}`);
        };
      },
    }));
}
