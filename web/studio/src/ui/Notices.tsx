import type { Diagnostic } from "lissom";
import { CircleAlert, LoaderCircle, TriangleAlert, X } from "lucide-react";
import { project } from "../project/project";
import { useStudio } from "../store";
import { IconButton } from "./parts";

/** The line that a message is about, if it is about the open graph. */
export function lineOf({ message }: Diagnostic, name = ""): number | undefined {
  const [, file, line] = /^(.*?):(\d+):/.exec(message) ?? ["", "", ""];
  return line && file.endsWith(name) ? Number(line) : undefined;
}

export function Notices() {
  const { name, graph, diagnostics, failure, conflict, opening } = useStudio();
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  return (
    <div className="notices">
      {opening !== undefined && (
        <div className="notice" role="progressbar">
          <LoaderCircle className="spinning" />
          <p>Opening {opening}</p>
        </div>
      )}
      {failure !== undefined && (
        <div className="notice error" role="alert">
          <CircleAlert />
          <p>{failure}</p>
          <IconButton
            icon={X}
            label="Dismiss"
            onClick={() => {
              useStudio.setState({ failure: undefined });
            }}
          />
        </div>
      )}
      {errors.length > 0 && (
        <div className="notice error" role="alert">
          <CircleAlert />
          <p>
            {errors[0].message}
            <small>
              {errors.length > 1 && `And ${errors.length - 1} more. `}
              {graph && "The last good graph plays on."}
            </small>
          </p>
          <button
            onClick={() => {
              useStudio.setState({ dock: "text", line: lineOf(errors[0], name) });
            }}
          >
            Show
          </button>
        </div>
      )}
      {conflict && (
        <div className="notice warning" role="alert">
          <TriangleAlert />
          <p>
            {name} has changed on disk, so your edits cannot be saved over it.
            <small>If you load it, Undo brings them back.</small>
          </p>
          <button onClick={() => project()?.takeStored()}>Load it</button>
          <button onClick={() => project()?.downloadCopy()}>Download mine</button>
        </div>
      )}
    </div>
  );
}
