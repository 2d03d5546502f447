export const fileNameOf = (path: string): string => path.split(/[\\/]/).at(-1) ?? path;
export const stemOf = (path: string): string => fileNameOf(path).replace(/\.[^.]*$/, "");
/** With its last slash; empty if there is none. */
export const folderOf = (path: string): string => path.slice(0, path.length - fileNameOf(path).length);

export const isPack = (path: string): boolean => /\.lissom$/i.test(path);
export const isGraph = (path: string): boolean => /\.jsonc?$/i.test(path);
export const isModel = (path: string): boolean => /\.(glb|gltf|vrma?|fbx|bvh)$/i.test(path);
export const isImage = (path: string): boolean => /\.(png|jpe?g|webp|ktx2)$/i.test(path);

/** Where `reference`, written in the file `from`, leads, spelt as a load asks for it. */
export function resolvePath(from: string, reference: string): string {
  const written = reference.replaceAll("\\", "/");
  const parts: string[] = [];
  for (const part of written.split("/")) {
    if (part === ".." && (parts.at(-1) ?? "..") !== "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  const start = /^\/{1,2}/.exec(written)?.[0] ?? (/^.:\//.test(written) ? "" : folderOf(from));
  return start + parts.join("/");
}
