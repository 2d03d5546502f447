import { useReactFlow } from "@xyflow/react";
import { CopyPlus, Hand, Network, Plus, Scan, Trash2, ZoomIn, ZoomOut } from "lucide-react";
import { OUTPUT } from "../../document/positions";
import { useStudio } from "../../store";
import { IconButton } from "../parts";
import { selection, tidyUp } from "./actions";
import { useCanvas } from "./canvas";
import { placeOf } from "./gestures";
import type { View } from "./view";

/** The canvas's buttons, for the dock's bar. */
export function Tools({ view }: { view: View }) {
  const flow = useReactFlow();
  const isEditable = useStudio((state) => state.isWellFormed && !state.isPack);
  const hasNodes = useCanvas(({ picked }) => picked.some((name) => name !== OUTPUT));
  const hasLink = useCanvas(({ link }) => link !== undefined);
  const pans = useCanvas((canvas) => canvas.pans);
  const zoom = (factor: number) => () => void flow.zoomTo(factor * flow.getZoom()).then(view.keep);
  return (
    <>
      {isEditable && (
        <>
          <button
            onClick={({ currentTarget }) => {
              const button = currentTarget.getBoundingClientRect();
              const { left, width } = currentTarget.closest(".dock")?.getBoundingClientRect() ?? button;
              const position = placeOf(flow, { clientX: left + width / 5, clientY: button.bottom + 50 });
              view.keep();
              useCanvas.setState({ menu: { at: [button.left, button.bottom + 4], spot: { position } } });
            }}
          >
            <Plus />
            Add a node
          </button>
          <IconButton icon={CopyPlus} label="Duplicate" disabled={!hasNodes} onClick={selection.duplicate} />
          <IconButton
            icon={Trash2}
            label="Delete"
            disabled={!hasNodes && !hasLink}
            onClick={selection.remove}
          />
          <IconButton
            icon={Network}
            label="Tidy up"
            onClick={() => {
              tidyUp();
              view.fit();
            }}
          />
          <hr />
          <IconButton
            icon={Hand}
            label="Pan with the left button"
            aria-pressed={pans}
            onClick={() => {
              useCanvas.setState({ pans: !pans });
            }}
          />
        </>
      )}
      <IconButton icon={ZoomOut} label="Zoom out" onClick={zoom(1 / 1.3)} />
      <IconButton icon={ZoomIn} label="Zoom in" onClick={zoom(1.3)} />
      <IconButton icon={Scan} label="Show the whole graph" onClick={view.fit} />
    </>
  );
}
