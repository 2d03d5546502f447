import {
  Background,
  Controls,
  ReactFlow,
  useReactFlow,
  useViewportStore,
  type EdgeProps,
} from "@xyflow/react";
import type { Graph } from "lissom";
import { useEffect, useMemo } from "react";
import { selectNode, useLive, useStudio } from "../../store";
import { CardView } from "./CardView";
import { layOut, type Link } from "./layout";

/** Its figure is the share that the source has in the target. */
function LinkView({ source, target, sourceX, sourceY, targetX, targetY, data }: EdgeProps<Link>) {
  const weight = useLive(({ traces }) => {
    const user = traces.get(target);
    const links = user?.links.filter(({ input }) => input === source) ?? [];
    return user?.weight ? links.reduce((sum, link) => sum + link.weight, 0) / user.weight : 0;
  });
  const passed = (data?.route ?? []).flatMap(({ x, y }) => [
    { x: x - 52, y },
    { x: x + 52, y },
  ]);
  const points = [{ x: sourceX, y: sourceY }, ...passed, { x: targetX, y: targetY }];
  const curves = points.slice(1).map(({ x, y }, i) => {
    const middle = (points[i].x + x) / 2;
    return `C${middle} ${points[i].y} ${middle} ${y} ${x} ${y}`;
  });
  return (
    <g className="link" data-live={weight > 0}>
      <path d={`M${sourceX} ${sourceY}${curves.join("")}`} strokeWidth={1 + 1.5 * Math.min(1, weight)} />
      {weight > 0 && (
        <text x={(sourceX + points[1].x) / 2} y={(sourceY + points[1].y) / 2 - 5}>
          {Math.round(100 * weight)}%
        </text>
      )}
    </g>
  );
}

const [nodeTypes, edgeTypes] = [{ card: CardView }, { link: LinkView }];
const fitting = { padding: "14px", maxZoom: 1.15 } as const;

/** Keeps the whole graph in view when it gains or loses a node, or its panel changes size. */
function Fit({ shape }: { shape: string }) {
  const { fitView } = useReactFlow();
  const size = useViewportStore(({ width, height }) => `${width} ${height}`);
  useEffect(() => void fitView(fitting), [fitView, shape, size]);
  return null;
}

export function GraphView({ graph }: { graph: Graph }) {
  const { cards, links } = useMemo(() => layOut(graph, useStudio.getState().json), [graph]);
  return (
    <div className="graph">
      <ReactFlow
        nodes={cards}
        edges={links}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        minZoom={0.1}
        nodesDraggable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        deleteKeyCode={null}
        panActivationKeyCode={null}
        onNodeClick={(_, { id }) => {
          selectNode(id);
        }}
        zoomOnDoubleClick={false}
        onNodeDoubleClick={() => {
          useStudio.setState({ dock: "editor" });
        }}
        onPaneClick={() => {
          selectNode(undefined);
        }}
      >
        <Background gap={18} />
        <Controls
          showInteractive={false}
          fitViewOptions={fitting}
          orientation="horizontal"
          position="top-right"
        />
        <Fit shape={cards.map(({ id }) => id).join()} />
      </ReactFlow>
    </div>
  );
}
