// The overlays that can be switched on and off, and which nodes each shows.
import type { Studio } from "../store";

const nodeTypes = {
  dynamics: ["dynamics"],
  feet: ["foot_lock", "foot_placement"],
  targets: ["two_bone_ik", "chain_ik", "body_ik", "look_at", "gaze"],
  matching: ["motion_matching"],
  ragdoll: ["ragdoll"],
};

export type NodeOverlay = keyof typeof nodeTypes;
export type Overlay = NodeOverlay | "skeleton" | "mask" | "source";

export const overlayOf = (type: string): NodeOverlay | undefined =>
  (Object.keys(nodeTypes) as NodeOverlay[]).find((key) => nodeTypes[key].includes(type));

export const hasNodesFor = ({ graph }: Studio, key: Overlay): boolean =>
  graph?.nodes.some(({ type }) => overlayOf(type) === key) ?? false;

/** Until it is switched, an overlay that the store leaves out is on for a graph that has its nodes. */
export const isShown = (state: Studio, key: Overlay): boolean =>
  state.overlays[key] ?? hasNodesFor(state, key);
