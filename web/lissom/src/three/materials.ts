// Applies the curves "material/NAME/PROPERTY.PART" that a VRM's expressions drive. See docs/faces.md.
import type { Color, Material, Object3D, Texture } from "three";
import type { Graph } from "../graph.js";
import { isMesh } from "./objects.js";

/** VRM's names for colours, to those of three.js's materials and of three-vrm's MToon. */
const colors: Record<string, string> = {
  color: "color",
  emissionColor: "emissive",
  shadeColor: "shadeColorFactor",
  matcapColor: "matcapFactor",
  rimColor: "parametricRimColorFactor",
  outlineColor: "outlineColorFactor",
};

/** The textures that are read by UV. */
const textures = [
  ...["map", "emissiveMap", "normalMap", "bumpMap", "displacementMap", "roughnessMap", "metalnessMap"],
  ...["alphaMap", "aoMap", "specularMap", "shadeMultiplyTexture", "shadingShiftTexture"],
  ...["rimMultiplyTexture", "outlineWidthMultiplyTexture", "uvAnimationMaskTexture"],
];

/** Each driven material as it was loaded. */
const originals = new WeakMap<Material, Material>();

const colorOf = (material: Material, key: string) => Reflect.get(material, key) as Color | undefined;
const textureOf = (material: Material, key: string) =>
  Reflect.get(material, key) as Texture | null | undefined;

type Setter = (values: ArrayLike<number>) => void;

/** `curve` gives the index of the curve for a part of this material, such as "color.r", or -1. */
function settersOf(material: Material, original: Material, curve: (part: string) => number): Setter[] {
  const setters: Setter[] = [];
  const add = (property: string, parts: string[], own: number[], write: (mixed: number[]) => void) => {
    const weight = curve(`${property}.weight`);
    const curves = parts.map((part) => curve(`${property}.${part}`));
    const mixed = [...own];
    setters.push((values) => {
      curves.forEach((at, i) => (mixed[i] = own[i] * (1 - values[weight]) + (at < 0 ? 0 : values[at])));
      write(mixed);
    });
  };
  for (const [property, key] of Object.entries(colors)) {
    const own = colorOf(original, key);
    if (!own || curve(`${property}.weight`) < 0) continue;
    add(property, ["r", "g", "b", "a"], [own.r, own.g, own.b, original.opacity], (mixed) => {
      colorOf(material, key)?.fromArray(mixed);
      if (property === "color") material.opacity = mixed[3];
    });
  }
  for (const key of curve("uv.weight") < 0 ? [] : textures) {
    // Other materials may have the same texture. The copy shares its image.
    const texture = textureOf(original, key)?.clone();
    if (!texture) continue;
    Reflect.set(material, key, texture);
    add(
      "uv",
      ["scale_x", "scale_y", "offset_x", "offset_y"],
      [...texture.repeat, ...texture.offset],
      (mixed) => {
        texture.repeat.fromArray(mixed);
        texture.offset.fromArray(mixed, 2);
      },
    );
  }
  // MToon passes its opacity and its textures' transforms to its shader only when it is updated.
  setters.push(() => (material as { update?: (seconds: number) => void }).update?.(0));
  return setters;
}

/** The names of the materials that the graph's curves drive. */
const drivenNames = ({ curves }: Graph) =>
  new Set(curves.flatMap((name) => /^material\/(.*)\/\w+\.weight$/.exec(name)?.[1] ?? []));

const curveFinder =
  ({ curves }: Graph, name: string) =>
  (part: string) =>
    curves.indexOf(`material/${name}/${part}`);

export interface DrivenCopy {
  /** The textures that it shifts, by the material's keys. They are its own, to dispose of. */
  shifted: [key: string, texture: Texture][];
  /** Sets the material from a character's curves. */
  show: Setter;
}

/** Has the graph's curves drive `copy`, a clone of `source`. Gives nothing if none is for that material. */
export function driveCopy(copy: Material, source: Material, graph: Graph): DrivenCopy | undefined {
  if (!drivenNames(graph).has(source.name)) return undefined;
  const curve = curveFinder(graph, source.name);
  const setters = settersOf(copy, originals.get(source) ?? source, curve);
  const shifted = textures.flatMap((key): DrivenCopy["shifted"] => {
    const texture = textureOf(copy, key);
    return texture && curve("uv.weight") >= 0 ? [[key, texture]] : [];
  });
  return {
    shifted,
    show: (values) => {
      for (const set of setters) set(values);
    },
  };
}

/** The materials of one model. One that another model drives already is copied first. */
export class DrivenMaterials {
  readonly #owned = new Map<Material, Material>();
  #setters: Setter[] = [];

  bind(model: Object3D, graph: Graph): void {
    const names = drivenNames(graph);
    const driven = new Map<Material, Setter[]>();
    const take = (shared: Material) => {
      // three-vrm draws an outline with a copy of the material.
      const name = names.has(shared.name) ? shared.name : shared.name.replace(/ \(Outline\)$/, "");
      if (!names.has(name)) return shared;
      const known = originals.get(shared);
      const original = known ?? shared.clone();
      const material = this.#owned.get(shared) ?? known?.clone() ?? shared;
      this.#owned.set(shared, material).set(material, material);
      originals.set(material, original);
      if (!driven.has(material))
        driven.set(material, settersOf(material, original, curveFinder(graph, name)));
      return material;
    };
    model.traverse((mesh) => {
      if (isMesh(mesh) && names.size > 0)
        mesh.material = Array.isArray(mesh.material) ? mesh.material.map(take) : take(mesh.material);
    });
    this.#setters = [...driven.values()].flat();
  }

  /** `values` are a character's curves. */
  show(values: ArrayLike<number>): void {
    for (const set of this.#setters) set(values);
  }
}
