// Puts instanced skinning in place of three.js's own, in any of its built-in materials.
import type { Material, Texture } from "three";
import type { InstanceLooks } from "./instance_looks.js";
import { matricesPerRow } from "./palettes.js";

export interface PalettePart {
  texture: Texture;
  /** Of one character. */
  jointCount: number;
  /** Where this mesh's joints start among them. */
  firstJoint: number;
  skinned: boolean;
}

const declarations = `
uniform highp sampler2D lissomBones;
uniform ivec2 lissomJoints;

mat3x4 lissomJoint(float joint) {
  int index = gl_InstanceID * lissomJoints.x + lissomJoints.y + int(joint);
  ivec2 at = ivec2(3 * (index % ${matricesPerRow}), index / ${matricesPerRow});
  return mat3x4(texelFetch(lissomBones, at, 0), texelFetch(lissomBones, at + ivec2(1, 0), 0),
                texelFetch(lissomBones, at + ivec2(2, 0), 0));
}
`;

const skinnedMatrix = `
attribute vec4 skinIndex;
attribute vec4 skinWeight;

mat3x4 lissomMatrix() {
  return skinWeight.x * lissomJoint(skinIndex.x) + skinWeight.y * lissomJoint(skinIndex.y) +
         skinWeight.z * lissomJoint(skinIndex.z) + skinWeight.w * lissomJoint(skinIndex.w);
}
`;

const rigidMatrix = "mat3x4 lissomMatrix() { return lissomJoint(0.0); }";

const normal = `
objectNormal = vec4(objectNormal, 0.0) * lissomSkin;
#ifdef USE_TANGENT
  objectTangent = vec4(objectTangent, 0.0) * lissomSkin;
#endif
`;

export function withPalette<Some extends Material>(
  material: Some,
  part: PalettePart,
  looks?: InstanceLooks,
): Some {
  material.onBeforeCompile = (shader) => {
    shader.uniforms.lissomBones = { value: part.texture };
    shader.uniforms.lissomJoints = { value: [part.jointCount, part.firstJoint] };
    shader.vertexShader = shader.vertexShader
      .replace("#include <skinning_pars_vertex>", declarations + (part.skinned ? skinnedMatrix : rigidMatrix))
      .replace("void main() {", "void main() {\nmat3x4 lissomSkin = lissomMatrix();")
      .replace("#include <skinnormal_vertex>", normal)
      .replace("#include <skinning_vertex>", "transformed = vec4(transformed, 1.0) * lissomSkin;");
    looks?.patch(shader);
  };
  material.customProgramCacheKey = () =>
    `lissom ${part.skinned ? "skinned" : "rigid"} ${looks?.vertexCode ?? ""}`;
  return material;
}
