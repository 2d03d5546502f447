import { useEffect, useLayoutEffect, useRef, type ReactNode } from "react";
import { createPortal } from "react-dom";
import { OUTPUT, type Position } from "../../document/positions";
import { selection, spotAfter } from "./actions";
import { useCanvas } from "./canvas";
import { openCard, opens } from "./open";
import { Palette } from "./Palette";

const close = () => {
  useCanvas.setState({ menu: undefined });
};

/** It stays inside the window, and closes on Escape or a press elsewhere. */
function Popup({ at: [x, y], children }: { at: Position; children: ReactNode }) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!box.current) return;
    const { offsetWidth, offsetHeight, style } = box.current;
    style.left = `${Math.max(8, Math.min(x, innerWidth - offsetWidth - 8))}px`;
    style.top = `${Math.max(8, Math.min(y, innerHeight - offsetHeight - 8))}px`;
  });
  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    const press = ({ target }: Event) => {
      if (!(target instanceof Node && box.current?.contains(target))) close();
    };
    const type = (event: KeyboardEvent) => {
      if (event.key !== "Escape") return;
      event.stopPropagation();
      close();
    };
    addEventListener("pointerdown", press, options);
    addEventListener("keydown", type, options);
    return () => {
      listening.abort();
    };
  }, []);
  return createPortal(
    <div
      className="popup"
      ref={box}
      onContextMenu={(event) => {
        event.preventDefault();
      }}
    >
      {children}
    </div>,
    document.body,
  );
}

function copy() {
  const text = selection.copy();
  // Where the browser refuses, Paste still has the nodes.
  if (text !== undefined && isSecureContext) navigator.clipboard.writeText(text).catch(() => undefined);
}

function Commands({ at }: { at: Position }) {
  const names = useCanvas((canvas) => canvas.picked).filter((name) => name !== OUTPUT);
  const [name] = names;
  const forOne: [string, () => void, string?][] = [
    ["Rename", selection.rename, "F2"],
    [
      "Add a node after it",
      () => {
        useCanvas.setState({ menu: { at, spot: spotAfter(name) } });
      },
    ],
    ["Link to the output", selection.toOutput],
  ];
  if (opens(name)) forOne.unshift(["Open", openCard.bind(null, name)]);
  const commands: typeof forOne = [
    ...(names.length === 1 ? forOne : []),
    ["Copy", copy, "Ctrl C"],
    ["Duplicate", selection.duplicate, "Ctrl D"],
    ["Delete", selection.remove, "Del"],
  ];
  return (
    <div className="commands" role="menu">
      {commands.map(([label, run, keys]) => (
        <button
          key={label}
          role="menuitem"
          aria-label={label}
          onClick={() => {
            close();
            run();
          }}
        >
          {label}
          <small>{keys}</small>
        </button>
      ))}
    </div>
  );
}

export function Menu() {
  const menu = useCanvas((canvas) => canvas.menu);
  if (!menu) return null;
  return <Popup at={menu.at}>{menu.spot ? <Palette spot={menu.spot} /> : <Commands at={menu.at} />}</Popup>;
}
