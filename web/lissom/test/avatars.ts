// Writes seeded VRM avatars and animations, with every kind of expression, gaze and constraint.
import { Euler, MathUtils, Quaternion, Vector3 } from "three";

export class Dice {
  #state: number;

  constructor(seed: number) {
    this.#state = seed;
  }

  between(low: number, high: number): number {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return low + ((high - low) * this.#state) / 2 ** 32;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.between(0, items.length))];
  }

  vector(reach: number): Vector3 {
    return new Vector3(...[0, 1, 2].map(() => this.between(-reach, reach)));
  }

  turn(radians: number): Quaternion {
    return new Quaternion().setFromAxisAngle(this.vector(1).normalize(), this.between(0, radians));
  }
}

interface GltfNode {
  name: string;
  children?: number[];
  translation?: number[];
  rotation?: number[];
  mesh?: number;
  extensions?: object;
}

class GltfWriter {
  readonly nodes: GltfNode[] = [];
  readonly #accessors: object[] = [];
  readonly #buffers: Buffer[] = [];
  readonly #samplers: object[] = [];
  readonly #channels: object[] = [];

  index(name: string): number {
    return this.nodes.findIndex((node) => node.name === name);
  }

  add(node: GltfNode, parent?: string): number {
    if (parent) (this.nodes[this.index(parent)].children ??= []).push(this.nodes.length);
    return this.nodes.push(node) - 1;
  }

  accessor(rows: number[][]): number {
    const bound = (of: (...numbers: number[]) => number) =>
      rows[0].map((_, i) => of(...rows.map((row) => row[i])));
    this.#accessors.push({
      bufferView: this.#buffers.length,
      componentType: 5126,
      count: rows.length,
      type: rows[0].length === 1 ? "SCALAR" : `VEC${rows[0].length}`,
      min: bound(Math.min),
      max: bound(Math.max),
    });
    return this.#buffers.push(Buffer.from(Float32Array.from(rows.flat()).buffer)) - 1;
  }

  /** The keys are half a second apart, in the clip "Move". */
  animate(node: number, path: string, keys: number[][]): void {
    this.#channels.push({ sampler: this.#samplers.length, target: { node, path } });
    this.#samplers.push({ input: this.accessor(keys.map((_, i) => [i / 2])), output: this.accessor(keys) });
  }

  text(members: object, extensions: object, alsoUsed: string[] = []): string {
    const children = this.nodes.flatMap((node) => node.children ?? []);
    return JSON.stringify({
      asset: { version: "2.0" },
      extensionsUsed: [...Object.keys(extensions), ...alsoUsed],
      extensions,
      scene: 0,
      scenes: [{ nodes: [...this.nodes.keys()].filter((node) => !children.includes(node)) }],
      nodes: this.nodes,
      animations: [{ name: "Move", samplers: this.#samplers, channels: this.#channels }],
      accessors: this.#accessors,
      bufferViews: this.#buffers.map(({ length }, buffer) => ({ buffer, byteLength: length })),
      buffers: this.#buffers.map((bytes) => ({
        byteLength: bytes.length,
        uri: `data:application/octet-stream;base64,${bytes.toString("base64")}`,
      })),
      ...members,
    });
  }
}

type Part = [name: string, parent: string | undefined, x: number, y: number, z: number];

const sided = (parts: (side: string, sign: number) => Part[]) => [...parts("left", 1), ...parts("right", -1)];

/** A T-pose that faces +Z, in model space. */
const humanoid: Part[] = [
  ["hips", undefined, 0, 1, 0],
  ["spine", "hips", 0, 1.2, 0],
  ["head", "spine", 0, 1.6, 0],
  ...sided((side, sign) => [
    [`${side}Eye`, "head", 0.03 * sign, 1.68, 0.07],
    [`${side}UpperArm`, "spine", 0.2 * sign, 1.45, 0],
    [`${side}LowerArm`, `${side}UpperArm`, 0.45 * sign, 1.45, 0],
    [`${side}Hand`, `${side}LowerArm`, 0.7 * sign, 1.45, 0],
    [`${side}UpperLeg`, "hips", 0.1 * sign, 0.95, 0],
    [`${side}LowerLeg`, `${side}UpperLeg`, 0.1 * sign, 0.5, 0.01],
    [`${side}Foot`, `${side}LowerLeg`, 0.1 * sign, 0.08, 0],
  ]),
];

/** Each with its kind and source. The first of a side follows bones that come later in the file. */
const helpers = ["left", "right"].flatMap((side): [Part, string, string][] => [
  [[`${side}Echo`, "spine", 0, 1.3, 0.1], "rotation", `${side}Twist`],
  [[`${side}Strap`, "hips", 0.2, 1, 0.2], "aim", `${side}Cuff`],
  [[`${side}Twist`, `${side}LowerArm`, 0.6, 1.45, 0], "roll", `${side}Hand`],
  [[`${side}Sleeve`, "spine", 0.15, 1.5, 0], "aim", `${side}LowerArm`],
  [[`${side}Cuff`, `${side}Sleeve`, 0.4, 1.5, 0], "roll", `${side}UpperArm`],
]);

function addBones(file: GltfWriter, parts: Part[], facing: number, axes: () => Quaternion) {
  const placed = new Map<string | undefined, [Vector3, Quaternion]>();
  for (const [name, parent, x, y, z] of parts) {
    const [origin, above] = placed.get(parent) ?? [new Vector3(), new Quaternion()];
    const [position, rotation] = [new Vector3(x * facing, y, z * facing), axes()];
    const back = above.clone().invert();
    placed.set(name, [position, rotation]);
    const translation = position.clone().sub(origin).applyQuaternion(back).toArray();
    file.add({ name, translation, rotation: back.multiply(rotation).toArray() }, parent);
  }
}

const humanBonesOf = (file: GltfWriter, parts: Part[]) =>
  Object.fromEntries(parts.map(([name]) => [name, { node: file.index(name) }]));

/** VRM 1.0's names, to those of 0.x. */
const presets = {
  ...{ happy: "joy", angry: "angry", sad: "sorrow", relaxed: "fun", neutral: "neutral" },
  ...{
    aa: "a",
    ih: "i",
    ou: "u",
    ee: "e",
    oh: "o",
    blink: "blink",
    blinkLeft: "blink_l",
    blinkRight: "blink_r",
  },
  ...{ lookUp: "lookup", lookDown: "lookdown", lookLeft: "lookleft", lookRight: "lookright" },
};
const morphCount = 6;

function expressionOf(name: string, face: number, dice: Dice) {
  const mode = () => dice.pick(["none", "none", "blend", "blend", "block"]);
  const overrides = ["happy", "sad", "smirk"].includes(name);
  return {
    isBinary: !name.startsWith("look") && dice.between(0, 1) < 0.3,
    morphTargetBinds: [face, face + 1].map((node) => ({
      node,
      index: Math.floor(dice.between(0, morphCount)),
      weight: dice.between(0, 1),
    })),
    materialColorBinds: ["color", "emissionColor"].map((type) => ({
      material: 0,
      type,
      targetValue: [0, 1, 2, 3].map((i) => (i === 3 && type !== "color" ? 1 : dice.between(0, 1))),
    })),
    textureTransformBinds: [
      { material: 0, scale: [dice.between(1, 2), 1], offset: [0.25, dice.between(0, 1)] },
    ],
    ...(overrides && { overrideBlink: mode(), overrideLookAt: mode(), overrideMouth: mode() }),
  };
}

export interface AvatarOptions {
  version: 0 | 1;
  gaze: "bone" | "expression";
  seed: number;
}

/** Its clip "Move" turns every part of the humanoid but the eyes. */
export function avatarText({ version, gaze, seed }: AvatarOptions): string {
  const dice = new Dice(seed);
  const file = new GltfWriter();
  // VRM 0.x faces -Z, and its bones have the model's axes.
  if (version === 0) addBones(file, humanoid, -1, () => new Quaternion());
  else addBones(file, [...humanoid, ...helpers.map(([part]) => part)], 1, () => dice.turn(Math.PI));
  for (const [name] of humanoid.filter(([part]) => !part.endsWith("Eye"))) {
    const rest = new Quaternion().fromArray(file.nodes[file.index(name)].rotation ?? []);
    const keys = [0, 1, 2].map(() => rest.clone().multiply(dice.turn(/Arm|Hand/.test(name) ? 1.5 : 0.5)));
    file.animate(
      file.index(name),
      "rotation",
      keys.map((key) => key.toArray()),
    );
  }
  for (const [[name], kind, source] of version === 1 ? helpers : []) {
    const axis = dice.pick(["X", "Y", "Z"]);
    const axes = { roll: { rollAxis: axis }, aim: { aimAxis: dice.pick(["Positive", "Negative"]) + axis } }[
      kind
    ];
    const constraint = { [kind]: { source: file.index(source), weight: dice.between(0.3, 1), ...axes } };
    file.nodes[file.index(name)].extensions = { VRMC_node_constraint: { specVersion: "1.0", constraint } };
  }

  const face = file.add({ name: "Face", mesh: 0 });
  file.add({ name: "Teeth", mesh: 1 });
  const POSITION = file.accessor([
    [0, 0, 0],
    [1, 0, 0],
    [0, 1, 0],
  ]);
  const targets = Array.from({ length: morphCount }, () => ({ POSITION }));
  const members = {
    meshes: [0, 1].map((material) => ({ primitives: [{ attributes: { POSITION }, targets, material }] })),
    materials: ["Skin", "Enamel"].map((name) => ({
      name,
      pbrMetallicRoughness: { baseColorFactor: [0.9, 0.6, 0.5, 1], baseColorTexture: { index: 0 } },
    })),
    textures: [{}],
  };

  const expressions = [...Object.keys(presets), "smirk"].map((name) => ({
    name,
    ...expressionOf(name, face, dice),
  }));
  const ranges = ["HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"].map((side) => ({
    side,
    input: dice.between(30, 90),
    output: gaze === "bone" ? dice.between(5, 25) : dice.between(0.5, 1.5),
  }));
  const offset = dice.vector(0.1);
  const humanBones = humanBonesOf(file, humanoid);
  if (version === 1) {
    const byName = (custom: boolean) =>
      Object.fromEntries(
        expressions.filter(({ name }) => name in presets !== custom).map((one) => [one.name, one]),
      );
    const maps = ranges.map(
      ({ side, input, output }) =>
        [`rangeMap${side}`, { inputMaxValue: input, outputScale: output }] as const,
    );
    const VRMC_vrm = {
      specVersion: "1.0",
      meta: { name: "Test", authors: ["lissom"], licenseUrl: "https://vrm.dev/licenses/1.0/" },
      humanoid: { humanBones },
      expressions: { preset: byName(false), custom: byName(true) },
      lookAt: { type: gaze, offsetFromHeadBone: offset.toArray(), ...Object.fromEntries(maps) },
    };
    return file.text(members, { VRMC_vrm }, ["VRMC_node_constraint"]);
  }
  const blendShapeGroups = expressions.map(({ name, isBinary, morphTargetBinds, materialColorBinds }) => ({
    name: name in presets ? name.toUpperCase() : name,
    presetName: name in presets ? presets[name as keyof typeof presets] : "unknown",
    isBinary,
    binds: morphTargetBinds.map(({ node, index, weight }) => ({
      mesh: node - face,
      index,
      weight: 100 * weight,
    })),
    materialValues: [
      { materialName: "Skin", propertyName: "_Color", targetValue: materialColorBinds[0].targetValue },
      { materialName: "Skin", propertyName: "_MainTex_ST", targetValue: [1, 0.5, dice.between(0, 1), 0.125] },
    ],
  }));
  const curve = [0, 0, 0, 1, 1, 1, 1, 0];
  const maps = ranges.map(
    ({ side, input, output }) => [`lookAt${side}`, { curve, xRange: input, yRange: output }] as const,
  );
  const VRM = {
    specVersion: "0.0",
    meta: {},
    humanoid: { humanBones: Object.entries(humanBones).map(([bone, { node }]) => ({ bone, node })) },
    blendShapeMaster: { blendShapeGroups },
    firstPerson: {
      firstPersonBoneOffset: offset,
      lookAtTypeName: gaze === "bone" ? "Bone" : "BlendShape",
      ...Object.fromEntries(maps),
    },
  };
  return file.text(members, { VRM });
}

/** A .vrma of a second, which turns the head, plays some expressions and looks about. */
export function animationText(seed: number): string {
  const dice = new Dice(seed);
  const file = new GltfWriter();
  const parts = humanoid.filter(([name]) => !name.endsWith("Eye"));
  const keys = (key: () => number[]) => [key(), key(), key()];
  addBones(file, parts, 1, () => new Quaternion());
  file.animate(
    file.index("head"),
    "rotation",
    keys(() => dice.turn(0.5).toArray()),
  );
  const preset = Object.fromEntries(
    ["relaxed", "aa", "blink", "angry"].map((name) => {
      const node = file.add({ name: `${name}_node` });
      file.animate(
        node,
        "translation",
        keys(() => [dice.between(0, 1), 0, 0]),
      );
      return [name, { node }];
    }),
  );
  const node = file.add({ name: "look" });
  const angle = (degrees: number) => MathUtils.degToRad(dice.between(-degrees, degrees));
  const look = () =>
    new Quaternion().setFromEuler(new Euler(angle(40), angle(70), angle(20), "YXZ")).toArray();
  file.animate(node, "rotation", keys(look));
  const humanBones = humanBonesOf(file, parts);
  const VRMC_vrm_animation = {
    specVersion: "1.0",
    humanoid: { humanBones },
    expressions: { preset },
    lookAt: { node },
  };
  return file.text({}, { VRMC_vrm_animation });
}
