// What differs between Node and browsers. It starts as a browser has it, so that the package loads with no
// bundler, and the entries in ../node change it.
import { placeOfUrl, readPlace, type Place } from "./places.js";

export interface Platform {
  locate: (source: string | URL) => Place;
  /** Draco's module is large and is not made for bundlers, so a page supplies its own. */
  loadDraco?: () => Promise<object>;
}

export const platform: Platform = {
  locate: (source) =>
    placeOfUrl(new URL(source, typeof document === "undefined" ? location.href : document.baseURI)),
};

export const readSource = (source: string | URL) => readPlace(platform.locate(source));
