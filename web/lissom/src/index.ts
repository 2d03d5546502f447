// The runtime: what a game ships. See docs/web.md.
export { Character, type CharacterCallbacks } from "./character.js";
export type { Convention } from "./convention.js";
export { Crowd } from "./crowd.js";
export { start, type About, type StartOptions } from "./engine/start.js";
export { LissomError, type Diagnostic, type ErrorCode } from "./error.js";
export { ClipSet, Graph } from "./graph.js";
export type { GraphOptions, NodeInfo, PackSource } from "./graph.js";
export { CharacterGroup, type GroupTransforms } from "./group.js";
export type { DebugShape, NodeTrace } from "./inspector.js";
export * from "./math.js";
export * from "./network.js";
export type * from "./options.js";
export type { ParameterInfo, ParameterValue } from "./parameters.js";
export { blend, blendLayer, Clip, Pose, toModelSpace } from "./pose.js";
export * from "./ragdoll.js";
export { Skeleton, type Bone, type Skin } from "./skeleton.js";
export type { World, WorldSurface } from "./world.js";
