// A parameter's declaration, in its short and long forms.
import { kindOfParameter, type ParameterKind } from "./context.js";
import { isObject, listOf, objectOf, type Json } from "./json.js";

/** Its first value, whichever way it is written. */
export const initialOf = (declared: Json | undefined): Json =>
  (isObject(declared) ? declared[kindOfParameter(declared)] : declared) ?? 0;

/** In the short form where there is one. */
export function declare(kind: ParameterKind, initial: Json, quantity?: Json): Json {
  if (kind === "flag" || kind === "trigger") return initial;
  if (quantity === undefined || kind === "rotation")
    return kind === "number" || kind === "vector" ? initial : { [kind]: initial };
  return { [kind]: initial, quantity };
}

/** With as many of its numbers as the other kind has room for. */
export function withKind(declared: Json | undefined, kind: ParameterKind): Json {
  const numbers = listOf([initialOf(declared)].flat(2)).map((part) => Number(part) || 0);
  const vector = (i: number) => [0, 1, 2].map((part) => numbers[3 * i + part] ?? 0);
  const initials: Record<ParameterKind, Json> = {
    number: numbers[0],
    flag: numbers[0] !== 0,
    trigger: "trigger",
    vector: vector(0),
    rotation: [0, 0, 0, 1],
    numbers,
    vectors: Array.from({ length: Math.ceil(numbers.length / 3) }, (_, i) => vector(i)),
  };
  const { quantity } = objectOf(declared);
  // The other quantities are for either numbers or vectors.
  return declare(kind, initials[kind], quantity === "length" || quantity === "plain" ? quantity : undefined);
}
