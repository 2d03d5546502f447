// Text that has been typed into a field, and is not in the graph yet.
import { createContext } from "react";
import { useStudio } from "../store";

/** False around fields that steer the character and change no file. */
export const EditsFile = createContext(true);

export function setTyping(isTyping: boolean): void {
  if (useStudio.getState().isTyping !== isTyping) useStudio.setState({ isTyping });
}

/** A field gives up its text when it loses the focus. */
export function finishTyping(): void {
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
}
