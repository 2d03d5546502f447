// Starting a project: from what `lissom view` serves, or from a dropped graph or character.
import { applyChanges } from "../document/json";
import { showFailure, useStudio } from "../store";
import { dropped } from "./dropped";
import { GraphFile } from "./graph-file";
import { Loader, starterOf } from "./loader";
import { fileNameOf, folderOf, stemOf } from "./paths";
import { described } from "./problems";
import { keepInAddress, Project, project } from "./project";
import { Server } from "./served";
import { Source } from "./source";

let server: Server | undefined;
let queue = Promise.resolve();
let waiting = 0;

/** One at a time, with a notice. If it fails, what was open plays on. */
export function whileOpening(name: string, work: () => Promise<unknown>): void {
  ++waiting;
  useStudio.setState({ opening: name });
  queue = queue
    .then(async () => {
      useStudio.setState({ failure: undefined, offer: undefined });
      // Loading blocks the page, which should first say so.
      await new Promise((resume) => setTimeout(resume, 30));
      await work();
    })
    .catch(showFailure)
    .finally(() => {
      if (--waiting === 0) useStudio.setState({ opening: undefined });
    });
}

export const mayClose = (): boolean =>
  !project()?.isAtRisk || confirm("Open this, and lose the edits that are not saved?");

/** A graph with errors replaces an open one only if files are all that it lacks. */
export async function openSource(source: Source): Promise<Project> {
  const { graphPath, modelPath, isPack } = source;
  const stored = isPack ? undefined : await source.readGraph(graphPath);
  let starter = "";
  if (!stored && !isPack) {
    if (modelPath === undefined) throw new Error(`${fileNameOf(graphPath)} is missing`);
    starter = await starterOf(source, modelPath);
    const reference = modelPath.slice(folderOf(graphPath).length);
    if (reference.includes("/")) starter = applyChanges(starter, [[["model"], reference]]);
  }
  const [main, loader] = [new GraphFile(graphPath, stored, starter), new Loader(source)];
  const loaded = await loader.load(main.text);
  if (!loaded.graph && loaded.missing.length === 0 && project() && !source.server) {
    loader.dispose();
    throw new Error(loaded.diagnostics.filter(({ severity }) => severity === "error").map(described)[0]);
  }
  return Project.start(source, loader, main, loaded);
}

/** The source of a new graph for a dropped model. Under `lissom view`, both are saved beside what that opened. */
export async function sourceForModel(name: string): Promise<Source> {
  if (!server) {
    dropped.forget(`${stemOf(name)}.json`);
    return new Source(`${stemOf(name)}.json`, name);
  }
  const folder = folderOf(server.listing.graph);
  const modelPath = folder + (await new Source(server.listing.graph, undefined, server).place(name));
  for (let number = 1; ; ++number) {
    const path = `${folder}${stemOf(name)}${number > 1 ? `-${number}` : ""}.json`;
    const { file } = await server.read(path);
    if (!file && !server.listing.refused[path]) return new Source(path, modelPath, server);
  }
}

function offerSaved(model: string, paths: string[]) {
  const opener = (path: string) => () => {
    if (!mayClose()) return;
    whileOpening(fileNameOf(path), async () => {
      await openSource(new Source(path, undefined, server));
      keepInAddress(path);
    });
  };
  const text = `This is a new graph. ${fileNameOf(model)} has ${paths.length > 1 ? "others" : "one"} saved beside it.`;
  const choices = paths.slice(0, 3).map((path) => [`Open ${fileNameOf(path)}`, opener(path)] as const);
  useStudio.setState({ offer: { text, choices } });
}

/** Does nothing if the page has some other host than `lissom view`. */
export async function openServed(): Promise<void> {
  server = await Server.find();
  if (!server) return;
  const host = server;
  const { graph, model, saved_graphs } = host.listing;
  const kept = new URLSearchParams(location.search).get("graph");
  const path = kept !== null && (await host.read(kept)).file ? kept : graph;
  whileOpening(fileNameOf(path === graph ? (model ?? graph) : path), async () => {
    const { main } = await openSource(new Source(path, path === graph ? model : undefined, host));
    if (!main.base && model !== undefined && saved_graphs.length > 0) offerSaved(model, saved_graphs);
  });
}
