import type { SetPart } from "../edit.ts";
import { refuse } from "../errors.ts";
import { MEMORY_PART } from "./names.ts";

/** In characters. Memory goes into every conversation, so it has to stay short. */
export const LONGEST_MEMORY = 12_000;

export function memoryEdit(text: string): SetPart {
  if (text.length > LONGEST_MEMORY)
    refuse(`Workbook memory holds at most ${LONGEST_MEMORY} characters, and this would be ${text.length}. Shorten it.`);
  return { kind: "set_part", name: MEMORY_PART, text: text.trim() === "" ? null : text };
}
