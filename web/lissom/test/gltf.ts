import assert from "node:assert/strict";
import { MeshoptDecoder } from "meshoptimizer/decoder";
import { Texture } from "three";
import { GLTFLoader, type GLTF } from "three/addons/loaders/GLTFLoader.js";

// three.js makes one as it reads a data URI, and Node has none.
Object.assign(globalThis, { ProgressEvent: Event });

/** It leaves out images, which Node cannot decode. */
export const newLoader = () =>
  new GLTFLoader()
    .setMeshoptDecoder(MeshoptDecoder)
    .register(() => ({ name: "no_images", loadTexture: () => Promise.resolve(new Texture()) }));

export const readGlb = (bytes: Uint8Array) => newLoader().parseAsync(Uint8Array.from(bytes).buffer, "");

export function clipOf({ animations }: GLTF, name: string) {
  const clip = animations.find((other) => other.name === name);
  assert(clip, `the model has no clip "${name}"`);
  return clip;
}
