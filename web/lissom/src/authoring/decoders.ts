// The decompressors that the native build links to, from their npm packages.
import type * as Draco from "draco3d";
import { unzlibSync } from "fflate";
import { MeshoptDecoder } from "meshoptimizer/decoder";
import type { Listener } from "../engine/engine.js";
import type { Heap } from "../engine/heap.js";

export const decodersReady = (): Promise<void> => MeshoptDecoder.ready;

/** These libraries throw on damaged data. */
function succeeds(work: () => boolean) {
  try {
    return work();
  } catch {
    return false;
  }
}

/** zlib's checksum, which fflate passes over. */
function adler32(bytes: Uint8Array) {
  let [low, high] = [1, 0];
  for (const byte of bytes) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return high * 65536 + low;
}

const meshoptModes = {
  attributes: MeshoptDecoder.decodeVertexBuffer,
  triangles: MeshoptDecoder.decodeIndexBuffer,
  indices: MeshoptDecoder.decodeIndexSequence,
};

export function streamDecoders(heap: Heap): Listener {
  const bytes = (address: number, size: number) => heap.bytes.subarray(address, address + size);
  return {
    inflate: (packed, packedSize, out, size) =>
      succeeds(() => {
        // A byte to spare shows up a stream that is too long.
        const result = unzlibSync(bytes(packed, packedSize), { out: new Uint8Array(size + 1) });
        if (result.length !== size) return false;
        heap.bytes.set(result, out);
        return adler32(result) === heap.view.getUint32(packed + packedSize - 4);
      }),
    meshopt: (packed, packedSize, count, stride, mode, out) =>
      succeeds(() => {
        meshoptModes[mode](bytes(out, count * stride), count, stride, bytes(packed, packedSize));
        return true;
      }),
  };
}

/** By glTF's component type. */
const dracoTypes = new Map([
  [5120, ["DT_INT8", 1]],
  [5121, ["DT_UINT8", 1]],
  [5122, ["DT_INT16", 2]],
  [5123, ["DT_UINT16", 2]],
  [5125, ["DT_UINT32", 4]],
  [5126, ["DT_FLOAT32", 4]],
] as const);

/** What the decoder has that its published types leave out. */
interface DracoDecoder extends Draco.Decoder {
  GetEncodedGeometryType(data: Int8Array | Draco.DecoderBuffer): Draco.GeometryType;
  DecodeArrayToMesh(data: Int8Array, size: number, out: Draco.Mesh): Draco.Status;
  DecodeArrayToPointCloud(data: Int8Array, size: number, out: Draco.Mesh): Draco.Status;
}

export function dracoDecoder(heap: Heap, draco: Draco.DecoderModule): Listener {
  let open: { decoder: DracoDecoder; geometry: Draco.Mesh } | undefined;
  const withMemory = (size: number, work: (address: number) => boolean) => {
    const address = draco._malloc(size);
    const done = address !== 0 && succeeds(() => work(address));
    draco._free(address);
    return done;
  };
  return {
    dracoOpen: (packed, size, points, indices) =>
      succeeds(() => {
        const data = new Int8Array(heap.bytes.buffer, packed, size);
        const decoder = new draco.Decoder() as DracoDecoder;
        const isMesh = decoder.GetEncodedGeometryType(data) === draco.TRIANGULAR_MESH;
        const geometry = isMesh ? new draco.Mesh() : (new draco.PointCloud() as Draco.Mesh);
        open = { decoder, geometry };
        if (!decoder[isMesh ? "DecodeArrayToMesh" : "DecodeArrayToPointCloud"](data, size, geometry).ok())
          return false;
        heap.view.setUint32(points, geometry.num_points(), true);
        heap.view.setUint32(indices, isMesh ? 3 * geometry.num_faces() : 0, true);
        return true;
      }),
    dracoIndices(out) {
      if (!open) return false;
      const { decoder, geometry } = open;
      const size = 12 * geometry.num_faces();
      return withMemory(size, (from) => {
        decoder.GetTrianglesUInt32Array(geometry, size, from);
        heap.bytes.set(draco.HEAPU8.subarray(from, from + size), out);
        return true;
      });
    },
    dracoAttribute(id, componentType, width, out) {
      const known = dracoTypes.get(componentType as 5126);
      if (!open || !known) return false;
      const [{ decoder, geometry }, [type, componentSize]] = [open, known];
      const attribute = decoder.GetAttributeByUniqueId(geometry, id);
      if ((attribute as { ptr?: number }).ptr === 0) return false;
      const [stored, wanted] = [attribute.num_components() * componentSize, width * componentSize];
      const points = geometry.num_points();
      return withMemory(points * stored, (from) => {
        const read = decoder.GetAttributeDataArrayForAllPoints.bind(decoder) as (
          ...all: unknown[]
        ) => boolean;
        if (!read(geometry, attribute, draco[type], points * stored, from)) return false;
        // Components that the data lacks stay zero.
        for (let point = 0; point < points; ++point, from += stored, out += wanted)
          heap.bytes.set(draco.HEAPU8.subarray(from, from + Math.min(stored, wanted)), out);
        return true;
      });
    },
    dracoClose() {
      for (const part of open ? [open.geometry, open.decoder] : []) draco.destroy(part);
      open = undefined;
    },
  };
}
