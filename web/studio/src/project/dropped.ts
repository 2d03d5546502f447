// Files that were dropped on the page or chosen in it. They never leave the browser.
import demoModel from "../../../../demo/hero.glb?url";
import demoGraph from "../../../../demo/hero.json?raw";
import { download, fileNameOf, stemOf, textOf, type Bytes, type Source } from "./source";

const isPack = (name: string) => /\.lissom$/i.test(name);
const isModel = (name: string) => /\.(glb|gltf|vrm|fbx|bvh)$/i.test(name);

/** A browser tells no folders, so files are matched by their names alone. */
export async function droppedSource(files: File[]): Promise<Source> {
  const contents = new Map<string, Bytes>();
  for (const file of files) contents.set(file.name.toLowerCase(), new Uint8Array(await file.arrayBuffer()));
  const names = files.map((file) => file.name);
  const listing = new TextEncoder().encode(names.join("\n"));
  const read = (path: string) =>
    path.endsWith("/") ? listing : contents.get(fileNameOf(path).toLowerCase());
  const texts = new Map<string, string>();
  for (const file of files) if (/\.jsonc?$/i.test(file.name)) texts.set(file.name, await textOf(file));
  const jsons = [...texts.keys()];
  const has = (key: string) => (name: string) => texts.get(name)?.includes(`"${key}"`) ?? false;
  const model = names.find(isModel);
  const graph =
    jsons.filter(has("nodes")).find(has("model")) ?? names.find(isPack) ?? (model ? undefined : jsons.at(0));
  if (graph && jsons.includes(graph) && has("steps")(graph) && !has("nodes")(graph))
    throw new Error(
      `${graph} is a script, which \`lissom run --script\` plays; the studio opens graphs and models.`,
    );
  const modelPath = graph ? undefined : (model ?? names[0]);
  const graphPath = graph ?? `${stemOf(modelPath ?? "")}.json`;
  const stored = graph === undefined ? undefined : { text: texts.get(graph) ?? "", version: "dropped" };
  return {
    graphPath,
    modelPath,
    isPack: isPack(graphPath),
    options: { allowOutsideFiles: true },
    read,
    readGraph: () => Promise.resolve(stored),
    save(saved) {
      download(graphPath, saved);
      return Promise.resolve("downloaded");
    },
    changes: () => Promise.resolve([]),
  };
}

export async function demoSource(): Promise<Source> {
  const model = await (await fetch(demoModel)).blob();
  return droppedSource([new File([demoGraph], "hero.json"), new File([model], "hero.glb")]);
}
