import { Pose, toModelSpace, type Graph, type Matrices } from "lissom";

/** One clip alone, looping, with none of the graph. */
export function previewPose(graph: Graph, name: string, time: number): { pose: Matrices; fraction: number } {
  const clip = graph.findClip(name);
  const fraction = clip.duration > 0 ? (time / clip.duration) % 1 : 0;
  const local = Pose.create(graph.skeleton);
  clip.sample(fraction * clip.duration, local);
  const pose = toModelSpace(local);
  local.dispose();
  return { pose, fraction };
}
