import { Character, Pose, toModelSpace, type Clip, type Graph, type Matrices } from "lissom";

interface Previewed {
  pose: Matrices;
  /** In the order of the graph's. */
  curves: Float32Array;
  fraction: number;
}

const restCurves = new WeakMap<Graph, Float32Array>();

/** A character has its curves at rest until its first tick. */
function curvesAtRest(graph: Graph) {
  let curves = restCurves.get(graph);
  if (!curves) {
    const character = Character.create(graph);
    restCurves.set(graph, (curves = character.curves().slice()));
    character.dispose();
  }
  return curves.slice();
}

/** One clip alone, looping, with none of the graph. */
export function previewPose(graph: Graph, clip: Clip, time: number): Previewed {
  const fraction = clip.duration > 0 ? (time / clip.duration) % 1 : 0;
  const local = Pose.create(graph.skeleton);
  clip.sample(fraction * clip.duration, local);
  const pose = toModelSpace(local);
  local.dispose();
  const curves = curvesAtRest(graph);
  clip.curves.forEach((curve, own) => {
    const index = graph.curves.indexOf(curve);
    if (index >= 0) curves[index] = clip.sampleCurve(own, fraction * clip.duration);
  });
  return { pose, curves, fraction };
}
