const mostSteps = 500;
const gestureMilliseconds = 1500;

/** A text, with undo. */
export class History {
  #past: string[] = [];
  #future: string[] = [];
  #gesture: { name?: string; time: number } = { time: 0 };
  #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  get text(): string {
    return this.#text;
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  /** Changes of one `gesture` that follow closely, as in a drag, are undone together. */
  change(text: string, gesture?: string): void {
    if (text === this.#text) return;
    const time = performance.now();
    const continues =
      gesture && gesture === this.#gesture.name && time - this.#gesture.time < gestureMilliseconds;
    if (!continues) this.#past = [...this.#past.slice(1 - mostSteps), this.#text];
    [this.#text, this.#future, this.#gesture] = [text, [], { name: gesture, time }];
  }

  undo(): void {
    this.#move(this.#past, this.#future);
  }

  redo(): void {
    this.#move(this.#future, this.#past);
  }

  #move(from: string[], to: string[]) {
    const text = from.pop();
    if (text === undefined) return;
    to.push(this.#text);
    [this.#text, this.#gesture] = [text, { time: 0 }];
  }
}
