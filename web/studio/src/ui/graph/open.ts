import { OUTPUT } from "../../document/positions";
import { openLinked } from "../../project/project";
import { useStudio } from "../../store";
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
