// Dots over the stage that move and size the limits of the selected dynamics node.
import type { DebugShape } from "lissom";
import { toMatrix4 } from "lissom/three";
import { Matrix3, Matrix4, Vector3 } from "three";
import { listOf, objectOf, valueAt, type Json, type JsonObject } from "../document/json";
import { limitKinds } from "../document/recipes";
import { edit } from "../project/project";
import { useStudio } from "../store";
import type { Figure } from "./figure";
import { isLimit, planeReach } from "./overlays";
import type { Viewpoint } from "./viewpoint";

interface Handle {
  /** The limit's setting that it changes. */
  key: string;
  shape: DebugShape;
  /** In model space. */
  at: Vector3;
}

const rounded = (value: number) => Number(value.toFixed(3));

/** A limit's lengths are metres along its bone's axes, whatever the bone's scale. */
function toBoneAxes(figure: Figure, name: Json | undefined) {
  const bone = figure.character.graph.skeleton.bones.findIndex((one) => one.name === name);
  if (bone < 0) return new Matrix3();
  return new Matrix3().setFromMatrix4(new Matrix4().extractRotation(toMatrix4(figure.pose, bone))).invert();
}

/** The setting's new value, for a handle that has been moved by `shift` in model space. */
function dragged({ key, shape, at }: Handle, limit: JsonObject, shift: Vector3, axes: Matrix3): Json {
  const fromCenter = at.clone().add(shift).sub(shape.a);
  if (key === "radius") return Math.max(0.001, rounded(fromCenter.length()));
  if (key === "normal") return fromCenter.applyMatrix3(axes).normalize().toArray().map(rounded);
  const [x = 0, y = 0, z = 0] = listOf(limit[key]).map(Number);
  return shift.applyMatrix3(axes).add({ x, y, z }).toArray().map(rounded);
}

export class Handles {
  readonly #layer: HTMLElement;
  readonly #viewpoint: Viewpoint;
  readonly #dots = new Map<string, HTMLElement>();

  constructor(layer: HTMLElement, viewpoint: Viewpoint) {
    this.#layer = layer;
    this.#viewpoint = viewpoint;
  }

  show(figure: Figure, shapes: DebugShape[], size: number): void {
    const unused = new Set(this.#dots.keys());
    for (const handle of shapes.flatMap((shape) => this.#handlesOf(figure, shape, size))) {
      const label = `${handle.shape.kind} ${handle.shape.index + 1} ${handle.key}`;
      const dot = this.#dots.get(label) ?? this.#layer.appendChild(document.createElement("div"));
      const { x, y, z } = this.#viewpoint.toScreen(figure.space.localToWorld(handle.at.clone()));
      this.#dots.set(label, dot);
      unused.delete(label);
      Object.assign(dot, { title: label, className: `handle ${handle.key}`, hidden: z > 1 });
      dot.style.translate = `${x}px ${y}px`;
      dot.onpointerdown = (event) => {
        this.#drag(dot, event, figure, handle);
      };
    }
    for (const label of unused) {
      this.#dots.get(label)?.remove();
      this.#dots.delete(label);
    }
  }

  #handlesOf(figure: Figure, shape: DebugShape, size: number): Handle[] {
    const { json, node = "", limit: selected } = useStudio.getState();
    const limit = valueAt(json, ["nodes", node, `${shape.kind}s`, shape.index]);
    // Capsules that were fitted to the skin are not in the file.
    if (!isLimit(shape) || !limit) return [];
    const [a, b] = [new Vector3().copy(shape.a), new Vector3().copy(shape.b)];
    const right = new Vector3(1, 0, 0).applyQuaternion(this.#viewpoint.camera.quaternion);
    right.applyQuaternion(figure.space.quaternion.clone().invert());
    const points: Record<string, Vector3> =
      shape.kind === "plane"
        ? { point: a, normal: b.setLength(planeReach(size)).add(a) }
        : {
            ...(shape.kind === "sphere" ? { center: a } : { a, b }),
            radius: right.setLength(shape.size).add(a),
          };
    const isSelected = selected?.kind === shape.kind && selected.index === shape.index;
    return Object.entries(points)
      .filter(([key]) => typeof objectOf(limit)[key] !== "string")
      .slice(0, isSelected ? undefined : 1)
      .map(([key, at]) => ({ key, shape, at }));
  }

  #drag(dot: HTMLElement, down: PointerEvent, figure: Figure, handle: Handle) {
    const { json, node = "" } = useStudio.getState();
    const { kind, index } = handle.shape;
    const path = ["nodes", node, `${kind}s`, index];
    const limit = objectOf(valueAt(json, path));
    const axes = toBoneAxes(figure, limit.bone);
    const toModel = figure.space.quaternion.clone().invert();
    const anchor = figure.space.localToWorld(handle.at.clone());
    const start = this.#viewpoint.pointFacing(down, anchor);
    const limitKind = limitKinds.find((one) => one === kind);
    useStudio.setState({ limit: limitKind && { kind: limitKind, index } });
    dot.setPointerCapture(down.pointerId);
    dot.onpointermove = (move) => {
      const shift = this.#viewpoint.pointFacing(move, anchor).sub(start).applyQuaternion(toModel);
      edit([[[...path, handle.key], dragged(handle, limit, shift, axes)]], `handle ${down.timeStamp}`);
    };
    dot.onlostpointercapture = () => (dot.onpointermove = null);
  }
}
