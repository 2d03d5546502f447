import {
  DataTexture,
  DynamicDrawUsage,
  FloatType,
  Group,
  InstancedBufferAttribute,
  InstancedMesh,
} from "three";
import { Matrix4, Mesh, MeshDepthMaterial, MeshDistanceMaterial, RGBAFormat } from "three";
import type { Material, Object3D } from "three";
import type { Character } from "../character.js";
import { LissomError } from "../error.js";
import type { WebJoint } from "../generated/c.js";
import type { Graph } from "../graph.js";
import { bind } from "./binding.js";
import { withPalette, type PalettePart } from "./crowd_material.js";
import type { Morphs } from "./find_morphs.js";
import { InstanceLooks } from "./instance_looks.js";
import { driveCopy } from "./materials.js";
import { isMesh, isSkinned } from "./objects.js";
import { matricesPerRow, Palettes } from "./palettes.js";

const noBone = -1;

/** The joints of all the model's meshes, with those that several share listed once. */
class JointList {
  readonly joints: WebJoint[] = [];
  readonly #starts = new Map<string, number>();
  readonly #boneOf: Map<Object3D | undefined, number>;
  readonly #model: Object3D;

  constructor(model: Object3D, objects: (Object3D | undefined)[]) {
    this.#model = model;
    this.#boneOf = new Map(objects.map((object, bone) => [object, bone]));
  }

  /** Returns where the mesh's joints start. */
  add(mesh: Mesh): number {
    const joints = isSkinned(mesh)
      ? mesh.skeleton.bones.map((bone, i) =>
          this.#joint(bone, mesh.skeleton.boneInverses[i].clone().multiply(mesh.bindMatrix)),
        )
      : [this.#joint(mesh, new Matrix4())];
    const key = joints.map(({ bone, inverseBind }) => `${bone} ${inverseBind.join()}`).join();
    const start = this.#starts.get(key) ?? this.joints.push(...joints) - joints.length;
    this.#starts.set(key, start);
    return start;
  }

  /** An object that is not a bone rides on the nearest above it that is. */
  #joint(object: Object3D, matrix: Matrix4): WebJoint {
    const bone = this.#boneOf.get(object);
    if (bone !== undefined || object === this.#model || !object.parent)
      return {
        bone: bone ?? noBone,
        inverseBind: Float32Array.from(matrix.transpose().elements.slice(0, 12)),
      };
    if (object.matrixAutoUpdate) object.updateMatrix();
    return this.#joint(object.parent, matrix.premultiply(object.matrix));
  }
}

function instanced(mesh: Mesh, part: PalettePart, placements: InstancedBufferAttribute, graph: Graph) {
  const looks: InstanceLooks[] = [];
  const copy = (source: Material) => {
    const own = source.clone();
    const driven = driveCopy(own, source, graph);
    if (driven) looks.push(new InstanceLooks(own, driven, placements.count));
    return withPalette(own, part, driven && looks.at(-1));
  };
  const material = Array.isArray(mesh.material) ? mesh.material.map(copy) : copy(mesh.material);
  const result = new InstancedMesh(mesh.geometry, material, 0);
  result.name = mesh.name;
  result.instanceMatrix = placements;
  result.castShadow = mesh.castShadow;
  result.receiveShadow = mesh.receiveShadow;
  result.frustumCulled = false;
  // A cut-out's shadow shifts with its texture.
  const shadow = Array.isArray(material) ? undefined : looks.at(0);
  result.customDepthMaterial = withPalette(new MeshDepthMaterial(), part, shadow);
  result.customDistanceMaterial = withPalette(new MeshDistanceMaterial(), part, shadow);
  if (mesh.morphTargetInfluences) {
    // The first call sizes the texture of weights by the count.
    result.count = placements.count;
    for (let i = 0; i < placements.count; ++i) result.setMorphAt(i, mesh);
    result.count = 0;
  }
  return { drawn: result, looks };
}

/**
 * Draws up to `capacity` characters of one skeleton with WebGLRenderer, in one draw call for each of the
 * model's visible meshes, from one bone texture. It shares the model's geometry and textures, and copies its
 * materials and shadow settings. Its own space is the characters' world.
 */
export class CrowdModel extends Group {
  readonly capacity: number;
  /** Three texels to a matrix: its rows. */
  readonly boneTexture: DataTexture;
  readonly #palettes: Palettes;
  readonly #placements: InstancedBufferAttribute;
  readonly #meshes: InstancedMesh[] = [];
  readonly #looks: InstanceLooks[] = [];
  readonly #morphs: (Morphs & { drawn: InstancedMesh; weights: number[]; holder: Mesh })[] = [];

  /** Throws if the model has none of the skeleton's joints. */
  constructor(graph: Graph, model: Object3D, capacity: number) {
    super();
    if (!Number.isInteger(capacity) || capacity < 1)
      throw new LissomError("bad_argument", `the capacity is ${capacity}, not a whole number from 1 up`);
    const { objects, morphs } = bind(model, graph);
    const list = new JointList(model, objects);
    const starts = new Map<Mesh, number>();
    model.traverseVisible((mesh) => isMesh(mesh) && starts.set(mesh, list.add(mesh)));

    this.capacity = capacity;
    this.#palettes = new Palettes(graph.engine, list.joints, capacity);
    this.#placements = new InstancedBufferAttribute(new Float32Array(16 * capacity), 16).setUsage(
      DynamicDrawUsage,
    );
    const texture = new DataTexture(null, 3 * matricesPerRow, this.#palettes.rows, RGBAFormat, FloatType);
    // Read when it is uploaded, as the module's memory may have grown since `show`.
    Object.defineProperty(texture.image, "data", { get: () => this.#palettes.matrices() });
    this.boneTexture = texture;

    for (const [mesh, firstJoint] of starts) {
      const part = { texture, jointCount: list.joints.length, firstJoint, skinned: isSkinned(mesh) };
      const { drawn, looks } = instanced(mesh, part, this.#placements, graph);
      this.#looks.push(...looks);
      this.#meshes.push(drawn);
      this.add(drawn);
      const holder = new Mesh();
      const weights = (holder.morphTargetInfluences = [...(mesh.morphTargetInfluences ?? [])]);
      for (const morph of morphs)
        if (morph.mesh === mesh) this.#morphs.push({ ...morph, drawn, weights, holder });
    }
  }

  /** Draws these characters from now on, as they are now: call it after each tick. To cull, leave some out. */
  show(characters: Iterable<Character>): void {
    const shown = [...characters];
    if (this.#palettes.disposed) throw new LissomError("bad_argument", "the CrowdModel has been disposed of");
    if (shown.length > this.capacity)
      throw new LissomError("over_limit", `${shown.length} characters, but a capacity of ${this.capacity}`);
    this.#palettes.write(shown, this.#placements.array as Float32Array);
    this.boneTexture.needsUpdate = this.#placements.needsUpdate = true;
    for (const mesh of this.#meshes) mesh.count = shown.length;
    if (this.#morphs.length + this.#looks.length > 0) this.#showCurves(shown);
  }

  /** Frees the bone texture and the copied materials. */
  override dispose(): void {
    for (const mesh of this.#meshes) {
      for (const material of [mesh.material, mesh.customDepthMaterial, mesh.customDistanceMaterial].flat())
        material?.dispose();
      mesh.dispose();
    }
    for (const looks of this.#looks) looks.dispose();
    this.clear();
    this.boneTexture.dispose();
    this.#palettes.dispose();
  }

  #showCurves(characters: Character[]) {
    characters.forEach((character, index) => {
      const values = character.curves();
      for (const looks of this.#looks) looks.write(index, values);
      for (const { curves, drawn, weights, holder } of this.#morphs) {
        curves.forEach((curve, target) => curve >= 0 && (weights[target] = values[curve]));
        drawn.setMorphAt(index, holder);
      }
    });
    for (const { drawn } of this.#morphs) if (drawn.morphTexture) drawn.morphTexture.needsUpdate = true;
  }
}
