// Seeded choices, and a graph's links and comments as read without the studio's code.
import assert from "node:assert/strict";
import { createScanner, parse } from "jsonc-parser";

/** The same seed makes the same choices. */
export class Dice {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed, 0x9e3779b1);
  }

  below(count: number): number {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.#state / 2 ** 32) * count);
  }

  pick<Item>(items: readonly Item[]): Item {
    assert(items.length > 0);
    return items[this.below(items.length)];
  }
}

function tokensOf(text: string): { token: string; offset: number }[] {
  const scanner = createScanner(text);
  const tokens: { token: string; offset: number }[] = [];
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const offset = scanner.getTokenOffset();
    tokens.push({ token: text.slice(offset, scanner.getPosition()), offset });
  }
  return tokens;
}

export const commentsOf = (text: string): { token: string; offset: number }[] =>
  tokensOf(text).filter(({ token }) => token.startsWith("/"));

/** Puts a numbered comment after about one token in `rarity`. */
export function withComments(text: string, dice: Dice, rarity: number): string {
  const commented = tokensOf(text).map(({ token }, i) => {
    if (token.startsWith("/") || dice.below(rarity) > 0) return token;
    return token + dice.pick([` /* c${i} */`, ` // c${i}, "x": [\n`, `\n/* c${i}\n } */ `]);
  });
  return commented.join("");
}

type Pose = string | null | { pose: string };
interface PlainNode {
  poses?: Pose[];
  layers?: Pose[];
  states?: Record<string, Pose>;
  [key: string]: unknown;
}
export interface PlainGraph {
  nodes: Record<string, PlainNode>;
  output: string;
}

export const plainGraph = (text: string): PlainGraph =>
  JSON.parse(JSON.stringify(parse(text, [], { allowTrailingComma: true }))) as PlainGraph;

/** Each as "SOURCE → NODE: PORT", sorted. It knows the keys of the nodes that the tests add. */
export function linksIn({ nodes, output }: PlainGraph): string[] {
  const links: [source: unknown, port: string][] = [[output, "Output: pose"]];
  for (const [name, node] of Object.entries(nodes)) {
    const add = (pose: Pose, port: string) =>
      links.push([typeof pose === "string" ? pose : pose?.pose, `${name}: ${port}`]);
    for (const key of ["input", "a", "b", "base", "pose"]) links.push([node[key], `${name}: ${key}`]);
    for (const [i, pose] of (node.poses ?? []).entries()) add(pose, `pose ${i + 1}`);
    for (const [i, pose] of (node.layers ?? []).entries()) add(pose, `layer ${i + 1}`);
    for (const [state, pose] of Object.entries(node.states ?? {})) add(pose, state);
  }
  return links
    .flatMap(([source, port]) =>
      typeof source === "string" && source !== "unwired" ? [`${source} → ${port}`] : [],
    )
    .sort();
}
