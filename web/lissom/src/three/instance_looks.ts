// Gives each instance of a mesh its own colours and texture transforms, as its expressions set them.
import { DataTexture, FloatType, RGBAFormat } from "three";
import type { Material, MeshStandardMaterial, WebGLProgramParametersWithUniforms } from "three";
import type { DrivenCopy } from "./materials.js";

const texelsPerRow = 1024;
const main = "void main() {";
const varyings = "flat varying vec4 vLissomColor;\nflat varying vec3 vLissomEmissive;\n";

/** An instance's texels are its colour, its emission, and two rows of each shifted texture's matrix. */
export class InstanceLooks {
  /** Its variables hide three.js's uniforms of the same names, as do those of the fragment shader. */
  readonly vertexCode: string;
  readonly #material: Material &
    Partial<Pick<MeshStandardMaterial, "color" | "emissive" | "emissiveIntensity">>;
  readonly #driven: DrivenCopy;
  readonly #texels: number;
  readonly #numbers: Float32Array;
  readonly #texture: DataTexture;

  constructor(material: Material, driven: DrivenCopy, capacity: number) {
    this.#material = material;
    this.#driven = driven;
    this.#texels = 2 + 2 * driven.shifted.length;
    const rows = Math.ceil((this.#texels * capacity) / texelsPerRow);
    this.#numbers = new Float32Array(4 * texelsPerRow * rows);
    this.#texture = new DataTexture(this.#numbers, texelsPerRow, rows, RGBAFormat, FloatType);
    const transforms = driven.shifted.map(
      ([key], i) => `mat3 ${key}Transform = transpose(mat3(
        lissomLook(${2 + 2 * i}).xyz, lissomLook(${3 + 2 * i}).xyz, vec3(0.0, 0.0, 1.0)));`,
    );
    this.vertexCode = `${varyings}
      uniform highp sampler2D lissomLooks;

      vec4 lissomLook(int texel) {
        int index = gl_InstanceID * ${this.#texels} + texel;
        return texelFetch(lissomLooks, ivec2(index % ${texelsPerRow}, index / ${texelsPerRow}), 0);
      }

      ${main}
        vLissomColor = lissomLook(0);
        vLissomEmissive = lissomLook(1).rgb;
        ${transforms.join("\n")}`;
  }

  patch(shader: WebGLProgramParametersWithUniforms): void {
    shader.uniforms.lissomLooks = { value: this.#texture };
    shader.vertexShader = shader.vertexShader.replace(main, this.vertexCode);
    shader.fragmentShader = shader.fragmentShader.replace(
      main,
      `${varyings}${main}
        vec3 diffuse = vLissomColor.rgb, emissive = vLissomEmissive;
        float opacity = vLissomColor.a;`,
    );
  }

  /** `values` are that instance's curves. */
  write(instance: number, values: ArrayLike<number>): void {
    this.#driven.show(values);
    const { color, opacity, emissive, emissiveIntensity = 1 } = this.#material;
    const numbers = this.#numbers;
    let at = 4 * this.#texels * instance;
    color?.toArray(numbers, at);
    numbers[at + 3] = opacity;
    emissive?.toArray(numbers, at + 4);
    for (let i = 4; i < 7; ++i) numbers[at + i] *= emissiveIntensity;
    for (const [, texture] of this.#driven.shifted) {
      at += 8;
      if (texture.matrixAutoUpdate) texture.updateMatrix();
      for (let column = 0; column < 3; ++column) {
        numbers[at + column] = texture.matrix.elements[3 * column];
        numbers[at + 4 + column] = texture.matrix.elements[3 * column + 1];
      }
    }
    this.#texture.needsUpdate = true;
  }

  dispose(): void {
    this.#texture.dispose();
    for (const [, texture] of this.#driven.shifted) texture.dispose();
  }
}
