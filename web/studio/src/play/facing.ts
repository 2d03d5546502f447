import { Character, floatsPerMatrix, type Graph } from "lissom";

const leftSide = /left|(^|[^a-z])l([^a-z]|$)/i;

/** The yaw, in degrees, that turns the model to face +Z. One whose left is at -X, as in VRM 0.x, faces -Z. */
export function yawToFaceFront(graph: Graph): number {
  const atRest = Character.create(graph);
  const pose = atRest.modelPose();
  const across = graph.skeleton.bones.reduce(
    (sum, { name }, bone) => sum + (leftSide.test(name) ? pose[bone * floatsPerMatrix + 3] : 0),
    0,
  );
  atRest.dispose();
  return across < -0.1 ? 180 : 0;
}
