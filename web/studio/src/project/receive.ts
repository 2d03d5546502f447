// What becomes of files that are dropped or chosen. They add up to one character, in any order.
import { listOf, objectOf, parseObject, textOf } from "../document/json";
import { showFailure, useStudio, type Offer } from "../store";
import { counted } from "../words";
import { decode } from "./bytes";
import { addClips, movingClips } from "./clips";
import { dropped, keyOf } from "./dropped";
import { Incomplete, starterOf, survey, type Survey } from "./loader";
import { mayClose, openSource, sourceForModel, whileOpening } from "./open";
import { fileNameOf, folderOf, isGraph, isModel, isPack, resolvePath } from "./paths";
import { project, type Project } from "./project";
import { Source } from "./source";
import { finishTyping } from "./typing";

/** A drop that could not be used without other files. */
let held: { names: string[]; anew: boolean; missing: string[] } | undefined;
/** The text of a first graph that only drops have changed, which is replaced without a question. */
let assembled: string | undefined;

const listed = (names: string[]) => (names.length > 3 ? counted(names.length, "file") : names.join(", "));

function say(text: string, ...choices: Offer["choices"]) {
  useStudio.setState({ offer: { text, choices } });
}

const later = (name: string, work: () => Promise<unknown>) => () => {
  whileOpening(name, work);
};

const mayReplace = () => (project()?.main.text === assembled && !project()?.main.base) || mayClose();

/** The graph among these files that no other one links, if there is one. */
async function graphAmong(names: string[]) {
  const texts = new Map<string, string>();
  for (const name of names.filter(isGraph))
    texts.set(name, await decode(dropped.get(name)?.bytes ?? new Uint8Array()));
  const has = (key: string) => (name: string) => {
    const text = texts.get(name) ?? "";
    return key in (parseObject(text) ?? (text.includes(`"${key}"`) ? { [key]: true } : {}));
  };
  const isLinked = (name: string) =>
    [...texts].some(([other, text]) => other !== name && text.includes(`${name}"`));
  const graphs = [...texts.keys()].filter(has("nodes")).filter(has("model"));
  const graph = graphs.find((name) => !isLinked(name)) ?? graphs.at(0) ?? names.find(isPack);
  if (graph !== undefined || names.some(isModel)) return graph;
  const other = [...texts.keys()].find((name) => !has("nodes")(name) && !has("properties")(name));
  if (other !== undefined && has("steps")(other))
    throw new Error(
      `${other} is a script, which \`lissom run --script\` plays; the studio opens graphs and models.`,
    );
  return other;
}

/** A file that cannot be read is reported, and the others go on. */
async function surveyAll(source: Source, paths: string[]) {
  const surveys: Survey[] = [];
  for (const path of paths) {
    try {
      surveys.push(await survey(source, path));
    } catch (failure) {
      if (failure instanceof Incomplete) throw failure;
      showFailure(failure);
    }
  }
  return surveys;
}

/** A mesh without clips, or else the largest file with a mesh. */
function characterAmong(files: Survey[]) {
  const size = ({ path }: Survey) => dropped.get(path)?.bytes.length ?? 0;
  const rank = (file: Survey) => 2 * Number(file.hasMesh) + Number(movingClips(file).length === 0);
  return files.toSorted((a, b) => rank(b) - rank(a) || (a.hasMesh ? size(b) - size(a) : 0))[0];
}

function hasSameRig({ bones }: Survey) {
  const bare = (name: string) => name.replace(/.*:/, "").toLowerCase();
  const own = new Set(useStudio.getState().graph?.skeleton.bones.map(({ name }) => bare(name)));
  return bones.filter((name) => own.has(bare(name))).length > 0.7 * Math.max(bones.length, own.size);
}

/** Gives each dropped file the path that it is to have, and leaves out those that the graph already has. */
async function placed({ source, loaded }: Project, files: Survey[]) {
  const fresh: Survey[] = [];
  for (const file of files) {
    const path = folderOf(source.graphPath) + (await source.place(file.path));
    const isUsed = (used: string) => (source.server ? used === path : keyOf(used) === keyOf(path));
    if (!loaded.files.some(isUsed)) fresh.push({ ...file, path });
  }
  return fresh;
}

const animationsOf = (text: string) =>
  listOf(parseObject(text)?.animations).map((entry) => textOf(objectOf(entry).file ?? entry));

/** In place of a first graph, the one that `lissom new --animations` writes. Undo takes it back. */
async function makeLocomotion(open: Project, model: string) {
  const text = await starterOf(open.source, model, animationsOf(open.main.text));
  open.main.history.change((assembled = text));
  useStudio.setState({ preview: undefined });
  open.refresh();
}

async function add(open: Project, files: Survey[], ...choices: Offer["choices"]) {
  const { main, source } = open;
  const isAssembled = main.text === assembled || main.text === main.spare;
  const names = await addClips(open, files);
  if (isAssembled) assembled = main.text;
  const model = source.modelPath;
  const gaits = animationsOf(main.text).filter((file) => /idle|walk|run|jog/i.test(file));
  const wasBare = isAssembled && (main.spare ?? "").includes(`"type": "rest"`);
  if (wasBare && model !== undefined && folderOf(model) === folderOf(main.path) && gaits.length > 1)
    choices = [["Make it walk", later(model, () => makeLocomotion(open, model))]];
  const what = names.length > 1 ? counted(names.length, "clip") : `the clip ${names[0]}`;
  say(`Added ${what}.${source.server ? " Save copies what is new to the graph's folder." : ""}`, ...choices);
}

/** The files of a first graph for clips alone, which were waiting for a character. */
function waitingClips({ source, main, loaded }: Project) {
  if (loaded.hasMesh || source.modelPath === undefined) return [];
  const paths = animationsOf(main.text).map((file) => resolvePath(main.path, file));
  return [source.modelPath, ...paths.filter(isModel)];
}

async function openCharacter(name: string, others: Survey[], waiting: string[] = []) {
  if (!mayReplace()) return;
  const open = await openSource(await sourceForModel(name));
  const files = [...(await surveyAll(open.source, waiting)), ...(await placed(open, others))];
  // The last character's files would otherwise turn up in this one's folders.
  const kept = [name, ...open.loaded.files, ...[...files, ...others].map(({ path }) => path)].map(keyOf);
  for (const old of dropped.names) if (isModel(old) && !kept.includes(keyOf(old))) dropped.forget(old);
  const clips = files.filter((file) => movingClips(file).length > 0);
  if (clips.length > 0) await add(open, clips);
  else if (open.source.isUncopied(open.source.modelPath ?? ""))
    say(`Save copies ${name} to the folder of \`lissom view\`, and writes ${open.main.name} beside it.`);
}

async function addToOpen(open: Project, files: Survey[]) {
  const character = characterAmong(files);
  const others = files.filter((file) => file !== character);
  const openIt = () => openCharacter(character.path, others);
  const opener = later(character.path, openIt);
  const waiting = waitingClips(open);
  if (character.hasMesh && waiting.length > 0) return openCharacter(character.path, others, waiting);
  const count = movingClips(character).length;
  if (character.hasMesh && count === 0) return openIt();

  const clips = await placed(
    open,
    files.filter((file) => file.clips.length > 0),
  );
  const addThem = () => add(open, clips, [`Open ${character.path} instead`, opener]);
  if (clips.length === 0) {
    say(`${listed(files.map(({ path }) => path))}: no new clips.`, [`Open ${character.path}`, opener]);
  } else if (!character.hasMesh || hasSameRig(character)) {
    await addThem();
  } else if (count === 1) {
    // Mixamo's clips come with a skin. A model whose clip does not fit is a character of its own.
    await addThem().catch(openIt);
  } else if (others.length > 0) {
    await openIt();
  } else {
    const text = `${character.path} is another character, with ${counted(count, "clip")}.`;
    say(text, ["Open it", opener], ["Add its clips", later(character.path, addThem)]);
  }
}

/** Keeps a game's schema for every later load, and gives the other names. */
async function withoutSchemas(names: string[]) {
  const others: string[] = [];
  for (const name of names) {
    const bytes = isGraph(name) ? dropped.get(name)?.bytes : undefined;
    const json = bytes && parseObject(await decode(bytes));
    if (objectOf(json?.properties).nodes === undefined) others.push(name);
    else dropped.schema = name;
  }
  if (others.length === names.length) return others;
  project()?.refresh();
  useStudio.setState({ failure: undefined });
  say(`Using the kinds of node in ${dropped.schema ?? ""}.`);
  return others;
}

async function use(names: string[], anew: boolean) {
  const open = project();
  const { files = [], missing = [] } = open?.loaded ?? {};
  const read = anew ? [] : files.filter((path) => !open?.source.server || open.source.isUncopied(path));
  const wanted = new Set([...read, ...missing].filter((path) => path !== open?.main.path).map(keyOf));
  const fresh = names.filter((name) => !wanted.has(keyOf(name)));
  const graph = await graphAmong(fresh);
  if (graph !== undefined) {
    if (mayReplace()) await openSource(new Source(graph));
    return;
  }
  if (!anew || fresh.length < names.length) await open?.catchUp();
  const models = fresh.filter(isModel);
  if (models.length === 0) {
    const unused = fresh.filter((name) => !open?.loaded.files.some((path) => keyOf(path) === keyOf(name)));
    // A model may have any name, and the importer says best what else a file is.
    const unknown = unused.find((name) => !/\.(jsonc?|bin|png|jpe?g|webp|ktx2)$/i.test(name));
    if (unknown !== undefined && names.length === 1) await openCharacter(unknown, []);
    else if (unused.length > 0) say(`Keeping ${listed(unused)} for a graph or a model that names it.`);
    return;
  }
  const isAdding = open && !anew && !open.source.isPack;
  if (!isAdding && models.length === 1) return openCharacter(models[0], []);
  const surveys = await surveyAll(new Source(""), models);
  if (surveys.length === 0) return;
  const character = characterAmong(surveys);
  if (isAdding && useStudio.getState().graph) return addToOpen(open, surveys);
  // A graph that has yet to load may name these files further on.
  if (isAdding && (!character.hasMesh || open.main.text.includes(character.path))) return;
  await openCharacter(
    character.path,
    surveys.filter((file) => file !== character),
  );
}

/** `anew` opens a model by itself, in place of adding its clips to the open character. */
export function receive(arriving: File[] | Promise<File[]>, anew = false): void {
  finishTyping();
  whileOpening("files", async () => {
    const files = await arriving;
    useStudio.setState({ opening: listed(files.map(({ name }) => name)) });
    for (const file of files) dropped.put(file.name, new Uint8Array(await file.arrayBuffer()));
    const names = await withoutSchemas(files.map(({ name }) => name));
    const hasSchema = names.length < files.length;
    const resumed = hasSchema || held?.missing.some((path) => dropped.get(path)) ? held : undefined;
    const drop = { names: [...new Set([...(resumed?.names ?? []), ...names])], anew: resumed?.anew ?? anew };
    held = undefined;
    try {
      await use(drop.names, drop.anew);
    } catch (failure) {
      // A graph that is refused may only lack its game's schema.
      held = { ...drop, missing: failure instanceof Incomplete ? failure.missing : [] };
      if (!(failure instanceof Incomplete)) throw failure;
      const text = `${listed(drop.names.filter(isModel))} needs ${failure.missing.map(fileNameOf).join(", ")}. Drop it here.`;
      say(text, ["Choose files", chooseFiles.bind(null, false)]);
    }
  });
}

export function chooseFiles(anew: boolean): void {
  const chooser = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  chooser.onchange = () => {
    if (chooser.files?.length) receive([...chooser.files], anew);
  };
  chooser.click();
}
