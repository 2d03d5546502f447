import { useEffect, useLayoutEffect, useRef } from "react";
import { linesOf } from "../document/json";
import { described } from "../project/problems";
import { changeHistory } from "../project/project";
import { useStudio } from "../store";
import { showProblem } from "./graph/open";

/** Where, in `after`, the part ends in which it differs from `before`. */
function endOfChange(before: string, after: string): number {
  const shortest = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shortest && before[start] === after[start]) ++start;
  while (start + end < shortest && before.at(-1 - end) === after.at(-1 - end)) ++end;
  return after.length - end;
}

/** The file as it would be saved, with the selected node and the faulty lines marked. */
export function TextView() {
  const { text, path, node, line, diagnostics } = useStudio();
  const gutter = useRef<HTMLDivElement>(null);
  const [from, to] = (node === undefined ? undefined : linesOf(text, ["nodes", node])) ?? [0, 0];
  const marks = new Map(diagnostics.toReversed().map((one) => [one.file === path && one.line, one.severity]));
  const lines = text.split("\n");
  useEffect(() => {
    gutter.current?.querySelector(".selected")?.scrollIntoView({ block: "center" });
  }, [node]);
  useEffect(() => {
    if (line !== undefined) gutter.current?.children.item(line - 1)?.scrollIntoView({ block: "center" });
  }, [line]);
  // A text area knows only one kind of line end.
  const shown = text.replaceAll("\r\n", "\n");
  const area = useRef<HTMLTextAreaElement>(null);
  const inArea = useRef(shown);
  // A text that was not typed, as after an undo, would leave the caret at the end. It goes to what has changed.
  useLayoutEffect(() => {
    if (shown === inArea.current) return;
    const caret = endOfChange(inArea.current, shown);
    inArea.current = shown;
    area.current?.setSelectionRange(caret, caret);
    if (document.activeElement !== area.current) return;
    gutter.current?.children
      .item(shown.slice(0, caret).split("\n").length - 1)
      ?.scrollIntoView({ block: "nearest" });
  }, [shown]);
  const type = (typed: string) => {
    inArea.current = typed;
    changeHistory((history) => {
      history.change(text.includes("\r\n") ? typed.replaceAll("\n", "\r\n") : typed, "typing");
    });
  };
  return (
    <div className="text">
      <div className="scroll">
        <div className="sheet">
          <div className="gutter" ref={gutter}>
            {lines.map((_, i) => (
              <div key={i} className={marks.get(i + 1) ?? (i + 1 >= from && i < to ? "selected" : undefined)}>
                {i + 1}
              </div>
            ))}
          </div>
          <textarea
            aria-label="The graph's text"
            spellCheck={false}
            wrap="off"
            rows={lines.length + 1}
            ref={area}
            value={shown}
            onChange={({ target }) => {
              type(target.value);
            }}
          />
        </div>
      </div>
      {diagnostics.length > 0 && (
        <ul className="scroll messages" aria-label="Messages">
          {diagnostics.map((one, i) => (
            <li key={i}>
              <button
                className={one.severity}
                onClick={() => {
                  showProblem(one);
                }}
              >
                {described(one)}
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
