import { FolderOpen, Play } from "lucide-react";
import { demoFiles } from "../project/dropped";
import { receive } from "../project/receive";
import logo from "../styles/logo.svg";
import { Notices } from "./Notices";
import { commands } from "./shortcuts";

export function Welcome() {
  return (
    <main className="welcome">
      <div className="target">
        <img src={logo} alt="" />
        <h2>Drop a character here</h2>
        <p>
          A glTF, VRM, FBX or BVH file, with any clips or a graph, in any order. Nothing leaves your computer.
        </p>
        <div className="buttons">
          <button className="primary" onClick={commands.chooseFiles}>
            <FolderOpen /> Choose files
          </button>
          <button
            onClick={() => {
              receive(demoFiles(), true);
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
