import { FolderOpen, Play } from "lucide-react";
import { demoSource } from "../project/dropped";
import { open } from "../project/project";
import logo from "../styles/logo.svg";
import { Notices } from "./Notices";
import { commands } from "./shortcuts";

export function Welcome() {
  return (
    <main className="welcome">
      <div className="target">
        <img src={logo} alt="" />
        <h2>Drop a character here</h2>
        <p>A glTF, VRM, FBX or BVH file, or a graph together with its files. Nothing leaves your computer.</p>
        <div className="buttons">
          <button className="primary" onClick={commands.chooseFiles}>
            <FolderOpen /> Choose files
          </button>
          <button
            onClick={() => {
              open(demoSource);
            }}
          >
            <Play /> Try the demo
          </button>
        </div>
      </div>
      <Notices />
    </main>
  );
}
