// All that is drawn over and beside the character, as the overlays and the selection ask.
import { layerMasks, warpTargets } from "lissom/authoring";
import { Group, Vector3, type Object3D } from "three";
import type { Scene } from "../play/player";
import { useStudio } from "../store";
import { toModelAxes } from "./axes";
import type { Figure } from "./figure";
import { Handles, type Handle } from "./handles";
import { isShown, overlayOf } from "./layers";
import { limitHandles } from "./limits";
import { drawContacts, drawWarps, drawWorld } from "./marks";
import { Original } from "./original";
import { drawShapes, drawSkeleton } from "./overlays";
import { momentOf, remembered } from "./playing";
import { ballHandles, effectorHandles, warpHandles } from "./targets";
import type { Viewpoint } from "./viewpoint";
import { Wires } from "./wires";

const masksIn = remembered(layerMasks);

/** It belongs in the figure's model space. */
export class Annotations extends Group {
  readonly #wires = new Wires();
  readonly #handles: Handles;
  readonly #original: Original;
  readonly #viewpoint: Viewpoint;
  readonly #props: Object3D;

  constructor(layer: HTMLElement, viewpoint: Viewpoint, props: Object3D, invalidate: () => void) {
    super();
    [this.#viewpoint, this.#props] = [viewpoint, props];
    this.#handles = new Handles(layer, viewpoint);
    this.#original = new Original(invalidate);
    this.add(this.#wires, this.#original);
  }

  draw(figure: Figure, scene: Scene): void {
    const state = useStudio.getState();
    const { node, prefix, layer, bone, size } = state;
    if (scene.throng) {
      this.#handles.show([]);
      return;
    }
    const { graph } = figure.character;
    const selected = graph.nodes.find(({ name }) => node !== undefined && name === prefix + node);
    const showsMask = isShown(state, "mask") && selected?.type === "layered_blend";
    figure.paint(showsMask ? masksIn(graph, selected.name).at(layer) : undefined);
    const showsBones = isShown(state, "skeleton") || figure.meshes.length === 0;
    drawSkeleton(this.#wires, graph.skeleton.bones, figure.joints, size, showsBones, bone);
    if (isShown(state, "feet")) drawContacts(this.#wires, scene, figure, size);
    if (isShown(state, "dynamics") || selected?.type === "dynamics")
      drawWorld(this.#wires, scene, figure, size);

    const right = new Vector3(0.6 * size, 0, 0).applyQuaternion(this.#viewpoint.camera.quaternion);
    const moment = isShown(state, "source") ? momentOf(scene) : undefined;
    this.#handles.show([
      ...this.#original.show(figure, moment, right.applyMatrix3(toModelAxes(figure)), size),
      ...(scene.pose ? [] : [...this.#drawWarps(figure, scene), ...ballHandles(scene.world)]),
      ...this.#drawNodes(figure, scene, selected?.name),
    ]);
    this.#wires.flush();
  }

  #drawNodes(figure: Figure, { traces }: Scene, selected: string | undefined): Handle[] {
    const state = useStudio.getState();
    const { prefix, size, limit } = state;
    return traces.flatMap((trace) => {
      const [overlay, isSelected] = [overlayOf(trace.type), trace.name === selected];
      if (!isSelected && !(overlay && isShown(state, overlay))) return [];
      drawShapes(this.#wires, trace, size, isSelected, limit);
      if (overlay === "targets" && trace.name.startsWith(prefix))
        return effectorHandles(figure, trace, trace.name.slice(prefix.length));
      return isSelected ? trace.shapes.flatMap((shape) => limitHandles(figure, this.#viewpoint, shape)) : [];
    });
  }

  #drawWarps(figure: Figure, { character, world }: Scene): Handle[] {
    const { overlays, size } = useStudio.getState();
    const warps = overlays.targets === false ? [] : warpTargets(character);
    drawWarps(this.#wires, warps, figure, size);
    return warpHandles(figure, warps, { viewpoint: this.#viewpoint, props: this.#props, world });
  }
}
