import { useMemo } from "react";
import type { Board } from "./canvas";
export interface Trouble {
  severity: "warning" | "error";
  messages: string[];
  ports: number[];
}
export const useTroubles = (board: Board): Map<string, Trouble> => useMemo(() => new Map(), [board]);
