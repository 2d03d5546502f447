/** The name of the dock's tab for what is selected, if that has an editor. */
export const useEditorTitle = (): string | undefined => undefined;

export const Editor = (): null => null;
