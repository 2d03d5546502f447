// Sampling and blending with no graph.
import { f32, u32 } from "./engine/codec.js";
import type { Engine } from "./engine/engine.js";
import { Handle, idIn } from "./engine/handle.js";
import { transform } from "./generated/c.js";
import { floatsPerMatrix, type Matrices, type RootMotion, type Transform } from "./math.js";
import type { Skeleton } from "./skeleton.js";

/** Each bone's transform on its parent. */
export class Pose extends Handle {
  /** The number of bones. */
  readonly size: number;

  /** Starts as the rest pose. */
  static create(skeleton: Skeleton): Pose {
    return new Pose(skeleton);
  }

  private constructor({ engine, id, bones }: Skeleton) {
    super(engine, engine.c.poseCreate(id), engine.c.poseDestroy);
    this.size = bones.length;
  }

  get(): Transform[] {
    return this.engine.scope((heap) => {
      const out = heap.temporary(this.size * transform.size);
      this.engine.c.poseGet(this.id, out, this.size);
      return heap.array(transform, out, this.size);
    });
  }

  /** Takes a finite transform for each bone. */
  set(bones: readonly Transform[]): void {
    this.engine.scope((heap) => {
      this.engine.c.poseSet(this.id, heap.putArray(transform, bones), bones.length);
    });
  }
}

/** A compressed clip. Immutable. */
export class Clip extends Handle {
  readonly name: string;
  readonly duration: number;
  /** Where a loop goes back to: 0, or the time of a late first key. */
  readonly loopStart: number;
  /** The worst error that compression measured, in metres. */
  readonly error: number;
  readonly curves: readonly string[];
  readonly hasRootMotion: boolean;
  readonly sizeInMemory: number;

  /** @internal */
  constructor(engine: Engine, id: number) {
    super(engine, id, engine.c.clipDestroy);
    const info = engine.c.clipDescribe(id);
    this.name = info.name;
    this.duration = info.duration;
    this.loopStart = info.loopStart;
    this.error = info.error;
    this.curves = Array.from({ length: info.curveCount }, (_, curve) => engine.c.clipCurveName(id, curve));
    this.hasRootMotion = info.hasRootMotion;
    this.sizeInMemory = info.sizeInMemory;
  }

  /** The time is clamped to the clip. */
  sample(time: number, out: Pose): void {
    this.engine.c.clipSample(this.id, time, idIn(this.engine, out));
  }

  /** `curve` is an index into `curves`. */
  sampleCurve(curve: number, time: number): number {
    return this.engine.c.clipSampleCurve(this.id, curve, time);
  }

  /** How far the clip has carried the character since its time 0. */
  sampleRoot(time: number): RootMotion {
    return this.engine.c.clipSampleRoot(this.id, time);
  }
}

/** The weighted mean of up to 16 poses, of which `out` may be one. */
export function blend(inputs: readonly { pose: Pose; weight: number }[], out: Pose): void {
  const { engine } = out;
  const poses = inputs.map(({ pose }) => idIn(engine, pose));
  const weights = inputs.map(({ weight }) => weight);
  engine.scope((heap) => {
    engine.c.blend(heap.putArray(u32, poses), heap.putArray(f32, weights), inputs.length, out.id);
  });
}

/** Blends `layer` over `base` in place, by `weight` times `mask`, which has a number for each bone. */
export function blendLayer(base: Pose, layer: Pose, weight: number, mask?: ArrayLike<number>): void {
  const { engine } = base;
  engine.scope((heap) => {
    const weights = mask ? heap.putArray(f32, mask) : 0;
    engine.c.blendLayer(base.id, idIn(engine, layer), weight, weights, mask?.length ?? 0);
  });
}

/** A matrix for each bone, in a new array. */
export function toModelSpace(pose: Pose): Matrices {
  return pose.engine.scope((heap) => {
    const out = heap.temporary(4 * floatsPerMatrix * pose.size);
    pose.engine.c.toModelSpace(pose.id, out, pose.size);
    return heap.floats(out, floatsPerMatrix * pose.size).slice();
  });
}
