// Recordings that were cut short or replaced, so that none is lost for good.
import { useStudio, type Studio } from "../store";
import type { Recording } from "./recording";

const mostKept = 20;

export interface Kept {
  recording: Recording;
  frame: number;
  /**
   * The document's text when a person replaced it. While that is the text, this was their last action, and so
   * what Undo takes back.
   */
  text?: string;
}

export const canUndoTake = ({ earlierTakes, text }: Studio): boolean => earlierTakes.at(-1)?.text === text;
export const canRedoTake = ({ laterTakes, text }: Studio): boolean => laterTakes.at(-1)?.text === text;

export function shelve({ recording, frame }: Kept, by: "person" | "studio"): void {
  if (recording.lastFrame === 0) return;
  useStudio.setState(({ earlierTakes, text }) => ({
    earlierTakes: [
      ...earlierTakes.slice(1 - mostKept),
      { recording: recording.copy(), frame, text: by === "person" ? text : undefined },
    ],
    laterTakes: [],
  }));
}

/** Call once the last of `from` has taken the place of `current`. */
export function noteSwap(from: "earlierTakes" | "laterTakes", { recording, frame }: Kept): void {
  const to = from === "earlierTakes" ? "laterTakes" : "earlierTakes";
  useStudio.setState((state) => ({
    [from]: state[from].slice(0, -1),
    [to]: [...state[to], { recording, frame, text: state.text }],
  }));
}
