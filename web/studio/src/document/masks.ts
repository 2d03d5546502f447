import type { Bone } from "lissom";
import { listOf, objectOf, type JsonObject } from "./json";

/** How many generations a bone is into the branch from `top`, which is the first; 0 outside it. */
function generation(bones: readonly Bone[], bone: number, top: unknown) {
  for (let count = 1; bone >= 0; bone = bones[bone].parent, ++count)
    if (bones[bone].name === top) return count;
  return 0;
}

/** Each bone's weight in one layer of a `layered_blend`, where a bone takes the last layer that names it. */
export function maskOf(bones: readonly Bone[], node: JsonObject, shown: number): number[] {
  const layers = listOf(node.layers).map(objectOf);
  return bones.map(({ name }, bone) => {
    let [weight, owner] = [0, -1];
    layers.forEach((layer, index) => {
      for (const { bone: top, depth } of listOf(layer.filters).map(objectOf)) {
        const step = generation(bones, bone, top) / (Number(depth) || 1);
        if (step !== 0) [weight, owner] = [Math.min(1, Math.max(0, weight + step)), index];
      }
      const listed = Number(objectOf(layer.mask)[name]);
      if (listed > 0) [weight, owner] = [listed, index];
    });
    return owner === shown ? weight : 0;
  });
}
