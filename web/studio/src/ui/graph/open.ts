import { useStudio } from "../../store";
export function openCard(_name: string): void {
  useStudio.setState({ dock: "editor" });
}
