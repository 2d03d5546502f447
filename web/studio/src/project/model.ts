// A model's GLB as something for the stage to draw.
import { Light, LoadingManager, Mesh, Texture } from "three";
import type { Material, MeshStandardMaterial, Object3D } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { Bytes } from "./bytes";

interface Contents {
  meshes?: unknown[];
  textures?: { source?: number; extensions?: { KHR_texture_basisu?: object } }[];
}

const clay = "#a8a29a";

function contentsOf(glb: Bytes) {
  const length = new DataView(glb.buffer, glb.byteOffset).getUint32(12, true);
  return JSON.parse(new TextDecoder().decode(glb.subarray(20, 20 + length))) as Contents;
}

export const hasMeshes = (glb: Bytes): boolean => (contentsOf(glb).meshes ?? []).length > 0;

/** The export has one white pixel for a missing image, which would make the surface white, a mirror, or a lamp. */
function dropBlankTextures(material: Material) {
  for (const [slot, texture] of Object.entries(material)) {
    const image = texture instanceof Texture ? (texture.image as Partial<ImageBitmap> | null) : null;
    if (image?.width !== 1 || image.height !== 1) continue;
    Object.assign(material, { [slot]: null });
    const { color, emissive } = material as Partial<MeshStandardMaterial>;
    if (slot === "map") color?.set(clay);
    if (slot === "emissiveMap") emissive?.setScalar(0);
    if (slot === "metalnessMap") Object.assign(material, { metalness: 0 });
  }
}

/** `notes` hears of what cannot be shown. `lacksImages` says that the export has left some out. */
export async function parseModel(glb: Bytes, lacksImages: boolean, notes: Set<string>): Promise<Object3D> {
  const manager = new LoadingManager();
  manager.onError = () => notes.add("a texture is damaged, and is not shown");
  const { textures = [] } = contentsOf(glb);
  // The KTX2 transcoder needs `eval`, which the page's security policy forbids. A blank stands in for its work.
  const isOnlyKtx2 = (index: number) =>
    textures[index].source === undefined && !!textures[index].extensions?.KHR_texture_basisu;
  const loader = new GLTFLoader(manager).register(() => ({
    name: "KHR_texture_basisu",
    loadTexture: (index) =>
      isOnlyKtx2(index) ? Promise.resolve(new Texture({ width: 1, height: 1 })) : null,
  }));
  const hasKtx2 = textures.some((_, index) => isOnlyKtx2(index));
  if (hasKtx2) notes.add("its KTX2 textures are not shown");
  const { scene } = await loader.parseAsync(glb.buffer, "");
  scene.traverse((object) => {
    // A file's lights are meant for another exposure. They stay in the tree, since they may be bones.
    if (object instanceof Light) object.layers.disableAll();
    if (object instanceof Mesh && (lacksImages || hasKtx2))
      [(object as Mesh).material].flat().forEach(dropBlankTextures);
  });
  return scene;
}
