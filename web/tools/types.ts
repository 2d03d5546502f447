// How each C type is laid out in 32-bit WebAssembly, and how TypeScript sees it.
import type { Field, Header } from "./header.js";

export interface Mapping {
  /** The TypeScript type. */
  type: string;
  /** The expression for its Codec. */
  codec: string;
  size: number;
  alignment: number;
}

export const camelCase = (name: string) =>
  name.replace(/^(lissom|host)_/, "").replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

const pascalCase = (name: string) => camelCase(name).replace(/^./, (letter) => letter.toUpperCase());

const scalar = (codec: string, size: number, type = "number"): Mapping => ({
  type,
  codec: `codec.${codec}`,
  size,
  alignment: size,
});

const word = scalar("u32", 4);

const scalars = new Map<string, Mapping>([
  ["bool", scalar("bool", 1, "boolean")],
  ["uint16_t", scalar("u16", 2)],
  ["int32_t", scalar("i32", 4)],
  ["uint32_t", word],
  ["size_t", word],
  ["uintptr_t", word],
  ["lissom_frame_flags", word],
  ["uint64_t", scalar("hex64", 8, "string")],
  ["float", scalar("f32", 4)],
  ["double", scalar("f64", 8)],
  ["const char *", scalar("text", 4, "string")],
  ["float[3][4]", { type: "Float32Array", codec: "codec.rows", size: 48, alignment: 4 }],
]);

const roundUp = (size: number, alignment: number) => Math.ceil(size / alignment) * alignment;

export class Types {
  readonly #mappings = new Map(scalars);
  /** The TypeScript for the enums and structs. */
  readonly source: string[] = [];

  constructor(header: Header) {
    for (const [name, constants] of header.enums) this.#addEnum(name, constants);
    for (const [name, fields] of header.structs) this.#addStruct(name, fields);
  }

  /** Any other pointer is an address. */
  of(type: string): Mapping {
    const known = this.#mappings.get(type);
    if (known) return known;
    if (type.includes("*")) return word;
    const array = /^(\w+)\[(\d+)\]$/.exec(type);
    if (!array) throw new Error(`no mapping for the C type "${type}"`);
    return { ...this.of(array[1]), size: this.of(array[1]).size * Number(array[2]) };
  }

  #addEnum(name: string, constants: Map<string, number>) {
    const names = [...constants.keys()];
    let prefix = names[0];
    while (!names.every((other) => other.startsWith(prefix))) prefix = prefix.replace(/[^_]+_?$/, "");
    const values = [...constants].map(
      ([key, value]) => `${key.slice(prefix.length).toLowerCase()}: ${value}`,
    );
    const [type, codec] = [pascalCase(name), camelCase(name)];
    this.source.push(
      `export const ${codec}Values = { ${values.join(", ")} };`,
      `export type ${type} = keyof typeof ${codec}Values;`,
      `export const ${codec} = /* @__PURE__ */ codec.choice(${codec}Values);`,
    );
    if (!this.#mappings.has(name)) this.#mappings.set(name, { type, codec, size: 4, alignment: 4 });
  }

  #addStruct(name: string, fields: Field[]) {
    if (fields.length === 1) {
      this.#mappings.set(name, this.of(fields[0].type));
      return;
    }
    // A struct with room to grow is one of options, whose fields may be left out.
    const isOptions = fields.some((field) => field.name === "reserved" && field.type.endsWith("]"));
    const [members, reads, writes]: string[][] = [[], [], []];
    let [size, alignment] = [0, 1];
    for (const field of fields) {
      const [mapping, key] = [this.of(field.type), camelCase(field.name)];
      const offset = roundUp(size, mapping.alignment);
      size = offset + mapping.size;
      alignment = Math.max(alignment, mapping.alignment);
      if (key === "reserved") continue;
      members.push(`${key}: ${mapping.type};`);
      reads.push(`${key}: ${mapping.codec}.read(heap, at + ${offset}),`);
      const write = `${mapping.codec}.write(heap, at + ${offset}, value.${key});`;
      writes.push(isOptions ? `if (value.${key} !== undefined) ${write}` : write);
    }
    const [type, codec] = [pascalCase(name), camelCase(name)];
    size = roundUp(size, alignment);
    this.source.push(
      `export interface ${type} { ${members.join(" ")} }`,
      `export const ${codec}: codec.Codec<${type}, ${isOptions ? `Partial<${type}>` : type}> = {`,
      `  size: ${size},`,
      `  read: (heap, at) => ({ ${reads.join(" ")} }),`,
      `  write(heap, at, value) { ${writes.join(" ")} },`,
      "};",
    );
    this.#mappings.set(name, { type, codec, size, alignment });
  }
}
