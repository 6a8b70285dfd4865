import { fromMarkdown } from "mdast-util-from-markdown";
import type { SetPart } from "../edit.ts";
import type { Snapshot } from "../snapshot.ts";
import { memoryEdit } from "./memory.ts";
import { MEMORY_PART } from "./names.ts";

const gist = (line: string) => line.toLowerCase().replace(/^[\s#*-]+|[\s.]+$/g, "");

interface Section {
  /** Empty above the first heading. */
  readonly heading: string;
  body: string;
}

function sectionsOf(text: string): Section[] {
  const places = fromMarkdown(text).children.flatMap(({ type, position }) => (type === "heading" && position) || []);
  const upTo = (index: number, from = 0) => text.slice(from, places[index]?.start.offset).trimEnd();
  return [
    { heading: "", body: upTo(0) },
    ...places.map(({ start, end }, index) => ({
      heading: text.slice(start.offset, end.offset),
      body: upTo(index + 1, end.offset),
    })),
  ];
}

/** Every existing line stays. New lines go under their heading, and lines that are there already are left out. */
export function mergeMemory(existing: string, additions: string): string {
  const known = new Set(existing.split("\n").map(gist));
  const sections = sectionsOf(existing.trim());
  for (const { heading, body } of sectionsOf(additions.trim())) {
    const fresh = body.split(/\r?\n/).filter((line) => gist(line) !== "" && !known.has(gist(line)));
    if (fresh.length === 0) continue;
    const lines = `\n${fresh.join("\n")}`;
    const home = heading ? sections.find((section) => gist(section.heading) === gist(heading)) : undefined;
    if (home) home.body += lines;
    else sections.push({ heading, body: lines });
  }
  return sections.flatMap(({ heading, body }) => (heading + body).replace(/^\n/, "") || []).join("\n\n");
}

export const rememberEdit = ({ parts }: Snapshot, additions: string): SetPart =>
  memoryEdit(mergeMemory(parts[MEMORY_PART] ?? "", additions));
