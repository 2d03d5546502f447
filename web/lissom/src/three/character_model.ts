import { Box3, Group, Matrix4, Sphere, type Object3D, type SkinnedMesh } from "three";
import type { Character } from "../character.js";
import type { Graph } from "../graph.js";
import type { Matrices } from "../math.js";
import type { FrameOptions } from "../options.js";
import { bind, toMatrix4, type Binding } from "./binding.js";
import { DrivenMaterials } from "./materials.js";
import { isSkinned } from "./objects.js";

const matrix = new Matrix4();
const inverse = new Matrix4();

/**
 * Shows a character with a loaded model, which it adopts. Its parent's space is the character's world. The
 * bones' world matrices follow the pose, so add to a bone what is to ride on it; their own positions,
 * quaternions and scales stay at rest.
 */
export class CharacterModel extends Group {
  readonly character: Character;
  readonly model: Object3D;
  readonly #skinned: SkinnedMesh[] = [];
  readonly #bounds = new Box3();
  readonly #placedAt = new Matrix4();
  readonly #materials = new DrivenMaterials();
  #pose: Matrices = new Float32Array();
  #binding: Binding = { objects: [], morphs: [] };
  #bound: Graph | undefined;

  /** Throws if the model has none of the skeleton's joints. */
  constructor(character: Character, model: Object3D) {
    super();
    this.character = character;
    this.model = model;
    this.show();
    this.add(model);
    model.traverse((object) => isSkinned(object) && this.#skinned.push(object));
  }

  /** The object that shows a bone, by the skeleton's name for it. Throws if the skeleton has no such bone. */
  bone(name: string): Object3D | undefined {
    return this.#binding.objects[this.character.graph.skeleton.find(name)];
  }

  /** Tells the character where this object is, ticks it, and shows the result. */
  tick(dt: number, frame?: FrameOptions): void {
    this.character.setTransform({ position: this.position, rotation: this.quaternion, scale: this.scale });
    this.character.tick(dt, frame);
    this.show();
  }

  /** Takes on the character's transform, pose, morphs and materials: for one that something else ticks. */
  show(): void {
    const { character } = this;
    if (character.graph !== this.#bound) this.#bind(character.graph);
    const { position, rotation, scale } = character.transform();
    this.position.copy(position);
    this.quaternion.copy(rotation);
    this.scale.copy(scale);
    this.showPose(character.modelPose());
    const { min, max } = character.bounds();
    this.#bounds.min.copy(min);
    this.#bounds.max.copy(max);
    this.showCurves(character.curves());
  }

  /** Shows any values of the graph's curves, in its order, on the morphs and materials. */
  showCurves(values: Float32Array): void {
    for (const { mesh, curves } of this.#binding.morphs) {
      const weights = mesh.morphTargetInfluences ?? [];
      curves.forEach((curve, target) => curve >= 0 && (weights[target] = values[curve]));
    }
    this.#materials.show(values);
  }

  /** Shows any pose of the skeleton, such as one from toModelSpace. It is copied. */
  showPose(modelPose: Matrices): void {
    this.#pose.set(modelPose);
    this.#bounds.makeEmpty();
    this.updateWorldMatrix(true, false);
    this.#placeBones();
  }

  override updateMatrixWorld(): void {
    this.updateWorldMatrix(false, false);
    if (!this.matrixWorld.equals(this.#placedAt)) this.#placeBones();
    super.updateMatrixWorld(true);
    // A skinned mesh would otherwise be culled by the bounds of its first pose.
    for (const mesh of this.#skinned) {
      const sphere = this.#bounds.getBoundingSphere((mesh.boundingSphere ??= new Sphere()));
      sphere.applyMatrix4(matrix.multiplyMatrices(inverse.copy(mesh.matrixWorld).invert(), this.matrixWorld));
      mesh.frustumCulled = !this.#bounds.isEmpty();
    }
  }

  #placeBones() {
    this.#placedAt.copy(this.matrixWorld);
    this.#binding.objects.forEach((object, bone) =>
      object?.matrixWorld.multiplyMatrices(this.matrixWorld, toMatrix4(this.#pose, bone, matrix)),
    );
  }

  #bind(graph: Graph) {
    const binding = bind(this.model, graph);
    const takeOver = ({ objects }: Binding, taken: boolean) => {
      for (const object of objects)
        if (object) object.matrixAutoUpdate = object.matrixWorldAutoUpdate = !taken;
    };
    takeOver(this.#binding, false);
    takeOver(binding, true);
    this.#materials.bind(this.model, graph);
    this.#binding = binding;
    this.#bound = graph;
    this.#pose = new Float32Array(this.character.modelPose().length);
  }
}
