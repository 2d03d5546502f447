import { parseObject, type JsonObject } from "../document/json";
import { History } from "./history";
import { fileNameOf } from "./paths";
import type { StoredGraph } from "./source";

/** One open graph file: its text and history, and how those stand to what is stored. */
export class GraphFile {
  readonly path: string;
  readonly history: History;
  /** What the edits start from. A graph that has never been saved has nothing. */
  base: StoredGraph | undefined;
  /** A newer file, which would replace edits. */
  rival: StoredGraph | undefined;
  /** Perhaps only for a moment, while an editor saves. */
  isGone = false;
  /** A text whose loss needs no warning: the starter, or what was last downloaded. */
  spare: string | undefined;
  /** Edits that the rival replaced, which only Undo still has. */
  #displaced = false;
  #parsed: { text?: string; json?: JsonObject } = {};

  constructor(path: string, stored: StoredGraph | undefined, starter = "") {
    [this.path, this.base, this.history] = [path, stored, new History(stored?.text ?? starter)];
    this.spare = stored ? undefined : starter;
  }

  get name(): string {
    return fileNameOf(this.path);
  }

  get text(): string {
    return this.history.text;
  }

  /** Nothing while the text is not well-formed. */
  get json(): JsonObject | undefined {
    if (this.#parsed.text !== this.text) this.#parsed = { text: this.text, json: parseObject(this.text) };
    return this.#parsed.json;
  }

  get isSaved(): boolean {
    return !this.isGone && !this.rival && this.text === this.base?.text;
  }

  /** Whether closing the page would lose the only copy of something. */
  get isAtRisk(): boolean {
    return this.#displaced || (!this.isSaved && this.text !== this.spare);
  }

  /** Why saving would damage the file, if it would. */
  get obstacle(): string | undefined {
    if (!this.base?.hasLostLetters || !this.text.includes("\ufffd")) return undefined;
    return `${this.name} is not in UTF-8, so saving it here would lose the letters that show as \ufffd. Convert it in a text editor, or type them again under Text.`;
  }

  /** Hears what is stored now, and takes that unless something would be lost. */
  notice(stored: StoredGraph | undefined, isTyping: boolean): void {
    const hasEdits = isTyping || this.text !== this.base?.text || (!!this.rival && this.history.canRedo);
    [this.isGone, this.rival] = [!stored && !!this.base, undefined];
    if (!stored) return;
    if (stored.text === this.base?.text || stored.text === this.text) this.base = stored;
    else if (hasEdits) this.rival = stored;
    else this.#take(stored);
  }

  takeRival(): void {
    if (!this.rival) return;
    this.#displaced ||= this.text !== this.base?.text && this.text !== this.spare;
    this.#take(this.rival);
  }

  wasSaved(stored: StoredGraph): void {
    [this.base, this.rival, this.isGone, this.#displaced] = [stored, undefined, false, false];
  }

  #take(stored: StoredGraph) {
    [this.base, this.rival] = [stored, undefined];
    this.history.change(stored.text);
  }
}
