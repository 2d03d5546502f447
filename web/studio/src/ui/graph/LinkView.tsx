import type { Edge, EdgeProps } from "@xyflow/react";
import { useLive } from "../../store";
import { unlink } from "./actions";
import { useCanvas, type Socket } from "./canvas";

export type LinkEdge = Edge<{
  socket: Socket;
  /** The names of the traces at its ends. The output has none. */
  input: string;
  user?: string;
  label: string;
  /** The card that it feeds has other inputs. */
  isShared: boolean;
}>;

function curveOf({ sourceX, sourceY, targetX, targetY }: EdgeProps<LinkEdge>): string {
  const reach = targetX > sourceX ? Math.max(16, (targetX - sourceX) / 2) : 60;
  return `M${sourceX} ${sourceY}C${sourceX + reach} ${sourceY} ${targetX - reach} ${targetY} ${targetX} ${targetY}`;
}

/** Its figure is the share that the source has in the target. */
export function LinkView(props: EdgeProps<LinkEdge>) {
  const { sourceX, sourceY, targetX, targetY, data } = props;
  const percent = useLive(({ traces }) => {
    if (data?.user === undefined) return traces.has(data?.input ?? "") ? 100 : 0;
    const user = traces.get(data.user);
    if (!user?.weight) return 0;
    const handed = user.links.reduce(
      (sum, { input, weight }) => sum + (input === data.input ? weight : 0),
      0,
    );
    // A linked graph takes its inputs through nodes of its own.
    const weight = user.type === "linked" ? (traces.get(data.input)?.weight ?? 0) : handed;
    return Math.round((100 * weight) / user.weight);
  });
  const isSelected = useCanvas(
    ({ link }) => link?.node === data?.socket.node && link?.port === data?.socket.port,
  );
  if (!data) return null;
  const curve = curveOf(props);
  return (
    <g className="link" data-live={percent > 0} data-selected={isSelected} data-link={data.label}>
      <path className="reach" d={curve} />
      <path className="line" d={curve} strokeWidth={1.25 + 1.25 * Math.min(1, percent / 100)} />
      {percent > 0 && data.isShared && (
        <text x={targetX - 1} y={targetY - 4}>
          {percent}%
        </text>
      )}
      <g
        className="cut"
        transform={`translate(${(sourceX + targetX) / 2} ${(sourceY + targetY) / 2})`}
        onClick={(event) => {
          event.stopPropagation();
          unlink(data.socket);
        }}
      >
        <title>Remove the link</title>
        <path d="M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0" />
        <path d="M-2.5-2.5l5 5m0-5l-5 5" />
      </g>
    </g>
  );
}
