import type { Character } from "lissom";

/** From one frame up to another. */
export interface Span {
  name: string;
  from: number;
  to: number;
}

export interface Lane {
  name: string;
  kind: "states" | "montages" | "events" | "contacts";
  /** What happens at once goes in different rows, so that nothing is hidden. */
  rows: Span[][];
}

/** About how much of the timeline a letter of an event's name takes. */
const secondsALetter = 0.06;
/** Beyond this many, a row is added only for events of one frame. */
const rowsForLabels = 4;

/** Carries on the span of that name, or starts one in the first row that is free. */
function extend({ rows }: Lane, names: string[], frame: number) {
  const fresh = names.filter((name) => {
    const last = rows.map((row) => row.at(-1)).find((span) => span?.name === name && span.to === frame);
    if (last) last.to = frame + 1;
    return !last;
  });
  for (const name of fresh) {
    const span = { name, from: frame, to: frame + 1 };
    const free = rows.find((row) => (row.at(-1)?.to ?? 0) <= frame);
    if (free) free.push(span);
    else rows.push([span]);
  }
}

function addEvent({ rows }: Lane, name: string, frame: number, fps: number) {
  const labelEnd = (row: Span[]) => {
    const last = row.at(-1);
    return last ? last.from + secondsALetter * fps * (last.name.length + 1) : 0;
  };
  const open = rows.filter((row) => row.at(-1)?.from !== frame);
  const row =
    open.find((one) => labelEnd(one) <= frame) ??
    (rows.length < rowsForLabels ? undefined : open.sort((a, b) => labelEnd(a) - labelEnd(b)).at(0));
  const span = { name, from: frame, to: frame + 1 };
  if (row) row.push(span);
  else rows.push([span]);
}

const lane = (name: string, kind: Lane["kind"]): Lane => ({ name, kind, rows: [[]] });

/** What a character did in a take, for the timeline. */
export class Lanes {
  readonly all: Lane[];
  readonly #machines: Lane[];
  readonly #montages = lane("montages", "montages");
  readonly #events = lane("events", "events");
  readonly #contacts = lane("contacts", "contacts");
  /** The curve of each row of the contacts. */
  readonly #feet: { name: string; curve: number }[];
  readonly #character: Character;
  readonly #fps: number;

  constructor(character: Character, fps: number) {
    const { nodes, curves } = character.graph;
    [this.#character, this.#fps] = [character, fps];
    this.#machines = nodes.filter((node) => node.isStateMachine).map(({ name }) => lane(name, "states"));
    this.#feet = curves.flatMap((name, curve) =>
      /^contact\/.*(Foot|Hand)$/.test(name) ? [{ name: name.slice("contact/".length), curve }] : [],
    );
    this.#contacts.rows = this.#feet.map(() => []);
    this.all = [...this.#machines, this.#montages, this.#events];
    if (this.#feet.length > 0) this.all.push(this.#contacts);
  }

  /** Notes the frame that has just been played, and the montages that play in it. */
  note(frame: number, montages: string[]): void {
    const character = this.#character;
    for (const machine of this.#machines) extend(machine, [character.state(machine.name)], frame);
    extend(this.#montages, montages, frame);
    for (const { name, phase } of character.events())
      if (!name.startsWith("@") && phase !== "end") addEvent(this.#events, name, frame, this.#fps);
    for (const [i, { name, curve }] of this.#feet.entries()) {
      if (character.curves()[curve] > 0.5)
        extend({ ...this.#contacts, rows: [this.#contacts.rows[i]] }, [name], frame);
    }
  }

  forgetFrom(frame: number): void {
    for (const one of this.all) {
      one.rows = one.rows.map((row) =>
        row.filter(({ from }) => from < frame).map((span) => ({ ...span, to: Math.min(span.to, frame) })),
      );
    }
  }
}
