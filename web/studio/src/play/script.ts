// Between inputs and the scripts of docs/scripts.md.
import type { Character, Graph } from "lissom";
import { Script } from "lissom/authoring";
import { inline, type JsonObject } from "../document/json";
import { isSame, type Input, type Place } from "./recording";

/** As a script, so that the stage and `lissom run` read them alike. Throws if the graph lacks a name. */
export async function applyInputs(inputs: Input[], graph: Graph, characters: Iterable<Character>) {
  const text = JSON.stringify({ steps: inputs.map((input) => ({ at: 0, ...input })) });
  const script = await Script.parse(text, "recording", graph, { read: () => undefined });
  try {
    for (const character of characters) script.apply(character, -1, 0);
  } finally {
    script.dispose();
  }
}

export function scriptText(frames: { inputs: Input[]; place: Place }[], fps: number): string {
  const steps = frames.flatMap(({ inputs }, frame) =>
    inputs.filter((input) => Object.keys(input).length > 0).map((input) => ({ at: frame / fps, ...input })),
  );
  const moves = frames.map(({ place }, frame) => frame === 0 || !isSame(place, frames[frame - 1].place));
  // A path runs straight from point to point, so standing still needs a point where it ends.
  const path = frames.flatMap(({ place }, frame) =>
    moves[frame] ? [{ at: frame / fps, ...place }] : moves.at(frame + 1) ? [{ at: frame / fps }] : [],
  );
  const lines = (items: object[]) => items.map((item) => `\n    ${inline(item as JsonObject)}`).join();
  return `{\n  "steps": [${lines(steps)}\n  ],\n  "path": [${lines(path)}\n  ]\n}\n`;
}
