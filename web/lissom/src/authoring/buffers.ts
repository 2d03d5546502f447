import type { Engine } from "../engine/engine.js";

export function takeBytes({ c, heap }: Engine, buffer: number): Uint8Array<ArrayBuffer> {
  const [address, size] = c.bufferData(buffer);
  const bytes = heap.bytes.slice(address, address + size);
  c.bufferDestroy(buffer);
  return bytes;
}

export const takeText = (engine: Engine, buffer: number): string =>
  new TextDecoder().decode(takeBytes(engine, buffer));
