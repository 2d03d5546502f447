// Parameters' values, between the runtime's form and a script's.
import type { Character, Graph, ParameterInfo, ParameterValue, Vec3 } from "lissom";
import type { Triple, Value } from "./recording";

export const toVec3 = ([x, y, z]: readonly number[]): Vec3 => ({ x, y, z });
export const toTriple = ({ x, y, z }: Vec3): Triple => [x, y, z];

/** Without the digits that a float gains as a double. */
const short = (value: number) => Number(value.toPrecision(7)) + 0;

export function toValue(value: ParameterValue): Value {
  if (typeof value === "boolean") return value;
  if (typeof value === "number") return short(value);
  if ("x" in value) return [...toTriple(value), ...("w" in value ? [value.w] : [])].map(short);
  return Array.from<number | Vec3>(value).map(toValue) as number[] | number[][];
}

export function fromValue(type: ParameterInfo["type"] | undefined, value: Value): ParameterValue {
  if (typeof value !== "object") return value;
  if (type === "vectors") return (value as number[][]).map(toVec3);
  const numbers = value as number[];
  if (type === "numbers") return numbers;
  return type === "rotation" ? { ...toVec3(numbers), w: numbers[3] } : toVec3(numbers);
}

export const parameterOf = ({ parameters }: Graph, name: unknown): ParameterInfo | undefined =>
  parameters.find((parameter) => parameter.name === name);

const shapeOf = (parameter: ParameterInfo | undefined) =>
  `${parameter?.type} ${Array.isArray(parameter?.initial) && parameter.initial.length}`;

/** The values that a character has for those of `names` that mean the same in `graph`. */
export function carriedValues(from: Character, names: Iterable<string>, graph: Graph): Record<string, Value> {
  const fits = (name: string) => {
    const parameter = parameterOf(graph, name);
    return (
      parameter &&
      parameter.type !== "trigger" &&
      shapeOf(parameter) === shapeOf(parameterOf(from.graph, name))
    );
  };
  return Object.fromEntries([...names].filter(fits).map((name) => [name, toValue(from.get(name))]));
}
