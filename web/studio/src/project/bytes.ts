export type Bytes = Uint8Array<ArrayBuffer>;

export interface StoredFile {
  bytes: Bytes;
  /** Changes when the file does. */
  version: string;
}

export const bytesOf = (text: string): Bytes => new TextEncoder().encode(text);

export const areEqual = (a: Bytes, b: Bytes): boolean =>
  a.length === b.length && a.every((byte, i) => byte === b[i]);

/** The browser reads UTF-8, and UTF-16 with a byte-order mark. */
export function decode(bytes: Bytes): Promise<string> {
  const reader = new FileReader();
  return new Promise((resolve, reject) => {
    reader.onload = () => {
      resolve(reader.result as string);
    };
    reader.onerror = () => {
      reject(reader.error ?? new Error("the file cannot be read"));
    };
    reader.readAsText(new Blob([bytes]));
  });
}

export function isUtf8(bytes: Bytes): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

export function download(name: string, content: Bytes | string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/json" }));
  link.download = name;
  link.click();
  setTimeout(URL.revokeObjectURL.bind(URL, link.href), 60_000);
}
