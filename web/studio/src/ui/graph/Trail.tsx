import { ChevronRight, CornerDownRight } from "lucide-react";
import { Fragment } from "react";
import { textOf } from "../../document/json";
import { closeLinked, openLinked } from "../../project/project";
import { useStudio } from "../../store";

/** The way from the main graph to the linked one that is shown, and on to its post-process graph. */
export function Trail() {
  const name = useStudio((state) => state.name ?? "");
  const trail = useStudio((state) => state.trail);
  const after = useStudio(({ json }) => textOf(json.post_process));
  if (trail.length === 0 && after === "") return null;
  return (
    <nav className="trail" aria-label="Linked graphs">
      {[name, ...trail.map((step) => step.name)].map((file, depth) => (
        <Fragment key={depth}>
          {depth > 0 && <ChevronRight />}
          <button
            aria-current={depth === trail.length}
            onClick={() => {
              closeLinked(depth);
            }}
          >
            <span>{file}</span>
          </button>
        </Fragment>
      ))}
      {after !== "" && (
        <button
          title={`Open ${after}`}
          onClick={() => {
            openLinked(after, "post_process");
          }}
        >
          <CornerDownRight />
          <span>Post-process</span>
        </button>
      )}
    </nav>
  );
}
