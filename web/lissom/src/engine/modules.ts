import { LissomError } from "../error.js";
import { readSource } from "../platform/current.js";

/** A WebAssembly module, or where it is. */
export type ModuleSource = string | URL | BufferSource | WebAssembly.Module;

export async function compile(source: ModuleSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  const bytes = typeof source === "string" || source instanceof URL ? await readSource(source) : source;
  if (!WebAssembly.validate(bytes)) {
    const causes = "the file is not the module, or this engine lacks WebAssembly SIMD";
    throw new LissomError("unsupported", `cannot start lissom: ${causes}`);
  }
  return WebAssembly.compile(bytes);
}
