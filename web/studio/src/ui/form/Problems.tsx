import type { Path } from "../../document/json";
import { isSamePath, startsWith } from "../../document/places";
import { useStudio } from "../../store";

type Severity = "error" | "warning";

/** Errors and warnings of the shown file, at a path or under it. */
export function useProblems(path: Path) {
  const { diagnostics, path: shown } = useStudio();
  return diagnostics.filter(
    (problem) =>
      problem.severity !== "note" &&
      !problem.isLooseEnd &&
      (problem.file ?? shown) === shown &&
      problem.path.length > 0 &&
      startsWith(problem.path, path),
  );
}

export function useSeverity(path: Path): Severity | undefined {
  const problems = useProblems(path);
  return problems.some(({ severity }) => severity === "error")
    ? "error"
    : problems.length > 0
      ? "warning"
      : undefined;
}

/** The messages about a setting, and about its parts unless `isOwn` picks those that have no row of their own. */
export function Problems({
  path,
  isOwn = () => true,
}: {
  path: Path;
  isOwn?: (key: string | number) => boolean;
}) {
  return useProblems(path)
    .filter((problem) => isSamePath(problem.path, path) || isOwn(problem.path[path.length]))
    .map(({ severity, message }, i) => (
      <p key={i} className="problem" data-severity={severity}>
        {message}
      </p>
    ));
}
