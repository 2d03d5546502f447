// The open graph: its text and history, and keeping it in step with the disk and the player.
import { parseObject, type Change } from "../document/json";
import type { Recipe } from "../document/recipes";
import { editGraph } from "../document/wiring";
import { player } from "../play/player";
import { selectNode, showFailure, useStudio } from "../store";
import { History } from "./history";
import { Loader, type Loaded } from "./loader";
import { download, fileNameOf, type Source, type StoredGraph } from "./source";

const pollMilliseconds = 500;

class Project {
  readonly history: History;
  readonly #source: Source;
  readonly #loader: Loader;
  #stored: StoredGraph | undefined;
  /** Loads, saves and looks at the disk take turns. */
  #turn = Promise.resolve();
  #isStale = false;
  /** Perhaps only for a moment, while an editor saves. */
  #isGone = false;

  constructor(source: Source, loader: Loader, stored: StoredGraph | undefined, text: string) {
    [this.#source, this.#loader, this.#stored] = [source, loader, stored];
    this.history = new History(text);
  }

  get source(): Source {
    return this.#source;
  }

  /** Call after changing the history. Of edits that come faster than they load, only the last is loaded. */
  refresh() {
    this.publish();
    if (this.#isStale) return;
    this.#isStale = true;
    useStudio.setState({ isLoading: true });
    this.#inTurn(async () => {
      await new Promise((resume) => setTimeout(resume));
      this.#isStale = false;
      try {
        await this.adopt(await this.#loader.load(this.history.text));
      } finally {
        if (current === this) useStudio.setState({ isLoading: this.#isStale });
      }
    });
  }

  publish() {
    const { text, canUndo, canRedo } = this.history;
    const json = this.#source.isPack ? {} : parseObject(text);
    useStudio.setState({
      text,
      canUndo,
      canRedo,
      isSaved: this.#isSaved() && !this.#isGone,
      isWellFormed: !!json,
      ...(json && { json }),
    });
  }

  async adopt({ graph, model, diagnostics }: Loaded) {
    if (current !== this) return graph?.dispose();
    if (graph) await player.adopt(graph, model);
    useStudio.setState({ diagnostics });
  }

  save() {
    this.#inTurn(async () => {
      const { text } = this.history;
      const version = await this.#source.save(text, this.#stored?.version);
      if (version !== undefined) this.#stored = { text, version };
      useStudio.setState({ conflict: version === undefined });
      this.publish();
    });
  }

  downloadCopy() {
    download(fileNameOf(this.#source.graphPath), this.history.text);
  }

  takeStored() {
    this.#inTurn(async () => {
      this.#take(await this.#source.readGraph());
    });
  }

  watch() {
    setTimeout(() => {
      this.#inTurn(async () => {
        // A server that has stopped is worth a message when saving, but not twice a second.
        await this.#noticeChanges().catch(() => undefined);
        this.watch();
      });
    }, pollMilliseconds);
  }

  close() {
    void this.#turn.then(() => {
      this.#loader.dispose();
    });
  }

  async #noticeChanges() {
    const changed = await this.#source.changes();
    if (changed.length === 0 || current !== this) return;
    if (this.#source.isPack || changed.some((path) => path !== this.#source.graphPath)) {
      this.#loader.forgetModel();
      this.refresh();
    }
    const stored = await this.#source.readGraph();
    this.#isGone = !this.#source.isPack && !stored;
    this.publish();
    if (this.#source.isPack || !stored || stored.version === this.#stored?.version) return;
    if (this.#isSaved()) this.#take(stored);
    else useStudio.setState({ conflict: true });
  }

  #take(stored: StoredGraph | undefined) {
    if (current !== this) return;
    this.#stored = stored;
    if (stored) this.history.change(stored.text);
    useStudio.setState({ conflict: false });
    this.refresh();
  }

  #isSaved() {
    return this.#source.isPack || this.#stored?.text === this.history.text;
  }

  #inTurn(work: () => Promise<void>) {
    this.#turn = this.#turn.then(() => (current === this ? work() : undefined)).catch(showFailure);
  }
}

let current: Project | undefined;

export const project = (): Project | undefined => current;

export function hasUnsavedEdits(): boolean {
  const { isSaved, canUndo } = useStudio.getState();
  return !isSaved && canUndo;
}

async function openSource(source: Source) {
  const name = fileNameOf(source.graphPath);
  useStudio.setState({ opening: fileNameOf(source.modelPath ?? name), failure: undefined });
  // Loading blocks the page, which should first say so.
  await new Promise((resume) => setTimeout(resume, 30));
  const loader = new Loader(source);
  const stored = await source.readGraph();
  const text = source.isPack ? "" : (stored?.text ?? (await loader.starter(source.modelPath ?? "")));
  const loaded = await loader.load(text);
  if (!loaded.graph && current) {
    loader.dispose();
    const message = loaded.diagnostics.find(({ severity }) => severity === "error")?.message ?? "";
    throw new Error(
      message.includes("no such file") ? `${message}. Open a graph together with its files.` : message,
    );
  }
  current?.close();
  current = new Project(source, loader, stored, text);
  await player.clear();
  useStudio.setState({
    name,
    isPack: source.isPack,
    json: {},
    conflict: false,
    isLoading: false,
    dock: loaded.graph ? "graph" : "text",
  });
  useStudio.setState({ node: undefined, limit: undefined, bone: undefined, line: undefined });
  current.publish();
  await current.adopt(loaded);
  current.watch();
}

/** If it fails, what was open plays on. */
export function open(find: () => Promise<Source | undefined>): void {
  if (hasUnsavedEdits() && !confirm("Open this, and lose the edits that are not saved?")) return;
  find()
    .then((source) => source && openSource(source))
    .catch(showFailure)
    .finally(() => {
      useStudio.setState({ opening: undefined });
    });
}

export function changeHistory(change: (history: History) => void): void {
  if (!current || useStudio.getState().isPack) return;
  change(current.history);
  current.refresh();
}

/** Ignored while the text is not well-formed, since there is no telling where a change belongs. */
export function edit(changes: Change[], gesture?: string): void {
  if (!useStudio.getState().isWellFormed) return;
  changeHistory((history) => {
    history.change(editGraph(history.text, changes), gesture);
  });
}

export function follow({ node, changes }: Recipe): void {
  edit(changes);
  selectNode(node);
  useStudio.setState({ bone: undefined });
}
