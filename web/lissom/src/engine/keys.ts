import { LissomError } from "../error.js";

/** Gives a check that refuses other keys, since JavaScript would pass over a misspelt one in silence. */
export const onlyKeys =
  <Options extends object>(...known: (keyof Options & string)[]) =>
  (options: Options): Options => {
    for (const key in options) {
      if (!known.some((name) => name === key))
        throw new LissomError("bad_argument", `${JSON.stringify(key)} is not one of: ${known.join(", ")}`);
    }
    return options;
  };
