// What the form and the editors do to the graph.
import type { Context } from "../../document/context";
import { changesOf, firstAt } from "../../document/defaults";
import type { Start } from "../../document/draft";
import type { Change, Json, Path } from "../../document/json";
import { changesToRemove, changesToRename, changesToSet } from "../../document/upkeep";
import { createLinked, edit } from "../../project/project";
import { selectNode, useStudio, type Studio } from "../../store";
import { contextOf } from "../names";

export const useContext = (): Context => contextOf(useStudio());
export const currentContext = (): Context => contextOf(useStudio.getState());

export const reasonOf = (start: Start<unknown>): string | undefined =>
  "reason" in start ? start.reason : undefined;

export function put(path: Path, start: Start): void {
  if ("reason" in start) return;
  if (start.file) createLinked(start.file.name, start.file.text);
  edit(changesOf(useStudio.getState().json, path, start));
}

export function add(path: Path): void {
  put(path, firstAt(currentContext(), path));
}

const removalOf = ({ json, linked }: Studio, path: Path): Change[] | undefined =>
  changesToRemove(
    json,
    path,
    linked.flatMap(({ borrowed }) => borrowed),
  );

export const useCanRemove = (path: Path): boolean => removalOf(useStudio(), path) !== undefined;

export function remove(path: Path): void {
  const changes = removalOf(useStudio.getState(), path);
  if (!changes) return;
  edit(changes);
  // The next item of a list moves to this path, and is not the one that was selected.
  const { part } = useStudio.getState();
  if (part?.length === path.length) useStudio.setState({ part: undefined });
}

/** Changes that follow closely at one path are undone together. */
export function set(path: Path, value: Json | undefined): void {
  if (value === undefined) remove(path);
  else edit(changesToSet(useStudio.getState().json, path, value), path.join());
}

/** Gives an entry of a map another key. Its uses and the selection follow. */
export function rename(path: Path, to: string): void {
  const { json, node, part, asset } = useStudio.getState();
  edit(changesToRename(json, path, to));
  if (path.join() === `nodes,${node ?? ""}`) selectNode(to);
  if (part?.join() === path.join()) useStudio.setState({ part: part.with(-1, to) });
  if (asset?.join() === path.join()) useStudio.setState({ asset: [asset[0], to], part: undefined });
}
