import type { SetPart } from "./edit.ts";
import { WorkbookError } from "./errors.ts";
import { MEMORY_PART } from "./part-names.ts";
import type { Snapshot } from "./snapshot.ts";

/** In characters. Memory goes into every conversation, so it has to stay short. */
export const LONGEST_MEMORY = 12_000;

const isHeading = (line: string) => /^#{1,6}\s/.test(line);
const gist = (line: string) => line.toLowerCase().replace(/^[\s#*-]+|[\s.]+$/g, "");

function sectionsOf(text: string): string[][] {
  const sections: string[][] = [];
  for (const line of text.trim().split(/\r?\n/)) {
    if (isHeading(line) || sections.length === 0) sections.push([line]);
    else sections.at(-1)?.push(line);
  }
  return sections;
}

/** Every existing line stays. New lines go under their heading, and lines that are there already are left out. */
export function mergeMemory(existing: string, additions: string): string {
  const known = new Set(existing.split("\n").map(gist));
  const sections = existing.trim() ? sectionsOf(existing).map((lines) => lines.join("\n").trimEnd()) : [];
  for (const lines of sectionsOf(additions)) {
    const heading = lines.find(isHeading);
    const fresh = lines.filter((line) => line !== heading && gist(line) !== "" && !known.has(gist(line)));
    if (fresh.length === 0) continue;
    const home =
      heading === undefined
        ? -1
        : sections.findIndex((section) => gist(section.split("\n", 1).join()) === gist(heading));
    if (home >= 0) sections[home] = [sections[home], ...fresh].join("\n");
    else sections.push([...(heading === undefined ? [] : [heading]), ...fresh].join("\n"));
  }
  return sections.join("\n\n");
}

export function memoryEdit(text: string): SetPart {
  if (text.length > LONGEST_MEMORY) {
    throw new WorkbookError(
      `Workbook memory holds at most ${LONGEST_MEMORY} characters, and this would be ${text.length}. Shorten it.`,
    );
  }
  return { kind: "set_part", name: MEMORY_PART, text: text.trim() === "" ? null : text };
}

export const rememberEdit = ({ parts }: Snapshot, additions: string): SetPart =>
  memoryEdit(mergeMemory(parts[MEMORY_PART] ?? "", additions));
