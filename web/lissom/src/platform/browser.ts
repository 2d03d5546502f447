import { placeOfUrl, readPlace, type Place } from "./platform.js";

export const locate = (source: string | URL): Place =>
  placeOfUrl(new URL(source, typeof document === "undefined" ? location.href : document.baseURI));

export const readSource = (source: string | URL) => readPlace(locate(source));

/** Draco's module is large and is not made for bundlers, so the page supplies it. */
export const loadDraco: (() => Promise<object>) | undefined = undefined;
