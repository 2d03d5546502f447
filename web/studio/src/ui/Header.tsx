import { FolderOpen, Redo2, Save, Undo2 } from "lucide-react";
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
  const { name, graph, isPack, isSaved, canUndo, canRedo, crowdSize } = useStudio();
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
        <button onClick={commands.chooseFiles}>
          <FolderOpen /> Open
        </button>
        <button className="primary" disabled={isSaved} onClick={commands.save}>
          <Save /> Save
        </button>
      </div>
    </header>
  );
}
