import type { SetCells } from "../../workbook/edit.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";

export interface ScriptRequest {
  readonly code: string;
  /** The attached tables that it may read, by name. */
  readonly attachments: Readonly<Record<string, Snapshot>>;
}

export interface ScriptResult {
  readonly edits: readonly SetCells[];
  /** What it logged. */
  readonly output: string;
}

export const SCRIPT_LIMITS = { seconds: 10, megabytes: 256, cellsRead: 5_000_000, outputCharacters: 8_000 };
