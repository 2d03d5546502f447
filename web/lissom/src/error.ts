export type ErrorCode =
  "bad_input" | "bad_argument" | "not_found" | "unsupported" | "over_limit" | "out_of_memory" | "io";

export interface Diagnostic {
  severity: "note" | "warning" | "error";
  message: string;
}

/** What every call throws when it fails. A call that fails changes nothing. */
export class LissomError extends Error {
  override readonly name = "LissomError";
  readonly code: ErrorCode;
  /** From a load: every note, warning and error, where the message has only the first error. */
  diagnostics: Diagnostic[] = [];

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
