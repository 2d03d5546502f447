// Settings are metres along some axes, whatever a bone's scale. These turn a dragged distance into them.
import type { Matrices } from "lissom";
import { toMatrix4 } from "lissom/three";
import { Matrix3, Matrix4 } from "three";
import type { Json } from "../document/json";
import type { Figure } from "./figure";

/** From model space. */
export const toAxesOf = (matrices: Matrices, index: number): Matrix3 =>
  new Matrix3().setFromMatrix4(new Matrix4().extractRotation(toMatrix4(matrices, index))).invert();

/** From model space, which is also what no bone stands for. */
export function toBoneAxes(figure: Figure, name: Json | undefined): Matrix3 {
  const bone = figure.character.graph.skeleton.bones.findIndex((one) => one.name === name);
  return bone < 0 ? new Matrix3() : toAxesOf(figure.pose, bone);
}

/** From the world. */
export const toModelAxes = ({ space }: Figure): Matrix3 =>
  new Matrix3().setFromMatrix4(space.matrixWorld).invert();
