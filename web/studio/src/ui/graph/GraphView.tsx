import {
  Background,
  ReactFlow,
  SelectionMode,
  useReactFlow,
  useViewportStore,
  type OnNodesChange,
} from "@xyflow/react";
import { useCallback, useEffect, useMemo, useRef, useState } from "react";
import type { Positions } from "../../document/positions";
import { useStudio } from "../../store";
import { moveCards } from "./actions";
import { boardOf, pick, useCanvas } from "./canvas";
import { CardView, type CardNode } from "./CardView";
import { nameOf, useFlow } from "./flow";
import { dropClip, gesturesOn, listenToClipboard, placeOf, pressKey } from "./gestures";
import { LinkView } from "./LinkView";
import { Menu } from "./Menu";
import { useTroubles } from "./troubles";
import { leastZoom, type View } from "./view";

const [nodeTypes, edgeTypes] = [{ card: CardView }, { link: LinkView }];
const [middleAndRight, anyButton] = [
  [1, 2],
  [0, 1, 2],
];
const addingKeys = ["Shift", "Control", "Meta"];
const grid: [number, number] = [2, 2];
/** Above this many cards, only what can be seen is drawn. */
const manyCards = 60;
const leastLegibleZoom = 0.35;

function Hint({ isEditable }: { isEditable: boolean }) {
  const hint = useCanvas((canvas) => canvas.hint);
  const isWellFormed = useStudio((state) => state.isWellFormed);
  const text = isWellFormed ? hint : "The text has a mistake. This is the graph as it was before that.";
  if (text !== undefined) return <p className="hint said">{text}</p>;
  return isEditable && <p className="hint lesson">Right click adds a node. The right button pans.</p>;
}

/** The shown document as cards and links. It needs a ReactFlowProvider above it. */
export function GraphView({ view }: { view: View }) {
  const flow = useReactFlow();
  const board = useStudio(boardOf);
  const prefix = useStudio((state) => state.prefix);
  const isEditable = useStudio((state) => state.isWellFormed && !state.isPack);
  const picked = useCanvas((canvas) => canvas.picked);
  const pans = useCanvas((canvas) => canvas.pans) || !isEditable;
  const hasMenu = useCanvas((canvas) => canvas.menu !== undefined);
  const [dragged, setDragged] = useState<Positions>(new Map());
  const { nodes, edges } = useFlow(board, prefix, useTroubles(board), picked, dragged);
  const isLarge = nodes.length > manyCards;
  const isFar = useViewportStore(({ transform: [, , zoom] }) => zoom < leastLegibleZoom);
  const gestures = useMemo(() => gesturesOn(flow), [flow]);
  const canvas = useRef<HTMLDivElement>(null);
  const pointer = useRef({ clientX: 0, clientY: 0 });

  useEffect(() => {
    if (!canvas.current || !isEditable) return undefined;
    return listenToClipboard(canvas.current, () => placeOf(flow, pointer.current));
  }, [flow, isEditable]);
  useEffect(() => {
    if (!hasMenu) return undefined;
    return () => {
      if (document.activeElement === document.body) canvas.current?.focus();
    };
  }, [hasMenu]);

  const change = useCallback<OnNodesChange<CardNode>>((changes) => {
    const [chosen, moves] = [changes.getByType("select"), changes.getByType("position")];
    const names = new Set(useCanvas.getState().picked);
    for (const { id, selected } of chosen) names[selected ? "add" : "delete"](nameOf(id));
    if (chosen.length > 0) pick([...names]);
    if (moves.length === 0) return;
    const moved: Positions = new Map();
    for (const { id, position } of moves) if (position) moved.set(nameOf(id), [position.x, position.y]);
    const isHeld = moves.some(({ dragging }) => dragging);
    if (!isHeld) moveCards(moved);
    setDragged(isHeld ? moved : new Map());
  }, []);

  return (
    <div
      className="graph"
      ref={canvas}
      tabIndex={-1}
      data-editable={isEditable}
      data-far={isLarge && isFar}
      onPointerDownCapture={({ target }) => {
        view.keep();
        useCanvas.setState({ hint: undefined });
        const isOnCanvas = target instanceof Node && canvas.current?.contains(target);
        if (isOnCanvas && !(target instanceof HTMLInputElement)) canvas.current?.focus();
      }}
      onPointerMove={({ clientX, clientY }) => {
        pointer.current = { clientX, clientY };
      }}
      onKeyDown={isEditable ? pressKey : undefined}
      onDrop={(event) => {
        view.keep();
        if (isEditable) dropClip(flow, event);
      }}
    >
      <ReactFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        {...(isEditable && gestures)}
        onNodesChange={change}
        onMoveEnd={(event) => {
          if (event) view.keep();
        }}
        onPaneClick={() => {
          pick([]);
        }}
        defaultViewport={view.kept}
        minZoom={leastZoom}
        maxZoom={1.6}
        snapToGrid
        snapGrid={grid}
        panOnDrag={pans ? anyButton : middleAndRight}
        selectionOnDrag={!pans}
        selectionMode={SelectionMode.Partial}
        selectionKeyCode={null}
        multiSelectionKeyCode={addingKeys}
        deleteKeyCode={null}
        panActivationKeyCode={null}
        nodesDraggable={isEditable}
        nodesConnectable={isEditable}
        nodesFocusable={false}
        edgesFocusable={false}
        onlyRenderVisibleElements={isLarge}
        elevateNodesOnSelect
        connectOnClick={false}
        connectionDragThreshold={3}
        zoomOnDoubleClick={false}
      >
        {!isLarge && <Background gap={18} />}
      </ReactFlow>
      <Hint isEditable={isEditable} />
      <Menu />
    </div>
  );
}
