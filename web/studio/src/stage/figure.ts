import { Pose, toModelSpace, type Character, type Matrices } from "lissom";
import { CharacterModel } from "lissom/three";
import {
  Box3,
  BufferAttribute,
  Color,
  Group,
  Mesh,
  MeshLambertMaterial,
  SkinnedMesh,
  Texture,
  Vector3,
} from "three";
import type { BufferGeometry, Intersection, Material, Object3D } from "three";

const maskColors = ["#46506b", "#4fd6be", "#ffa53d"].map((color) => new Color(color));
const maskMaterial = new MeshLambertMaterial({ vertexColors: true });

function meshesOf(model: Object3D | undefined) {
  const meshes: Mesh[] = [];
  model?.traverse((object) => object instanceof Mesh && meshes.push(object as Mesh));
  return meshes;
}

const jointsInUse = new WeakMap<SkinnedMesh, Object3D[]>();

/** A skin may list joints that move none of it, such as a root that stays behind. */
function usedJoints(mesh: SkinnedMesh) {
  const known = jointsInUse.get(mesh);
  if (known) return known;
  const { skinIndex, skinWeight } = mesh.geometry.attributes;
  const used = new Set<number>();
  for (let vertex = 0; vertex < skinIndex.count; ++vertex)
    for (let i = 0; i < 4; ++i)
      if (skinWeight.getComponent(vertex, i) > 0.2) used.add(skinIndex.getComponent(vertex, i));
  const joints = [...used].map((joint) => mesh.skeleton.bones[joint]);
  jointsInUse.set(mesh, joints);
  return joints;
}

/** Frees what the graphics card holds of a model, except its shaders, which the next one would compile again. */
export function disposeOfModel(model: Object3D | undefined): void {
  for (const mesh of meshesOf(model)) {
    mesh.geometry.dispose();
    for (const material of [mesh.material].flat()) {
      for (const part of Object.values(material)) if (part instanceof Texture) part.dispose();
    }
  }
}

/** A character as it is drawn, in its own colours or a mask's. Without a model it has only joints. */
export class Figure extends Group {
  readonly character: Character;
  readonly model: Object3D | undefined;
  readonly meshes: Mesh[];
  /** Its children are in model space. */
  readonly space = new Group();
  /** In model space. */
  pose: Matrices = new Float32Array();
  joints: Vector3[] = [];
  /** The bones that move the meshes. */
  readonly #movers: number[];
  readonly #drawn: CharacterModel | undefined;
  readonly #unmasked = new Map<Mesh, { geometry: BufferGeometry; material: Material | Material[] }>();
  #mask = "";
  #bones: Map<Object3D | undefined, number> | undefined;

  constructor(character: Character, model: Object3D | undefined) {
    super();
    [this.character, this.model, this.meshes] = [character, model, meshesOf(model)];
    for (const mesh of this.meshes) mesh.castShadow = mesh.receiveShadow = true;
    this.#drawn = model && this.meshes.length > 0 ? new CharacterModel(character, model) : undefined;
    this.add(this.space, ...(this.#drawn ? [this.#drawn] : []));
    const movers = this.meshes.flatMap((mesh) =>
      mesh instanceof SkinnedMesh ? usedJoints(mesh as SkinnedMesh) : [mesh],
    );
    this.#movers = [...new Set(movers.flatMap((object) => this.#boneMoving(object) ?? []))];
  }

  /** The middle of the body in model space, which a clip may carry far from the character's own place. */
  middle(pose = this.pose): Vector3 {
    return this.#moversBox(pose).getCenter(new Vector3());
  }

  /** How tall its joints are in the rest pose, or most of how long. */
  sizeAtRest(): number {
    const rest = Pose.create(this.character.graph.skeleton);
    const { x, y, z } = this.#moversBox(toModelSpace(rest)).getSize(new Vector3());
    rest.dispose();
    return Math.max(y, 0.7 * x, 0.7 * z);
  }

  #moversBox(pose: Matrices) {
    const place = (bone: number) =>
      new Vector3(pose[12 * bone + 3], pose[12 * bone + 7], pose[12 * bone + 11]);
    return new Box3().setFromPoints(this.#movers.map(place));
  }

  show(pose?: Matrices, curves?: Float32Array): void {
    const { position, rotation } = this.character.transform();
    this.space.position.copy(position);
    this.space.quaternion.copy(rotation);
    this.#drawn?.show();
    if (pose) this.#drawn?.showPose(pose);
    if (curves) this.#drawn?.showCurves(curves);
    const shown = (this.pose = pose ?? this.character.modelPose().slice());
    this.joints = this.character.graph.skeleton.bones.map(
      (_, i) => new Vector3(shown[12 * i + 3], shown[12 * i + 7], shown[12 * i + 11]),
    );
    this.updateMatrixWorld();
  }

  /** In model space. */
  bounds(): Box3 {
    const box = new Box3();
    for (const mesh of this.meshes) box.expandByObject(mesh, true);
    if (!box.isEmpty()) return box.translate(this.space.position.clone().negate());
    // Cameras and lights have neither parents nor children.
    const { bones } = this.character.graph.skeleton;
    const linked = new Set(bones.flatMap(({ parent }, bone) => (parent < 0 ? [] : [bone, parent])));
    return box.setFromPoints(this.joints.filter((_, bone) => linked.size === 0 || linked.has(bone)));
  }

  /** The bone that moves a place on the mesh the most. */
  boneAt({ object, face }: Intersection): number | undefined {
    let mover = object;
    if (object instanceof SkinnedMesh && face) {
      const { skinIndex, skinWeight } = (object as SkinnedMesh).geometry.attributes;
      const weights = [0, 1, 2, 3].map((i) => skinWeight.getComponent(face.a, i));
      mover = object.skeleton.bones[skinIndex.getComponent(face.a, weights.indexOf(Math.max(...weights)))];
    }
    return this.#boneMoving(mover);
  }

  #boneMoving(object: Object3D | null): number | undefined {
    this.#bones ??= new Map(
      this.character.graph.skeleton.bones.map(({ name }, bone) => [this.#drawn?.bone(name), bone]),
    );
    return object ? (this.#bones.get(object) ?? this.#boneMoving(object.parent)) : undefined;
  }

  /** Takes a weight for each bone, or nothing for the model's own materials. */
  paint(mask?: number[]): void {
    if ((mask?.join() ?? "") === this.#mask) return;
    this.#mask = mask?.join() ?? "";
    for (const [mesh, own] of this.#unmasked) {
      mesh.geometry.dispose();
      Object.assign(mesh, own);
    }
    this.#unmasked.clear();
    if (!mask) return;
    const weightOf = (object: Object3D) => mask[this.#boneMoving(object) ?? -1] ?? 0;
    for (const mesh of this.meshes) {
      this.#unmasked.set(mesh, { geometry: mesh.geometry, material: mesh.material });
      mesh.geometry = mesh.geometry.clone().setAttribute("color", colorsOf(mesh, weightOf));
      if (!mesh.geometry.hasAttribute("normal")) mesh.geometry.computeVertexNormals();
      mesh.material = maskMaterial;
    }
  }
}

function colorsOf(mesh: Mesh, weightOf: (object: Object3D) => number) {
  const { position, skinIndex, skinWeight } = mesh.geometry.attributes;
  const joints = mesh instanceof SkinnedMesh ? mesh.skeleton.bones.map(weightOf) : undefined;
  const colors = new Float32Array(3 * position.count);
  const color = new Color();
  for (let vertex = 0; vertex < position.count; ++vertex) {
    let weight = joints ? 0 : weightOf(mesh);
    for (let i = 0; joints && i < 4; ++i)
      weight += skinWeight.getComponent(vertex, i) * joints[skinIndex.getComponent(vertex, i)];
    const half = weight < 0.5 ? 0 : 1;
    color.lerpColors(maskColors[half], maskColors[half + 1], 2 * weight - half).toArray(colors, 3 * vertex);
  }
  return new BufferAttribute(colors, 3);
}
