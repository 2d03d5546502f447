// Metres, seconds, radians, right-handed, Y up. three.js's Vector3 and Quaternion fit these types.

export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

export interface Quat extends Vec3 {
  w: number;
}

/** Scales, then rotates, then translates. */
export interface Transform {
  translation: Vec3;
  rotation: Quat;
  scale: Vec3;
}

/** Places a character's model space in the world. The position keeps double precision. */
export interface WorldTransform {
  position: Vec3;
  rotation: Quat;
  scale: Vec3;
}

/** An axis-aligned box; empty while `min` is above `max`. */
export interface Bounds {
  min: Vec3;
  max: Vec3;
}

/** A movement in the character's own frame before it: a step, then a turn about its Y. */
export interface RootMotion {
  translation: Vec3;
  yaw: number;
}

/** Affine matrices, one after another, each as three rows of four with the translation in the last column. */
export type Matrices = Float32Array;

export const floatsPerMatrix = 12;
