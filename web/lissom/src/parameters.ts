// Parameters' values, and the rows of numbers that the module keeps them as.
import type { Quantity } from "./generated/c.js";
import type { Quat, Vec3 } from "./math.js";

export type ParameterInfo = {
  name: string;
  /** How a convention changes it. */
  quantity: Quantity;
} & (
  | { type: "number"; initial: number }
  | { type: "flag" | "trigger"; initial: boolean }
  | { type: "vector"; initial: Vec3 }
  | { type: "rotation"; initial: Quat }
  | { type: "numbers"; initial: readonly number[] }
  | { type: "vectors"; initial: readonly Vec3[] }
);

export type ParameterValue = ParameterInfo["initial"];

/** @internal */
export function fromNumbers(type: ParameterInfo["type"], numbers: ArrayLike<number>): ParameterValue {
  const vector = (at: number): Vec3 => ({ x: numbers[at], y: numbers[at + 1], z: numbers[at + 2] });
  if (type === "vector") return vector(0);
  if (type === "rotation") return { ...vector(0), w: numbers[3] };
  if (type === "numbers") return Array.from(numbers);
  if (type === "vectors") return Array.from({ length: numbers.length / 3 }, (_, i) => vector(3 * i));
  return type === "number" ? numbers[0] : numbers[0] !== 0;
}

/** @internal */
export function toNumbers(value: ParameterValue): number[] {
  if (typeof value !== "object") return [Number(value)];
  if ("x" in value) return "w" in value ? [value.x, value.y, value.z, value.w] : [value.x, value.y, value.z];
  return Array.from<number | Vec3>(value).flatMap(toNumbers);
}
