import { useEffect } from "react";
import { Group, Panel, Separator, usePanelRef } from "react-resizable-panels";
import { useStudio } from "../store";
import { Dock } from "./Dock";
import { Header } from "./Header";
import { Inspector } from "./Inspector";
import { Notices } from "./Notices";
import { Sidebar } from "./Sidebar";
import { StageView } from "./StageView";
import { Timeline } from "./Timeline";
import { Welcome } from "./Welcome";

const editorHeight = 320;

function Workspace() {
  const isMaximised = useStudio((state) => state.isMaximised);
  const hasEditor = useStudio((state) => state.dock === "editor");
  const dock = usePanelRef();
  useEffect(() => {
    if (hasEditor && dock.current && dock.current.getSize().inPixels < editorHeight)
      dock.current.resize(editorHeight);
  }, [dock, hasEditor]);
  return (
    <Group>
      <Panel minSize={480}>
        <Group orientation="vertical" className={isMaximised ? "workspace maximised" : "workspace"}>
          <Panel minSize={240}>
            <Group>
              <Panel defaultSize={250} minSize={190} collapsible>
                <Sidebar />
              </Panel>
              <Separator />
              <Panel minSize={280}>
                <main className="column">
                  <StageView>
                    <Notices />
                  </StageView>
                  <Timeline />
                </main>
              </Panel>
            </Group>
          </Panel>
          <Separator disabled={isMaximised} />
          <Panel defaultSize="38%" minSize={37} panelRef={dock}>
            <Dock />
          </Panel>
        </Group>
      </Panel>
      <Separator />
      <Panel defaultSize={320} minSize={250} collapsible>
        <Inspector />
      </Panel>
    </Group>
  );
}

export function App() {
  const name = useStudio((state) => state.name);
  const isBusy = useStudio((state) => state.isLoading || state.opening !== undefined);
  return (
    <div className="column" aria-busy={isBusy}>
      <title>{name === undefined ? "lissom studio" : `${name} · lissom studio`}</title>
      <Header />
      {name === undefined ? <Welcome /> : <Workspace />}
    </div>
  );
}
