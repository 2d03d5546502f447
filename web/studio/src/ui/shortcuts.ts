import { player } from "../play/player";
import { canRedoTake, canUndoTake } from "../play/shelf";
import { filesOf } from "../project/dropped";
import { changeHistory, project } from "../project/project";
import { chooseFiles, receive } from "../project/receive";
import { finishTyping } from "../project/typing";
import { isTyping } from "../stage/gestures";
import { selectNode, useLive, useStudio } from "../store";

export const commands = {
  undo: () => {
    if (canUndoTake(useStudio.getState())) player.bringBack("earlierTakes");
    else
      changeHistory((history) => {
        history.undo();
      });
  },
  redo: () => {
    if (canRedoTake(useStudio.getState())) player.bringBack("laterTakes");
    else
      changeHistory((history) => {
        history.redo();
      });
  },
  save: () => {
    finishTyping();
    if (!useStudio.getState().isPack) project()?.save();
  },
  playOrPause: () => {
    useStudio.setState(({ playing }) => ({ playing: !playing }));
  },
  stepBack: () => {
    player.seek(useLive.getState().frame - 1);
  },
  step: () => {
    player.step();
  },
  deselect: () => {
    if (useStudio.getState().bone === undefined) selectNode(undefined);
    useStudio.setState({ bone: undefined });
  },
  chooseFiles: () => {
    chooseFiles(false);
  },
  open: () => {
    chooseFiles(true);
  },
};

function commandOf(event: KeyboardEvent): (() => void) | undefined {
  const { key, ctrlKey, metaKey, shiftKey, target } = event;
  const { undo, redo, save, open, playOrPause, stepBack, step, deselect } = commands;
  const withControl: Partial<Record<string, () => void>> = {
    z: shiftKey ? redo : undo,
    y: redo,
    s: save,
    o: open,
  };
  const alone: Partial<Record<string, () => void>> = {
    " ": playOrPause,
    ",": stepBack,
    ".": step,
    Escape: deselect,
  };
  if (ctrlKey || metaKey) return withControl[key.toLowerCase()];
  // Space must still press a button that was reached with Tab.
  const presses =
    key === " " && target instanceof Element && target.matches(".tabbed :is(button, input, summary)");
  return isTyping(event) || presses ? undefined : alone[key];
}

export function listenToPage(): void {
  addEventListener("keydown", (event) => {
    if (event.key === "Tab") document.body.classList.add("tabbed");
    const command = commandOf(event);
    if (command) event.preventDefault();
    command?.();
  });
  addEventListener("pointerdown", () => {
    document.body.classList.remove("tabbed");
  });
  addEventListener("dragover", (event) => {
    event.preventDefault();
  });
  addEventListener("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer?.files.length) receive(filesOf(event.dataTransfer));
  });
  addEventListener("beforeunload", (event) => {
    if (project()?.isAtRisk) event.preventDefault();
  });
}
