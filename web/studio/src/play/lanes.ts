import type { Character } from "lissom";

/** From one frame up to another. */
export interface Span {
  name: string;
  from: number;
  to: number;
}

export interface Lane {
  name: string;
  kind: "states" | "montages" | "events";
  spans: Span[];
}

function extend({ spans }: Lane, name: string, frame: number) {
  const last = spans.slice(-8).findLast((span) => span.name === name);
  if (last?.to === frame) last.to = frame + 1;
  else spans.push({ name, from: frame, to: frame + 1 });
}

/** What a character did in a take, for the timeline. */
export class Lanes {
  readonly all: Lane[];
  readonly #machines: Lane[];
  readonly #montages: Lane = { name: "montages", kind: "montages", spans: [] };
  readonly #events: Lane = { name: "events", kind: "events", spans: [] };
  readonly #character: Character;

  constructor(character: Character) {
    const machines = character.graph.nodes.filter((node) => node.isStateMachine);
    this.#character = character;
    this.#machines = machines.map(({ name }) => ({ name, kind: "states", spans: [] }));
    this.all = [...this.#machines, this.#montages, this.#events];
  }

  /** Notes the frame that has just been played. `montages` are those that may be playing. */
  note(frame: number, montages: Iterable<string>): void {
    const character = this.#character;
    for (const lane of this.#machines) extend(lane, character.state(lane.name), frame);
    for (const name of montages) if (character.montage(name).playing) extend(this.#montages, name, frame);
    for (const { name, phase } of character.events()) {
      if (!name.startsWith("@") && phase !== "end")
        this.#events.spans.push({ name, from: frame, to: frame + 1 });
    }
  }

  forgetFrom(frame: number): void {
    for (const lane of this.all)
      lane.spans = lane.spans
        .filter(({ from }) => from < frame)
        .map((span) => ({ ...span, to: Math.min(span.to, frame) }));
  }
}
