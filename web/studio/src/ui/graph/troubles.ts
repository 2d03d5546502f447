// Puts the load's errors and warnings on the cards and ports that they are about.
import type { Problem } from "lissom/authoring";
import { useMemo } from "react";
import { startsWith } from "../../document/places";
import { OUTPUT } from "../../document/positions";
import { useStudio, type Linked } from "../../store";
import type { Board } from "./canvas";

export interface Trouble {
  severity: "warning" | "error";
  messages: string[];
  /** The ports that name something wrong. */
  ports: number[];
}

function troublesOf({ cards }: Board, problems: Problem[], shown: string, linked: Linked[]) {
  const troubles = new Map<string, Trouble>();
  const add = (name: string, { severity, path, message }: Problem, where: string) => {
    const card = cards.get(name);
    if (!card || severity === "note") return;
    const trouble = troubles.get(name) ?? { severity, messages: [], ports: [] };
    troubles.set(name, trouble);
    trouble.messages.push(where ? `${where}: ${message}` : message);
    if (severity !== "error") return;
    trouble.severity = severity;
    for (const [i, port] of card.ports.entries())
      if (!port.spare && startsWith(path, port.path)) trouble.ports.push(i);
  };
  // What is not connected yet is ordinary while a graph is being wired.
  for (const problem of problems.filter(({ isLooseEnd }) => !isLooseEnd)) {
    const { file = "", path } = problem;
    const setting = path.slice(2).map((key) => (typeof key === "number" ? key + 1 : key));
    if (file === shown && path[0] === "output") add(OUTPUT, problem, "");
    if (file === shown && path[0] === "nodes") add(String(path[1]), problem, setting.join(" "));
    for (const { link, name, paths } of linked)
      if (paths.includes(file)) add(link, { ...problem, path: [] }, `in ${name}`);
  }
  return troubles;
}

export function useTroubles(board: Board): Map<string, Trouble> {
  const problems = useStudio((state) => state.diagnostics);
  const path = useStudio((state) => state.path);
  const linked = useStudio((state) => state.linked);
  return useMemo(() => troublesOf(board, problems, path, linked), [board, problems, path, linked]);
}
