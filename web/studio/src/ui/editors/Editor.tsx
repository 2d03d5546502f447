// The dock's editor for whatever is selected.
import { textOf, valueAt } from "../../document/json";
import { clipNamed } from "../../document/context";
import { nodeOf } from "../../document/recipes";
import { useStudio, type Asset, type Studio } from "../../store";
import { ClipEditor } from "./ClipEditor";
import { MachineEditor } from "./MachineEditor";
import { MontageEditor } from "./MontageEditor";
import { SpaceEditor } from "./SpaceEditor";

const titles = { machine: "State machine", space: "Blend space", clips: "Clip", montages: "Montage" };

/** The clip or montage that is open, unless an undo has taken it away. */
export function assetOf({ asset, json, graph }: Studio): Asset | undefined {
  const exists =
    asset && (valueAt(json, asset) !== undefined || (asset[0] === "clips" && clipNamed(graph, asset[1])));
  return exists ? asset : undefined;
}

function subjectOf(state: Studio): [kind: keyof typeof titles, name: string] | undefined {
  const { json, node, isPack } = state;
  const { type, clip } = nodeOf(json, node);
  if (isPack) return undefined;
  if (node === undefined) return assetOf(state);
  if (type === "state_machine") return ["machine", node];
  if (type === "blend_space" || type === "aim_offset") return ["space", node];
  return typeof clip === "string" ? ["clips", textOf(clip)] : undefined;
}

/** Nothing if the selection has no editor. */
export const useEditorTitle = (): string | undefined =>
  useStudio((state) => {
    const subject = subjectOf(state);
    return subject && `${titles[subject[0]]}: ${subject[1]}`;
  });

const editors = { machine: MachineEditor, space: SpaceEditor, clips: ClipEditor, montages: MontageEditor };

export function Editor() {
  const state = useStudio();
  const subject = subjectOf(state);
  if (!subject) return null;
  const Shown = editors[subject[0]];
  return (
    <div className="editor" role="region" aria-label={titles[subject[0]]} inert={!state.isWellFormed}>
      <Shown key={subject.join()} name={subject[1]} />
    </div>
  );
}
