// The handles of IK effectors, warp targets and the world's ball. One that a parameter sets gives an input, which is
// recorded; one that is written in the graph edits that.
import type { NodeTrace, Vec3 } from "lissom";
import type { WarpTarget } from "lissom/authoring";
import { Matrix3, Plane, Vector3, type Object3D } from "three";
import { isObject, listOf, objectOf, textOf, valueAt, type Json, type Path } from "../document/json";
import { player } from "../play/player";
import type { Colliders, Triple } from "../play/recording";
import { groundAt } from "../play/terrain";
import { parameterOf } from "../play/values";
import { edit } from "../project/project";
import { useStudio } from "../store";
import { toAxesOf, toBoneAxes, toModelAxes } from "./axes";
import type { Figure } from "./figure";
import { millimetres, type Handle } from "./handles";
import type { Viewpoint } from "./viewpoint";

const up = new Vector3(0, 1, 0);
const toTriple = (vector: Vector3) => vector.toArray().map(millimetres) as Triple;

/** The length of a warp's arrow. */
export const facingReach = (size: number): number => size / 3;

function isMovable({ character }: Figure, value: Json) {
  const typeOf = (name: Json) => parameterOf(character.graph, name)?.type;
  if (!Array.isArray(value)) return typeOf(value) === "vector";
  return value.some((part) => typeof part === "number" || typeOf(part) === "number");
}

/** Returns what moves a vector setting from where it is now. A part that is a formula stays. */
function mover({ character }: Figure, path: Path, value: Json, gesture: string) {
  if (typeof value === "string") {
    const from = character.get(value) as Vec3;
    return (shift: Vector3) => {
      player.give({ set: { [value]: toTriple(shift.add(from)) } });
    };
  }
  const parts = listOf(value);
  const named = parts.flatMap((name, axis) =>
    typeof name === "string" && parameterOf(character.graph, name)?.type === "number"
      ? [{ name, axis, from: Number(character.get(name)) }]
      : [],
  );
  return (shift: Vector3) => {
    const by = shift.toArray();
    const set = Object.fromEntries(named.map(({ name, axis, from }) => [name, millimetres(from + by[axis])]));
    if (named.length > 0) player.give({ set });
    const moved = parts.map((part, axis) => (typeof part === "number" ? millimetres(part + by[axis]) : part));
    if (parts.some((part) => typeof part === "number")) edit([[path, moved]], gesture);
  };
}

/** From the world to the axes of a point's own bone or socket, or else of its node's `space`. */
function axesOf(figure: Figure, point: Json, space: Json | undefined) {
  const { socket, bone } = objectOf(isObject(point) ? point : space);
  if (!isObject(point) && space === "world") return new Matrix3();
  const hasSocket = figure.character.graph.sockets.includes(textOf(socket));
  const axes = hasSocket ? toAxesOf(figure.character.socket(textOf(socket)), 0) : toBoneAxes(figure, bone);
  return axes.multiply(toModelAxes(figure));
}

/** `node` is the trace's name in the document that is open. */
export function effectorHandles(figure: Figure, { shapes }: NodeTrace, node: string): Handle[] {
  const { json } = useStudio.getState();
  const settings = objectOf(valueAt(json, ["nodes", node]));
  return ["target", "pole"].flatMap((key) =>
    shapes
      .filter(({ kind, role }) => kind === "point" && role === key)
      .flatMap(({ a }, index): Handle[] => {
        const hasMany = settings.type === "body_ik";
        const ownerPath = ["nodes", node, ...(hasMany ? ["effectors", index] : [])];
        const owner = objectOf(valueAt(json, ownerPath));
        const point = valueAt(owner, [key]);
        if (point === undefined) return [];
        const path = [...ownerPath, key, ...(isObject(point) ? ["offset"] : [])];
        const value = valueAt(json, path) ?? [0, 0, 0];
        if (!isMovable(figure, value)) return [];
        const grab = (down: PointerEvent) => {
          const axes = axesOf(figure, point, valueAt(owner, ["space"]) ?? settings.space);
          const move = mover(figure, path, value, `handle ${down.timeStamp}`);
          return (shift: Vector3) => {
            move(shift.applyMatrix3(axes));
          };
        };
        const at = figure.space.localToWorld(new Vector3().copy(a));
        const title = `${node} ${key}${hasMany ? ` ${index + 1}` : ""}`;
        const text = typeof value === "string" ? value : key === "pole" ? key : node;
        return [{ title, text, at, grab, className: `handle ${key}`, staysInView: true }];
      }),
  );
}

/** The ground under the pointer. On the side of a box, that is the edge above it. */
function groundUnder(viewpoint: Viewpoint, event: MouseEvent, props: Object3D, world?: Colliders) {
  const caster = viewpoint.rayAt(event);
  const hit = caster.intersectObjects(props.children.slice(0, world?.boxes?.length ?? 0), false).at(0);
  if (!hit) return caster.ray.intersectPlane(new Plane(up), new Vector3());
  const inside = hit.point.clone().addScaledVector(caster.ray.direction, 1e-3);
  return hit.point.setY(groundAt(world, inside.x, inside.z));
}

export interface Surroundings {
  viewpoint: Viewpoint;
  props: Object3D;
  world?: Colliders;
}

/** A target slides over the ground, and with Shift moves across the view. */
export function warpHandles(figure: Figure, warps: WarpTarget[], { viewpoint, props, world }: Surroundings) {
  const { json, prefix, size } = useStudio.getState();
  const handles = new Map<string, Handle>();
  for (const { montage, index, target, facing, parameter } of warps) {
    if (!target) continue;
    const path = ["montages", montage, "warps", index];
    const written = objectOf(prefix === "" ? valueAt(json, path) : undefined);
    const at = new Vector3().copy(target);
    const value = parameter ?? valueAt(written, ["target"]);
    const title = parameter ?? `${montage} warp ${index + 1}`;
    if (value !== undefined && isMovable(figure, value)) {
      const grab = (down: PointerEvent) => {
        const move = mover(figure, [...path, "target"], value, `handle ${down.timeStamp}`);
        return (shift: Vector3, event: PointerEvent) => {
          const place = event.shiftKey ? undefined : groundUnder(viewpoint, event, props, world);
          move(place?.sub(at) ?? shift);
        };
      };
      handles.set(title, {
        title: `Warp target ${title}`,
        text: title,
        at,
        grab,
        className: "handle warp",
        staysInView: true,
      });
    }
    const turned = written.facing;
    if (!facing || typeof turned !== "string" || !isMovable(figure, turned)) continue;
    const grab = () => (_: Vector3, event: PointerEvent) => {
      const place = viewpoint.rayAt(event).ray.intersectPlane(new Plane(up, -at.y), new Vector3());
      if (place) player.give({ set: { [turned]: toTriple(place.sub(at).setY(0).normalize()) } });
    };
    const tip = new Vector3().copy(facing).setLength(facingReach(size)).add(at);
    // An arrow of no length would cover the target's own handle.
    if (!tip.equals(at))
      handles.set(turned, {
        title: `Warp facing ${turned}`,
        text: turned,
        at: tip,
        grab,
        className: "handle normal",
      });
  }
  return [...handles.values()];
}

export function ballHandles({ spheres = [], ...others }: Colliders = {}): Handle[] {
  return spheres.map((sphere, index) => {
    const at = new Vector3(...sphere.center);
    const grab = () => (shift: Vector3) => {
      const moved = { ...sphere, center: toTriple(shift.add(at)) };
      player.give({ world: { ...others, spheres: spheres.with(index, moved) } });
    };
    return { title: "The ball", className: "handle ball", at, grab, staysInView: true };
  });
}
