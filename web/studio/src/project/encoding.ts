// A graph is saved in the encoding that it came in.
import type { Bytes } from "./source";

export interface Encoding {
  name: "utf-8" | "utf-16le" | "utf-16be";
  hasMark: boolean;
}

export const plainUtf8: Encoding = { name: "utf-8", hasMark: false };

export function encodingOf([first, second]: Bytes): Encoding {
  const name =
    first === 0xff || second === 0 ? "utf-16le" : first === 0xfe || first === 0 ? "utf-16be" : "utf-8";
  return { name, hasMark: first >= 0xef };
}

export const decode = (bytes: Bytes): string => new TextDecoder(encodingOf(bytes).name).decode(bytes);

export function encode(text: string, { name, hasMark }: Encoding): Bytes {
  const marked = hasMark ? `\ufeff${text}` : text;
  if (name === "utf-8") return new TextEncoder().encode(marked);
  const units = new DataView(new ArrayBuffer(2 * marked.length));
  for (let i = 0; i < marked.length; ++i) units.setUint16(2 * i, marked.charCodeAt(i), name === "utf-16le");
  return new Uint8Array(units.buffer);
}
