import { FilePlus, FolderOpen, Redo2, Save, Undo2 } from "lucide-react";
import { canRedoTake, canUndoTake } from "../play/shelf";
import { useStudio } from "../store";
import logo from "../styles/logo.svg";
import { IconButton, Tabs } from "./parts";
import { commands } from "./shortcuts";

const views = [
  ["character", "Character"],
  ["crowd", "Crowd"],
] as const;

export function Header() {
  const { name, graph, isPack, canUndo, canRedo, crowdSize } = useStudio();
  const isSaved = useStudio((state) => state.isSaved && !state.isTyping);
  const [undoesTake, redoesTake] = [useStudio(canUndoTake), useStudio(canRedoTake)];
  return (
    <header className="header">
      <div>
        <img src={logo} alt="" />
        <h1>
          lissom <span>studio</span>
        </h1>
        {name !== undefined && (
          <span className="file" role="status">
            <span>{name}</span>
            <small>{isPack ? "read only" : isSaved ? "saved" : "not saved"}</small>
          </span>
        )}
      </div>
      <div>
        {graph && (
          <Tabs
            label="View"
            value={crowdSize > 0 ? "crowd" : "character"}
            options={views}
            onChange={(view) => {
              useStudio.setState({ crowdSize: view === "crowd" ? 1000 : 0, preview: undefined });
            }}
          />
        )}
      </div>
      <div>
        <IconButton icon={Undo2} label="Undo" disabled={!canUndo && !undoesTake} onClick={commands.undo} />
        <IconButton icon={Redo2} label="Redo" disabled={!canRedo && !redoesTake} onClick={commands.redo} />
        {name !== undefined && !isPack && (
          <button title="Put clips from other files on this character" onClick={commands.chooseFiles}>
            <FilePlus /> Add clips
          </button>
        )}
        <button onClick={commands.open}>
          <FolderOpen /> Open
        </button>
        <button className="primary" disabled={isSaved} onClick={commands.save}>
          <Save /> Save
        </button>
      </div>
    </header>
  );
}
