import { LissomError } from "../error.js";
import type { Codec } from "./codec.js";

export interface HeapExports {
  memory: WebAssembly.Memory;
  malloc(size: number): number;
  free(address: number): void;
}

const scratchSize = 1 << 16;
const largestBlock = 2 ** 31 - 1;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** A module's memory, with a stack of temporaries for the arguments and results of calls. */
export class Heap {
  view!: DataView;
  bytes!: Uint8Array<ArrayBuffer>;
  readonly #wasm: HeapExports;
  #top = 0;
  #end = 0;
  /** Temporaries that were too large for the stack, each with the place that it holds there. */
  readonly #spilled: { place: number; address: number }[] = [];

  constructor(wasm: HeapExports) {
    this.#wasm = wasm;
    this.refresh();
  }

  /** Growing the memory empties every view of it. */
  refresh() {
    this.view = new DataView(this.#wasm.memory.buffer);
    this.bytes = new Uint8Array(this.#wasm.memory.buffer);
  }

  reserveScratch() {
    this.#top = this.allocate(scratchSize);
    this.#end = this.#top + scratchSize;
  }

  allocate(size: number): number {
    const address = size <= largestBlock ? this.#wasm.malloc(Math.max(size, 1)) : 0;
    if (address === 0) throw new LissomError("out_of_memory", `no room for ${size} bytes`);
    return address;
  }

  free(address: number) {
    this.#wasm.free(address);
  }

  /** What `release` goes back to. */
  get mark() {
    return this.#top;
  }

  release(mark: number) {
    this.#top = mark;
    for (let last; (last = this.#spilled.at(-1)) && last.place >= mark; this.#spilled.pop())
      this.free(last.address);
  }

  /** Uncleared memory that lasts until the innermost call ends. */
  temporary(size: number): number {
    const place = this.#top;
    if (place + size + 8 <= this.#end) {
      this.#top += (size + 7) & ~7;
      return place;
    }
    const address = this.allocate(size);
    this.#spilled.push({ place, address });
    this.#top += 8;
    return address;
  }

  put<Value>(codec: Codec<unknown, Value>, value: Value): number {
    const address = this.temporary(codec.size);
    this.bytes.fill(0, address, address + codec.size);
    codec.write(this, address, value);
    return address;
  }

  putArray<Value>(codec: Codec<unknown, Value>, values: ArrayLike<Value>): number {
    const address = this.temporary(codec.size * values.length);
    this.bytes.fill(0, address, address + codec.size * values.length);
    for (let i = 0; i < values.length; ++i) codec.write(this, address + i * codec.size, values[i]);
    return address;
  }

  putBytes(bytes: Uint8Array): number {
    if (!ArrayBuffer.isView(bytes)) throw new LissomError("bad_argument", "expected a Uint8Array");
    const address = this.temporary(bytes.length);
    this.bytes.set(bytes, address);
    return address;
  }

  putText(text: string): number {
    if (typeof text !== "string")
      throw new LissomError("bad_argument", `expected a string, not ${typeof text}`);
    if (text.includes("\0")) throw new LissomError("bad_argument", "the text has a zero byte in it");
    const room = 3 * text.length;
    const address = this.temporary(room + 1);
    this.bytes[address + encoder.encodeInto(text, this.bytes.subarray(address, address + room)).written] = 0;
    return address;
  }

  text(address: number): string {
    return address === 0 ? "" : decoder.decode(this.bytes.subarray(address, this.bytes.indexOf(0, address)));
  }

  array<Value>(codec: Pick<Codec<Value>, "size" | "read">, address: number, count: number): Value[] {
    return Array.from({ length: count }, (_, i) => codec.read(this, address + i * codec.size));
  }

  /** A view, not a copy. */
  floats(address: number, count: number): Float32Array<ArrayBuffer> {
    return new Float32Array(this.bytes.buffer, address, count);
  }
}
