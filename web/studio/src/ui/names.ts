import { objectOf, textOf } from "../document/json";
import type { NameKind, Suggestions } from "../document/schema";
import type { Studio } from "../store";

export function namesOf({ graph, json }: Studio, kind: NameKind): string[] {
  if (kind === "node") return Object.keys(objectOf(json.nodes));
  const named = (kind === "bone" ? graph?.skeleton.bones : graph?.clips) ?? [];
  return named.map(({ name }) => name).sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
}

/** What is picked, previewed and selected, or else something that is likely to do. */
export function suggestionsOf({ graph, json, bone, preview, node = "" }: Studio): Suggestions {
  return {
    bone: graph?.skeleton.bones.at(bone ?? graph.skeleton.skins.at(0)?.joints[0] ?? 0)?.name ?? "",
    clip: preview ?? graph?.clips.at(0)?.name ?? "",
    node: node in objectOf(json.nodes) ? node : textOf(json.output),
  };
}
