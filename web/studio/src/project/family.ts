// The open graph files as they link each other, and the edits that span several of them.
import { applyChanges, type Change } from "../document/json";
import {
  followRemovals,
  followRename,
  inputNamesOf,
  isRemoval,
  isRename,
  linkedFilesOf,
  type Relative,
} from "../document/relatives";
import { borrowedBy } from "../document/upkeep";
import type { Linked } from "../store";
import type { GraphFile } from "./graph-file";
import { fileNameOf, resolvePath } from "./paths";

/** Graphs that link each other in a circle are an error, which must not hang the page. */
const mostRelatives = 256;

interface Member extends Relative {
  path: string;
  file?: GraphFile;
}

/** The main graph and all that it links. One whose file is not open is empty. */
export function familyOf(main: GraphFile, files: Map<string, GraphFile>): Member[] {
  const member = (prefix: string, path: string): Member => {
    const file = files.get(path);
    return { prefix, path, file, graph: file?.json ?? {} };
  };
  const family = [member("", main.path)];
  for (const { prefix, path, graph } of family)
    for (const [link, name] of family.length < mostRelatives ? linkedFilesOf(graph) : [])
      family.push(member(`${prefix}${link}/`, resolvePath(path, name)));
  return family;
}

/** What the graph at `prefix` links. */
export function linkedBy(family: Member[], prefix: string): Linked[] {
  const links = linkedFilesOf(family.find((one) => one.prefix === prefix)?.graph ?? {});
  return links.flatMap(([link]) => {
    const below = family.filter((one) => one.prefix.startsWith(`${prefix}${link}/`));
    const paths = below.map(({ path }) => path);
    const borrowed = below.flatMap(({ graph }) => borrowedBy(graph));
    return below.slice(0, 1).map(({ path, graph }) => ({
      link,
      name: fileNameOf(path),
      paths,
      borrowed,
      inputs: inputNamesOf(graph),
    }));
  });
}

interface Step {
  file: GraphFile;
  before: string;
  after: string;
}

/** Renames and removals that reach several files. Undoing or redoing one in any of them does so in all. */
export class JointEdits {
  readonly #edits: Step[][] = [];

  /** Call before `step` is made in the graph at `prefix`, with the changes that it consists of. */
  spread(step: Step, changes: Change[], family: Member[], prefix: string): void {
    const rename = changes.find(isRename);
    const removals = changes.filter(isRemoval);
    if (!rename && removals.length === 0) return;
    const steps = [step];
    for (const member of family) {
      const { file } = member;
      if (!file || steps.some((done) => done.file === file) || !file.json) continue;
      const needed = rename
        ? followRename(member, family, prefix, rename)
        : followRemovals(member, family, prefix, removals);
      const after = applyChanges(file.text, needed);
      if (after === file.text) continue;
      steps.push({ file, before: file.text, after });
      file.history.change(after);
    }
    if (steps.length > 1) this.#edits.push(steps);
  }

  /** Call after a file's text has changed from `was`. A file that has been edited since is left as it is. */
  follow(file: GraphFile, was: string): void {
    for (const steps of this.#edits)
      for (const [from, to] of [
        ["after", "before"],
        ["before", "after"],
      ] as const) {
        if (!steps.some((step) => step.file === file && step[from] === was && step[to] === file.text))
          continue;
        for (const other of steps) if (other.file.text === other[from]) other.file.history.change(other[to]);
      }
  }
}
