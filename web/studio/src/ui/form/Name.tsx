import { useCallback, useState } from "react";
import { objectOf, valueAt, type Path } from "../../document/json";
import { objectionTo } from "../../document/rename";
import { useStudio } from "../../store";
import { TextInput } from "../parts";
import { rename } from "./actions";

interface Props {
  label: string;
  /** Of a map's entry. */
  path: Path;
  isFocused?: boolean;
}

function objectionAt(path: Path, to: string) {
  const { json, graph } = useStudio.getState();
  const taken = objectOf(valueAt(json, path.slice(0, -1)));
  if (path.length === 2 && path[0] === "nodes") return objectionTo("node", to, taken);
  if (path[0] === "parameters") return objectionTo("parameter", to, taken);
  if (path[2] === "states") return objectionTo("state", to, taken);
  const isClip = path.length === 2 && path[0] === "clips" && graph?.clips.some(({ name }) => name === to);
  if (Object.hasOwn(taken, to) || isClip) return "That name is taken.";
  return to === "" || to === "__proto__" ? "That is no name." : undefined;
}

/** An entry's key. A name that cannot be used is refused with the reason. */
export function Name({ label, path, isFocused }: Props) {
  const [objection, setObjection] = useState<string>();
  const focus = useCallback((element: HTMLElement | null) => {
    element?.querySelector("input")?.select();
  }, []);
  return (
    <span
      className="key"
      ref={isFocused ? focus : undefined}
      onFocus={() => {
        setObjection(undefined);
      }}
    >
      <TextInput
        label={label}
        value={String(path.at(-1))}
        onCommit={(text) => {
          const [to, found] = [text.trim(), objectionAt(path, text.trim())];
          setObjection(found);
          if (found === undefined) rename(path, to);
        }}
      />
      {objection && <span className="problem">{objection}</span>}
    </span>
  );
}
