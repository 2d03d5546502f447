// Putting the clips of other files on the open character.
import { applyChanges, listOf, parseObject, textOf, type Change, type JsonObject } from "../document/json";
import { nodeOf } from "../document/recipes";
import { renameNode } from "../document/rename";
import { useStudio } from "../store";
import type { Survey } from "./loader";
import { folderOf, stemOf } from "./paths";
import type { Project } from "./project";

/** Mixamo exports an empty take, and a character with a clip of two frames. */
export const movingClips = ({ clips }: Survey): string[] =>
  clips.flatMap(({ name, duration }) => (duration > 0.1 ? [name] : []));

/** As in a folder of takes, a file's one clip gets the file's name. Several keep theirs, if those are free. */
function entryFor(file: Survey, reference: string, taken: Set<string>) {
  const own = file.clips.flatMap(({ name, duration }) => (duration > 0 ? [name] : []));
  const isOne = own.length <= 1;
  const [first, ...stems] = [stemOf(reference), ...[...taken].map((_, i) => `${stemOf(reference)}_${i + 2}`)];
  if (!isOne && !own.some((name) => taken.has(name))) return { entry: reference, names: own };
  const namesWith = (stem: string) => (isOne ? [stem] : own.map((name) => `${stem}/${name}`));
  const stem = [first, ...stems].find((one) => !namesWith(one).some((name) => taken.has(name))) ?? first;
  return {
    entry: { file: reference, ...(isOne ? { name: stem } : { prefix: `${stem}/` }) },
    names: namesWith(stem),
  };
}

function append(json: JsonObject, key: string, items: (string | JsonObject)[]): Change[] {
  return items.map((item, i) => [[key, listOf(json[key]).length + i], item]);
}

/** The starter of a model without clips shows its rest pose, with a comment that asks for this edit. */
function withFirstClip(text: string, clip: string) {
  const advice = /^ *\/\/ The model has no clips\..*\r?\n/m;
  const json = parseObject(text) ?? {};
  if (!advice.test(text) || textOf(nodeOf(json, "rest").type) !== "rest") return undefined;
  const played = applyChanges(text.replace(advice, ""), [[["nodes", "rest"], { type: "clip", clip }]]);
  const name = clip.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "_");
  if (nodeOf(json, name).type !== undefined) return played;
  return applyChanges(played, renameNode(parseObject(played) ?? {}, "rest", name));
}

/**
 * Lists the files under the main graph's `animations`, and plays the first clip. Their paths are in the graph's
 * folder or below it. Throws, with the graph as it was, if the character cannot take them.
 */
export async function addClips(project: Project, files: Survey[]): Promise<string[]> {
  const { main, loader } = project;
  const taken = new Set(useStudio.getState().graph?.clips.map(({ name }) => name));
  const added = files.map((file) => {
    const one = entryFor(file, file.path.slice(folderOf(main.path).length), taken);
    for (const name of one.names) taken.add(name);
    return one;
  });
  const names = added.flatMap((one) => one.names);
  const first = names.find((name) => /idle/i.test(name)) ?? names[0];
  const edited = () => {
    const json = parseObject(main.text);
    if (!json) throw new Error(`${main.name} is not well-formed, so nothing can be added to it.`);
    const entries = added.map(({ entry }) => entry);
    const kept = json.only_clips ? append(json, "only_clips", names) : [];
    return applyChanges(main.text, [...append(json, "animations", entries), ...kept]);
  };

  const wasGood = !project.loaded.diagnostics.some(({ severity }) => severity === "error");
  const { graph, diagnostics } = await loader.load(edited());
  graph?.dispose();
  const error = diagnostics.find(({ severity }) => severity === "error");
  if (error && wasGood) throw new Error(error.message);
  const played = withFirstClip(edited(), first);
  main.history.change(played ?? edited());
  project.refresh();
  await project.catchUp();
  const isThere = useStudio.getState().graph?.clips.some(({ name }) => name === first);
  const playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (isThere) useStudio.setState({ preview: played ? undefined : first, playing, crowdSize: 0 });
  return names;
}
