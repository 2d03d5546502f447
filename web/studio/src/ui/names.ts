import type { Context } from "../document/context";
import type { Studio } from "../store";

/** What new things are made for: the selected node, the picked bone and the previewed clip. */
export function contextOf({ json, mainJson, graph, size, files, node, bone, preview }: Studio): Context {
  const boneName = bone === undefined ? undefined : graph?.skeleton.bones.at(bone)?.name;
  return { json, mainJson, graph, size, files, node, bone: boneName, clip: preview };
}
