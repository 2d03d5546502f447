import draco3d from "draco3d";

export const dracoCorners = [0, 0, 0, 1, 5, 0, 2, 0, 7];

/** The text of a glTF file whose one triangle is compressed with Draco. */
export async function dracoTriangle(damaged = false) {
  const draco = await draco3d.createEncoderModule({});
  const [builder, mesh, out] = [new draco.MeshBuilder(), new draco.Mesh(), new draco.DracoInt8Array()];
  builder.AddFacesToMesh(mesh, 1, new Uint32Array([0, 1, 2]));
  builder.AddFloatAttribute(mesh, draco.POSITION, 3, 3, new Float32Array(dracoCorners));
  const encoder = new draco.ExpertEncoder(mesh);
  const size = encoder.EncodeToDracoBuffer(false, out) - (damaged ? 20 : 0);
  const bytes = Buffer.from(Array.from({ length: size }, (_, i) => out.GetValue(i)));
  const attributes = { POSITION: 0 };
  const extensions = { KHR_draco_mesh_compression: { bufferView: 0, attributes } };
  return JSON.stringify({
    asset: { version: "2.0" },
    extensionsUsed: Object.keys(extensions),
    extensionsRequired: Object.keys(extensions),
    scenes: [{ nodes: [0] }],
    nodes: [{ name: "triangle", mesh: 0 }],
    meshes: [{ primitives: [{ attributes, indices: 1, extensions }] }],
    accessors: [
      { componentType: 5126, count: 3, type: "VEC3", min: [0, 0, 0], max: [2, 5, 7] },
      { componentType: 5123, count: 3, type: "SCALAR" },
    ],
    bufferViews: [{ buffer: 0, byteLength: size }],
    buffers: [{ byteLength: size, uri: `data:application/octet-stream;base64,${bytes.toString("base64")}` }],
  });
}
