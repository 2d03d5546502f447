import type { Graph } from "lissom";
import type { Scene } from "../play/player";

export interface Moment {
  clip: string;
  time: number;
  isMirrored: boolean;
}

/** The previewed clip, or else the one with the most weight in the graph. */
export function momentOf({ pose, previewed, traces, character }: Scene): Moment | undefined {
  if (pose) return previewed && { ...previewed, isMirrored: false };
  const { clips } = character.graph;
  const moments = traces.flatMap(({ type, facts, weight, shares }) => {
    const clip = facts.get("clip");
    if (typeof clip === "string")
      return [{ clip, time: Number(facts.get("time")), isMirrored: facts.get("mirrored") === 1, weight }];
    // A slot's share is a montage, whose clock is the clip's only if it is just that clip.
    return (type === "slot" ? shares : [])
      .filter(({ name }) => !character.graph.montages.includes(name))
      .map(({ name, weight: share }) => ({
        clip: name,
        time: clips.some((one) => one.name === name) ? character.montage(name).time : 0,
        isMirrored: false,
        weight: weight * share,
      }));
  });
  return moments
    .filter(({ clip }) => clips.some(({ name }) => name === clip))
    .sort((a, b) => b.weight - a.weight)
    .at(0);
}

/** Asks the runtime once for each graph and key. */
export function remembered<Answer>(ask: (graph: Graph, key: string) => Answer) {
  const answers = new WeakMap<Graph, Map<string, Answer>>();
  return (graph: Graph, key = ""): Answer => {
    const known = answers.get(graph) ?? new Map<string, Answer>();
    if (!known.has(key)) answers.set(graph, known.set(key, ask(graph, key)));
    return known.get(key) as Answer;
  };
}
