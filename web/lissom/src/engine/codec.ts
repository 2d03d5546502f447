// Reading and writing C's plain types. The structs' codecs are generated from these.
import { LissomError } from "../error.js";
import type { Heap } from "./heap.js";

export interface Codec<Read, Written = Read> {
  size: number;
  read(heap: Heap, at: number): Read;
  write(heap: Heap, at: number, value: Written): void;
}

export type Input<Some> = Some extends Codec<unknown, infer Written> ? Written : never;

export const bool: Codec<boolean> = {
  size: 1,
  read: (heap, at) => heap.bytes[at] !== 0,
  write(heap, at, value) {
    heap.bytes[at] = value ? 1 : 0;
  },
};

export const u8: Codec<number> = {
  size: 1,
  read: (heap, at) => heap.bytes[at],
  write(heap, at, value) {
    heap.bytes[at] = value;
  },
};

export const u16: Codec<number> = {
  size: 2,
  read: (heap, at) => heap.view.getUint16(at, true),
  write(heap, at, value) {
    heap.view.setUint16(at, value, true);
  },
};

export const i32: Codec<number> = {
  size: 4,
  read: (heap, at) => heap.view.getInt32(at, true),
  write(heap, at, value) {
    heap.view.setInt32(at, value, true);
  },
};

export const u32: Codec<number> = { ...i32, read: (heap, at) => heap.view.getUint32(at, true) };

export const f32: Codec<number> = {
  size: 4,
  read: (heap, at) => heap.view.getFloat32(at, true),
  write(heap, at, value) {
    heap.view.setFloat32(at, value, true);
  },
};

export const f64: Codec<number> = {
  size: 8,
  read: (heap, at) => heap.view.getFloat64(at, true),
  write(heap, at, value) {
    heap.view.setFloat64(at, value, true);
  },
};

/** A hash, as the 16 digits that `lissom run` prints. */
export const hex64: Codec<string> = {
  size: 8,
  read: (heap, at) => heap.view.getBigUint64(at, true).toString(16).padStart(16, "0"),
  write(heap, at, value) {
    heap.view.setBigUint64(at, BigInt(`0x${value}`), true);
  },
};

export const text: Codec<string> = {
  size: 4,
  read: (heap, at) => heap.text(u32.read(heap, at)),
  write(heap, at, value) {
    u32.write(heap, at, heap.putText(value));
  },
};

export const rows: Codec<Float32Array> = {
  size: 48,
  read: (heap, at) => heap.floats(at, 12).slice(),
  write(heap, at, value) {
    heap.floats(at, 12).set(value);
  },
};

/** An array that is part of a struct. */
export const array = <Value>(element: Codec<Value>, length: number): Codec<Value[]> => ({
  size: element.size * length,
  read: (heap, at) => heap.array(element, at, length),
  write(heap, at, values) {
    for (let i = 0; i < length; ++i) element.write(heap, at + i * element.size, values[i]);
  },
});

/** An enum, whose constants are strings in TypeScript. */
export function choice<Name extends string>(values: Record<Name, number>) {
  const numbers = new Map(Object.entries(values) as [Name, number][]);
  const names: Name[] = [];
  for (const [name, value] of numbers) names[value] = name;
  const encode = (name: Name) => {
    const value = numbers.get(name);
    if (value !== undefined) return value;
    throw new LissomError("bad_argument", `${JSON.stringify(name)} is not one of: ${names.join(", ")}`);
  };
  return {
    size: 4,
    encode,
    decode: (value: number) => names[value],
    read: (heap: Heap, at: number) => names[i32.read(heap, at)],
    write(heap: Heap, at: number, name: Name) {
      i32.write(heap, at, encode(name));
    },
  };
}
