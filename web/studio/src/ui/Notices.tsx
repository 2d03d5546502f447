import { CircleAlert, Info, LoaderCircle, TriangleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import { fileNameOf } from "../project/paths";
import { described } from "../project/problems";
import { project } from "../project/project";
import { useStudio, type Offer, type Studio } from "../store";
import { showProblem } from "./graph/open";
import { IconButton } from "./parts";
import { commands } from "./shortcuts";

interface NoticeProps {
  tone: "error" | "warning" | "note";
  choices?: Offer["choices"];
  dismiss?: () => void;
  children: ReactNode;
}

const icons = { error: CircleAlert, warning: TriangleAlert, note: Info };

function Notice({ tone, choices = [], dismiss, children }: NoticeProps) {
  const Icon = icons[tone];
  return (
    <div className={`notice ${tone}`} role={tone === "note" ? "note" : "alert"}>
      <Icon />
      <p>{children}</p>
      {choices.map(([label, choose]) => (
        <button key={label} onClick={choose}>
          {label}
        </button>
      ))}
      {dismiss && <IconButton icon={X} label="Dismiss" onClick={dismiss} />}
    </div>
  );
}

const set = (change: Partial<Studio>) => () => {
  useStudio.setState(change);
};

const namesOf = (paths: string[]) =>
  paths.map((path) => fileNameOf(path) || `the clips of ${path}`).join(", ");
const choose = ["Choose files", commands.chooseFiles] as const;

function GraphErrors() {
  const { name, graph, diagnostics, missing } = useStudio();
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  if (errors.length === 0) return null;
  const lastGood = graph && "The last good graph plays on.";
  const show = ["Show", showProblem.bind(null, errors[0])] as const;
  if (missing.length > 0) {
    return (
      <Notice tone="warning" choices={[choose, show]}>
        {name} needs {namesOf(missing)}. Drop {missing.length > 1 ? "them" : "it"} here.
        <small>{lastGood}</small>
      </Notice>
    );
  }
  return (
    <Notice tone="error" choices={[show]}>
      {described(errors[0])}
      <small>
        {errors.length > 1 && `And ${errors.length - 1} more. `}
        {lastGood}
      </small>
    </Notice>
  );
}

/** What is wrong with the files of a graph that plays all the same. */
function FileNotes() {
  const { diagnostics, missing, notes, readNotes } = useStudio();
  const lacks = missing.length > 0 && `Shown without ${namesOf(missing)}, which you can drop here.`;
  const unread = [...(lacks ? [lacks] : []), ...notes].filter((note) => !readNotes.includes(note));
  if (unread.length === 0 || diagnostics.some(({ severity }) => severity === "error")) return null;
  return (
    <Notice
      tone="note"
      choices={unread[0] === lacks ? [choose] : []}
      dismiss={set({ readNotes: [...readNotes, ...unread] })}
    >
      {unread.map((note) => (
        <span key={note}>{note}</span>
      ))}
    </Notice>
  );
}

export function Notices() {
  const { failure, conflict, gone, obstacle, offer, opening } = useStudio();
  return (
    <div className="notices">
      {opening !== undefined && (
        <div className="notice" role="progressbar">
          <LoaderCircle className="spinning" />
          <p>Opening {opening}</p>
        </div>
      )}
      {offer && (
        <Notice tone="note" choices={offer.choices} dismiss={set({ offer: undefined })}>
          {offer.text}
        </Notice>
      )}
      <FileNotes />
      {failure !== undefined && (
        <Notice tone="error" dismiss={set({ failure: undefined })}>
          {failure}
        </Notice>
      )}
      <GraphErrors />
      {obstacle !== undefined && obstacle !== failure && <Notice tone="warning">{obstacle}</Notice>}
      {gone !== undefined && (
        <Notice tone="warning" choices={[["Save it again", commands.save]]}>
          {fileNameOf(gone)} has been deleted on disk. This page has the only copy.
        </Notice>
      )}
      {conflict !== undefined && (
        <Notice
          tone="warning"
          choices={[
            ["Load it", () => project()?.takeStored(conflict)],
            ["Download mine", () => project()?.downloadCopy(conflict)],
          ]}
        >
          {fileNameOf(conflict)} has changed on disk, so your edits cannot be saved over it.
          <small>If you load it, Undo brings them back.</small>
        </Notice>
      )}
    </div>
  );
}
