// The open graph and those that it links: keeping their texts in step with the disk and the player.
import type { Change } from "../document/json";
import type { Recipe } from "../document/recipes";
import { loadCustomNodes } from "../document/schema";
import { editGraph } from "../document/wiring";
import { player } from "../play/player";
import { selectNode, showFailure, useStudio, type Link } from "../store";
import { download } from "./bytes";
import { dropped } from "./dropped";
import { familyOf, JointEdits, linkedBy } from "./family";
import { GraphFile } from "./graph-file";
import type { History } from "./history";
import type { Loaded, Loader } from "./loader";
import { fileNameOf, folderOf, isGraph, isModel, resolvePath } from "./paths";
import { noAnswer } from "./served";
import type { Source } from "./source";
import { finishTyping } from "./typing";

const pollMilliseconds = 500;
const nothingSelected = {
  node: undefined,
  asset: undefined,
  part: undefined,
  limit: undefined,
  line: undefined,
};

export class Project {
  readonly source: Source;
  readonly loader: Loader;
  readonly main: GraphFile;
  /** What the latest load found. */
  loaded: Omit<Loaded, "graph" | "model">;
  /** The file that the panels show and edit. */
  shown: GraphFile;
  readonly #files = new Map<string, GraphFile>();
  readonly #joint = new JointEdits();
  /** Loads, saves and looks at the disk take turns. */
  #turn = Promise.resolve();
  #isStale = false;
  #isCutOff = false;
  /** The failure of the last save, which goes from the page when one succeeds. */
  #saveFailure: string | undefined;

  /** Closes the project that was open. */
  static async start(source: Source, loader: Loader, main: GraphFile, loaded: Loaded): Promise<Project> {
    if (current) void current.#turn.then(current.loader.dispose.bind(current.loader));
    const started = (current = new Project(source, loader, main, loaded));
    await player.clear();
    useStudio.setState({
      ...{ name: main.name, path: main.path, isPack: source.isPack, json: {}, mainJson: {} },
      ...{ trail: [], prefix: "", ...nothingSelected, bone: undefined, readNotes: [], isLoading: false },
      dock: loaded.graph ? "graph" : "text",
    });
    await started.#adopt(loaded);
    started.#watch();
    return started;
  }

  private constructor(source: Source, loader: Loader, main: GraphFile, loaded: Loaded) {
    [this.source, this.loader, this.main, this.shown, this.loaded] = [source, loader, main, main, loaded];
    this.#files.set(main.path, main);
  }

  get isAtRisk(): boolean {
    return useStudio.getState().isTyping || this.#used.some((file) => file.isAtRisk);
  }

  /** Call after changing a history. Of edits that come faster than they load, only the last is loaded. */
  refresh() {
    this.#publish();
    if (this.#isStale) return;
    this.#isStale = true;
    useStudio.setState({ isLoading: true });
    void this.inTurn(async () => {
      await new Promise((resume) => setTimeout(resume));
      this.#isStale = false;
      try {
        await this.#adopt(await this.loader.load(this.main.text));
      } finally {
        if (current === this) useStudio.setState({ isLoading: this.#isStale });
      }
    });
  }

  /** Waits until all that has changed, on disk or among the dropped files, has been loaded. */
  async catchUp() {
    await this.inTurn(() => this.#noticeChanges());
    await this.#turn;
  }

  /** Shows the graph at the end of a trail of links, or the main one. */
  async show(trail: Link[]) {
    const path = trail.at(-1)?.path ?? this.main.path;
    const file = await this.#open(path);
    if (!file) throw new Error(`${fileNameOf(path)} is missing`);
    finishTyping();
    this.shown = file;
    const prefix = trail.map(({ link }) => `${link}/`).join("");
    this.#publish({ trail, prefix, path, json: {}, ...nothingSelected });
  }

  /** Nothing changes if the graph does not link that file. */
  async showFile(path: string) {
    const family = this.#family;
    const wanted = family.find((one) => one.file?.path === path);
    if (!wanted || wanted.file === this.shown) return;
    const way = family.filter(({ prefix }) => wanted.prefix.startsWith(prefix));
    const linkAt = (i: number) => way[i + 1].prefix.slice(way[i].prefix.length, -1);
    await this.show(
      way.slice(1).map((one, i) => ({ link: linkAt(i), name: fileNameOf(one.path), path: one.path })),
    );
  }

  /** If a file turns out to be there already, it is shown as a conflict and is not replaced. */
  create(path: string, text: string) {
    if (this.#files.has(path)) return;
    this.#files.set(path, new GraphFile(path, undefined, text));
    this.refresh();
  }

  save() {
    void this.inTurn(async () => {
      const before = this.#saveFailure;
      // A conflict may have ended since the last look.
      await this.#noticeChanges().catch(() => undefined);
      try {
        await this.#saveAll();
        if (useStudio.getState().failure === before) useStudio.setState({ failure: undefined });
      } catch (failure) {
        showFailure(failure);
        this.#saveFailure = useStudio.getState().failure;
      }
      await this.#noticeChanges().catch(() => (this.#isCutOff = true));
      this.#publish();
    });
  }

  downloadCopy(path: string) {
    const file = this.#files.get(path);
    if (file) download(file.name, (file.spare = file.text));
  }

  takeStored(path: string) {
    finishTyping();
    this.#files.get(path)?.takeRival();
    this.refresh();
  }

  inTurn(work: () => Promise<void>): Promise<void> {
    return (this.#turn = this.#turn.then(() => (current === this ? work() : undefined)).catch(showFailure));
  }

  /** Changes the shown graph, and the others too if that renames something which they use. */
  edit(changes: Change[], gesture?: string) {
    const { shown: file } = this;
    const step = { file, before: file.text, after: editGraph(file.text, changes) };
    if (step.after === step.before) return;
    this.#joint.spread(step, changes, this.#family, useStudio.getState().prefix);
    file.history.change(step.after, gesture);
    // The runtime does not read where cards lie.
    if (changes.every(([[key]]) => key === "layout")) this.#publish();
    else this.refresh();
  }

  changeHistory(change: (history: History) => void) {
    const was = this.shown.text;
    change(this.shown.history);
    this.#joint.follow(this.shown, was);
    this.refresh();
  }

  get #family() {
    return this.source.isPack ? [] : familyOf(this.main, this.#files);
  }

  async #open(path: string) {
    const stored = this.#files.has(path) ? undefined : await this.source.readGraph(path);
    if (stored && !this.#files.has(path)) this.#files.set(path, new GraphFile(path, stored));
    return this.#files.get(path);
  }

  /** Opens the linked graphs that a load has read, so that an edit can reach them at once. */
  async #openLinked(read: string[]) {
    const unopened = () => this.#family.find(({ file, path }) => !file && read.includes(path));
    for (let next; (next = unopened());) if (!(await this.#open(next.path))) return;
  }

  /** Without a new linked graph whose link has been undone. */
  get #used() {
    if (this.source.isPack) return [];
    const isUsed = (file: GraphFile) =>
      file === this.main || !!file.base || file.history.canUndo || this.loaded.files.includes(file.path);
    return [...this.#files.values()].filter(isUsed);
  }

  get #uncopied() {
    return this.loaded.files.filter((path) => this.source.isUncopied(path));
  }

  async #saveAll() {
    const { source } = this;
    const copies = this.#uncopied;
    const unsaved = this.#used.filter((file) => !file.isSaved || copies.includes(file.path));
    const failures: unknown[] = [];
    const attempt = (work: Promise<void>) => work.catch((failure: unknown) => failures.push(failure));
    // A graph is written after the files that it names.
    for (const path of copies) if (!this.#files.has(path)) await attempt(source.copy(path));
    for (const file of unsaved.length > 0 ? unsaved.toReversed() : [this.shown])
      await attempt(this.#saveOne(file));
    if (failures.length > 0) throw failures[0];
    if (source.server && this.main.path !== source.server.listing.graph) keepInAddress(this.main.path);
  }

  async #saveOne(file: GraphFile) {
    const { text, obstacle, rival, base } = file;
    if (obstacle) throw new Error(obstacle);
    const version = rival ? undefined : await this.source.save(file.path, text, base?.version);
    if (version !== undefined) file.wasSaved({ text, version });
    else if (!rival && !base) throw new Error(`Another file is called ${file.name}, and was left as it is.`);
  }

  #publish(also: Partial<ReturnType<typeof useStudio.getState>> = {}) {
    if (current !== this) return;
    const { isPack } = this.source;
    const [{ text, canUndo, canRedo }, used, uncopied] = [this.shown.history, this.#used, this.#uncopied];
    for (const file of isPack ? [] : this.#files.values()) this.source.texts.set(file.path, file.text);
    const [json, mainJson] = isPack ? [{}, {}] : [this.shown.json, this.main.json];
    const before = useStudio.getState();
    const linked = linkedBy(this.#family, also.prefix ?? before.prefix);
    useStudio.setState({
      ...{ ...also, text, canUndo, canRedo, isWellFormed: !!json },
      ...(json && { json }),
      // What is unchanged keeps its object, so that nothing is drawn again for it.
      ...(JSON.stringify(linked) !== JSON.stringify(before.linked) && { linked }),
      ...(mainJson && { mainJson }),
      isSaved: used.every((file) => file.isSaved) && uncopied.length === 0,
      conflict: used.find((file) => file.rival)?.path,
      gone: used.find((file) => file.isGone)?.path,
      obstacle: used.find((file) => file.obstacle)?.obstacle,
      files: this.#filesAtHand(),
    });
  }

  #filesAtHand() {
    const { server } = this.source;
    const folder = folderOf(this.shown.path);
    const listed = Object.entries(server?.listing.files ?? {}).flatMap(([path, stamp]) =>
      stamp ? [path] : [],
    );
    const known = [...listed, ...this.loaded.files].filter((path) => path.startsWith(folder));
    const names = [...known.map((path) => path.slice(folder.length)), ...(server ? [] : dropped.names)];
    return [...new Set(names)].filter((name) => (isModel(name) || isGraph(name)) && name !== this.shown.name);
  }

  async #adopt({ graph, model, ...loaded }: Loaded) {
    if (current !== this) return graph?.dispose();
    // A load that fails stops early, and the files that it did not come to still count.
    const files = graph ? loaded.files : [...new Set([...this.loaded.files, ...loaded.files])];
    this.loaded = { ...loaded, files };
    await this.#openLinked(files);
    if (current !== this) return graph?.dispose();
    useStudio.setState({ customTypes: loadCustomNodes(loaded.schema) });
    this.#publish();
    if (graph) await player.adopt(graph, model);
    const { diagnostics, missing, notes } = loaded;
    useStudio.setState({ diagnostics, missing, notes });
  }

  #watch() {
    setTimeout(() => {
      void this.inTurn(async () => {
        // A server that has stopped is worth a message when saving, but not twice a second.
        await this.#noticeChanges().catch(() => (this.#isCutOff = true));
        this.#watch();
      });
    }, pollMilliseconds);
  }

  async #noticeChanges() {
    const changed = await this.source.changes();
    const files = this.#used;
    const othersChanged = changed.some((path) => !files.some((file) => file.path === path));
    let mustLoad = othersChanged || this.#isCutOff;
    if (othersChanged) this.loader.forgetModel();
    const standing = () => files.map(({ isSaved, isGone, rival }) => [isSaved, isGone, !!rival]).join();
    const before = standing();
    for (const file of files) {
      const stored = await this.source.readGraph(file.path);
      const { text } = file;
      file.notice(stored, file === this.shown && useStudio.getState().isTyping);
      mustLoad ||= file.text !== text;
    }
    if (current !== this) return;
    if (this.#isCutOff && useStudio.getState().failure === noAnswer)
      useStudio.setState({ failure: undefined });
    this.#isCutOff = false;
    if (mustLoad) this.refresh();
    else if (changed.length > 0 || standing() !== before) this.#publish();
  }
}

/** So that reloading the page opens the same graph. */
export function keepInAddress(graphPath: string): void {
  history.replaceState(null, "", `?graph=${encodeURIComponent(graphPath)}`);
}

let current: Project | undefined;

export const project = (): Project | undefined => current;

/** `file` is as the shown graph names it, and `link` is its `linked` node or "post_process". */
export function openLinked(file: string, link: string): void {
  const { trail, path } = useStudio.getState();
  const step = { link, name: fileNameOf(file), path: resolvePath(path, file) };
  current?.show([...trail, step]).catch(showFailure);
}

/** Goes back to the graph that is `depth` links below the main one. */
export function closeLinked(depth = 0): void {
  current?.show(useStudio.getState().trail.slice(0, depth)).catch(showFailure);
}

/** A new graph beside the shown one. Loads read it, and Save writes it once it is linked. */
export function createLinked(file: string, text: string): void {
  current?.create(resolvePath(current.shown.path, file), text);
}

export function changeHistory(change: (history: History) => void): void {
  if (!useStudio.getState().isPack) current?.changeHistory(change);
}

/** Ignored while the text is not well-formed, since there is no telling where a change belongs. */
export function edit(changes: Change[], gesture?: string): void {
  const { isWellFormed, isPack } = useStudio.getState();
  if (isWellFormed && !isPack) current?.edit(changes, gesture);
}

export function follow({ node, changes }: Recipe): void {
  edit(changes);
  selectNode(node);
  useStudio.setState({ bone: undefined });
}
