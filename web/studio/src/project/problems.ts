import type { Problem } from "lissom/authoring";
import { fileNameOf } from "./paths";

/** With its file, line and node before it, as `lissom check` prints it. */
export function described({ file, line, path, message }: Problem): string {
  const [section, name] = [path.at(0), path.at(1)];
  const place = file === undefined ? "" : `${fileNameOf(file)}${line ? `:${line}` : ""}: `;
  const subject = ["nodes", "clips", "montages"].includes(String(section)) && name !== undefined;
  const owner = subject ? `${String(section).slice(0, -1)} "${name}"` : "";
  return place + (owner === "" || message.startsWith(owner) ? "" : `${owner}: `) + message;
}
