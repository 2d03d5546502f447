import { Fragment, useMemo, useState } from "react";
import { useStudio } from "../../store";
import { addNode, hasCopied, portOf, selection, unlink } from "./actions";
import { useCanvas, type Spot } from "./canvas";
import { choicesOf, search, type Choice } from "./choices";

/** What else can be done at the spot, which goes above the nodes. */
function commandsAt({ position, from, to = [] }: Spot): Choice[] {
  const linked = to.length === 1 && portOf(to[0])?.source !== undefined ? to : [];
  const commands = linked.map((socket) => ({
    name: "Remove the link",
    about: "An open input has the rest pose.",
    run: () => {
      unlink(socket);
    },
  }));
  if (from === undefined && to.length === 0 && hasCopied())
    commands.push({
      name: "Paste",
      about: "The nodes that were copied last.",
      run: () => {
        selection.paste(position);
      },
    });
  return commands.map((command) => ({ ...command, group: "" }));
}

function keepInView(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}

/** The nodes and clips that can be added at a spot. */
export function Palette({ spot }: { spot: Spot }) {
  const all = useMemo(() => {
    // A link that was dragged from a pose needs a node that takes one.
    const needsInput = spot.from !== undefined && spot.to?.length !== 1;
    return [...commandsAt(spot), ...choicesOf(useStudio.getState(), needsInput)];
  }, [spot]);
  const [query, setQuery] = useState("");
  const [marked, setMarked] = useState({ index: 0, byKey: false });
  const found = search(all, query);
  const current = found.at(marked.index);
  const choose = (choice: Choice | undefined) => {
    if (!choice || choice.reason !== undefined) return;
    useCanvas.setState({ menu: undefined });
    if (choice.start) addNode(choice.start, spot);
    choice.run?.();
  };
  return (
    <div className="palette">
      <input
        type="search"
        aria-label="Find a node or a clip"
        placeholder="Find a node or a clip"
        autoFocus
        value={query}
        onChange={({ target }) => {
          setQuery(target.value);
          setMarked({ index: 0, byKey: true });
        }}
        onKeyDown={(event) => {
          const step = Number(event.key === "ArrowDown") - Number(event.key === "ArrowUp");
          if (step !== 0)
            setMarked({ index: (marked.index + step + found.length) % (found.length || 1), byKey: true });
          if (event.key === "Enter") choose(current);
          if (step !== 0 || event.key === "Enter") event.preventDefault();
        }}
      />
      <div className="scroll" role="listbox" aria-label="Nodes and clips">
        {found.map((choice, index) => (
          <Fragment key={`${choice.group} ${choice.name}`}>
            {query === "" && choice.group !== (found[index - 1]?.group ?? "") && <h4>{choice.group}</h4>}
            <div
              role="option"
              aria-selected={choice === current}
              aria-disabled={choice.reason !== undefined}
              data-type={choice.type}
              ref={choice === current && marked.byKey ? keepInView : undefined}
              onPointerMove={() => {
                if (choice !== current) setMarked({ index, byKey: false });
              }}
              onClick={() => {
                choose(choice);
              }}
            >
              {choice.name}
            </div>
          </Fragment>
        ))}
      </div>
      <p>{current ? (current.reason ?? current.about) : "Nothing has that name."}</p>
    </div>
  );
}
