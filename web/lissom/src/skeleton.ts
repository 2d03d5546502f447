import { u16 } from "./engine/codec.js";
import type { Engine } from "./engine/engine.js";
import { Handle } from "./engine/handle.js";
import { floatsPerMatrix, type Bounds, type Matrices, type Transform, type Vec3 } from "./math.js";

export interface Bone {
  name: string;
  /** -1 for a root. It may come after its children. */
  parent: number;
  /** The levels of detail below this one animate it. */
  lodCount: number;
  rest: Transform;
  /** Around the vertices that the bone moves, in its own space. */
  bounds: Bounds;
}

export interface Skin {
  name: string;
  /** The bone of each joint. */
  joints: number[];
  inverseBinds: Matrices;
}

/** Bones, rest pose, skins and LODs. Immutable. */
export class Skeleton extends Handle {
  readonly bones: readonly Bone[];
  readonly skins: readonly Skin[];
  /** The way that the rest pose faces: a unit vector on the ground, in model space. */
  readonly forward: Readonly<Vec3>;
  /** 1 if no bones are ever dropped. */
  readonly lodCount: number;
  /** Equal for skeletons that can share clips and graphs. */
  readonly fingerprint: string;

  /** @internal */
  constructor(engine: Engine, id: number) {
    const { c, heap } = engine;
    super(engine, id, c.skeletonDestroy);
    const info = c.skeletonDescribe(id);
    this.forward = info.forward;
    this.lodCount = info.lodCount;
    this.fingerprint = info.fingerprint;
    this.bones = Array.from({ length: info.boneCount }, (_, index) => {
      const bone = c.skeletonBone(id, index);
      return { ...bone, parent: bone.parent | 0 };
    });
    this.skins = Array.from({ length: info.skinCount }, (_, index) => {
      const { name, joints, inverseBinds, jointCount } = c.skeletonSkin(id, index);
      return {
        name,
        joints: heap.array(u16, joints, jointCount),
        inverseBinds: heap.floats(inverseBinds, jointCount * floatsPerMatrix).slice(),
      };
    });
  }

  /** The bone's index. The error names the nearest bone. */
  find(name: string): number {
    return this.engine.c.skeletonFind(this.id, name);
  }
}
