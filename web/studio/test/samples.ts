// Small files for the tests, most of them made from the demo's model.
import { readFileSync } from "node:fs";
import { demoModel } from "../../lissom/test/support.js";

type Item = Record<string, unknown>;
interface Gltf extends Item {
  nodes: Item[];
  animations: { name: string }[];
  buffers: Item[];
}

const glb = readFileSync(demoModel);
const jsonEnd = 20 + glb.readUint32LE(12);
export const heroBuffer = glb.subarray(jsonEnd + 8);

/** The demo's model as a glTF file with some of its clips. Its buffer is inside it, or in the file `buffer`. */
export function hero(clips: string[], more: Item = {}, buffer?: string): string {
  const gltf = JSON.parse(glb.toString("utf8", 20, jsonEnd)) as Gltf;
  gltf.buffers[0].uri = buffer ?? `data:application/octet-stream;base64,${heroBuffer.toString("base64")}`;
  const animations = gltf.animations.filter(({ name }) => clips.includes(name));
  return JSON.stringify({ ...gltf, animations: clips.length > 0 ? animations : undefined, ...more });
}

export const heroNodes = (JSON.parse(hero([])) as Gltf).nodes;

/** One of its clips, without the mesh. */
export function heroClip(clip: string, buffer?: string): string {
  const nodes = heroNodes.map((node) => ({ ...node, mesh: undefined, skin: undefined }));
  return hero([clip], { nodes, meshes: undefined, materials: undefined }, buffer);
}

/** A humanoid of another build, in centimetres, that walks `metres` along Z in eight seconds and swings its legs. */
export function walkerBvh(metres: number): string {
  const chain = ([[name, offset], ...rest]: [string, number[]][], ...branches: string[]): string => {
    const end = branches.length > 0 ? branches.join("\n") : "End Site { OFFSET 0 0 5 }";
    const below = rest.length > 0 ? chain(rest, ...branches) : end;
    return `JOINT ${name}\n{\nOFFSET ${offset.join(" ")}\nCHANNELS ${name.endsWith("UpLeg") ? "1 Xrotation" : "0"}\n${below}\n}`;
  };
  const sides = [
    ["Left", 1],
    ["Right", -1],
  ] as const;
  const legs = sides.map(([side, x]) =>
    chain([
      [`${side}UpLeg`, [10 * x, -5, 0]],
      [`${side}Leg`, [0, -42, 1]],
      [`${side}Foot`, [0, -42, -1]],
      [`${side}ToeBase`, [0, -6, 14]],
    ]),
  );
  const arms = sides.map(([side, x]) =>
    chain([
      [`${side}Arm`, [18 * x, 20, 0]],
      [`${side}ForeArm`, [28 * x, 0, 0]],
      [`${side}Hand`, [26 * x, 0, 0]],
    ]),
  );
  const head = chain([
    ["Neck", [0, 25, 0]],
    ["Head", [0, 15, 0]],
  ]);
  const trunk = chain(
    [
      ["Spine", [0, 12, 0]],
      ["Spine1", [0, 20, 0]],
    ],
    head,
    ...arms,
  );
  const rows = Array.from({ length: 81 }, (_, frame) => {
    const swing = 20 * Math.sin(0.2 * Math.PI * frame);
    return [0, 95, (100 * metres * frame) / 80, swing, -swing].map((value) => value.toFixed(3)).join(" ");
  });
  const root = `ROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n${[...legs, trunk].join("\n")}\n}`;
  return `HIERARCHY\n${root}\nMOTION\nFrames: 81\nFrame Time: 0.1\n${rows.join("\n")}\n`;
}

/** A triangle of about a metre, whose one clip morphs it to a third of its size after the first frame. */
export function morphingTriangle(): string {
  const numbers = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, -0.67, 0, 0, 0, -0.67, 0, 0, 0.01, 60, 0, 1, 1];
  const bytes = Buffer.from(new Float32Array(numbers).buffer);
  const accessor = (first: number, type: string, min: number[], max: number[]) => ({
    ...{ bufferView: 0, byteOffset: 4 * first, componentType: 5126, count: 3, type, min, max },
  });
  return JSON.stringify({
    asset: { version: "2.0" },
    buffers: [
      { byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString("base64")}` },
    ],
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    accessors: [
      accessor(0, "VEC3", [0, 0, 0], [1, 1, 0]),
      accessor(9, "VEC3", [-0.67, -0.67, 0], [0, 0, 0]),
      accessor(18, "SCALAR", [0], [60]),
      accessor(21, "SCALAR", [0], [1]),
    ],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [1, 0.3, 0.1, 1], metallicFactor: 0 } }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, targets: [{ POSITION: 1 }], material: 0 }] }],
    nodes: [{ name: "sheet", mesh: 0 }],
    scenes: [{ nodes: [0] }],
    animations: [
      {
        name: "Shrink",
        samplers: [{ input: 2, output: 3 }],
        channels: [{ sampler: 0, target: { node: 0, path: "weights" } }],
      },
    ],
  });
}
