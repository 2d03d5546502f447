import type { Problem } from "lissom/authoring";
import { OUTPUT } from "../../document/positions";
import { openLinked, project } from "../../project/project";
import { showFailure, useStudio } from "../../store";
import { linkedFileOf, selection } from "./actions";
import { boardOf, pick } from "./canvas";

const withEditors = ["state_machine", "blend_space", "aim_offset", "clip", "clip_at"];

/** Whether a card has a graph or an editor of its own. */
export const opens = (name: string): boolean =>
  linkedFileOf(name) !== undefined || withEditors.includes(boardOf().cards.get(name)?.type ?? "");

/** A card with nothing to open is renamed. */
export function openCard(name: string): void {
  if (name === OUTPUT) return;
  pick([name]);
  const file = linkedFileOf(name);
  if (file !== undefined) openLinked(file, name);
  else if (opens(name)) useStudio.setState({ dock: "editor" });
  else selection.rename();
}

/** Goes to the file that a problem is in, and there to its card if the canvas is open, or else to its line. */
export function showProblem({ file = "", line, path: [section, node] }: Problem): void {
  const show = () => {
    const { dock, path, isWellFormed } = useStudio.getState();
    const hasCard = path === file && section === "nodes" && isWellFormed && boardOf().cards.has(String(node));
    if (hasCard && dock !== "text") pick([String(node)]);
    else useStudio.setState({ dock: "text", line: path === file ? line : undefined });
  };
  project()?.showFile(file).then(show, showFailure);
}
