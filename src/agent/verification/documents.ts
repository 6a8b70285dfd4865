import { uniq } from "es-toolkit";
import { oneLine } from "../../analysis/reading/notation.ts";
import { AreaSet } from "../../analysis/structure/scan.ts";
import { sourcesOf } from "../../analysis/ties/sources.ts";
import { isObject, parseJson } from "../../base/json.ts";
import type { Documents } from "../../checks/examiner.ts";
import { sameName } from "../../formula/address.ts";
import { type Attachment, type DocumentAttachment, openDocument } from "../attachment.ts";
import { sha256Of } from "../attachment-hash.ts";
import { attachmentsIn, type Entry, entriesOf } from "../entries.ts";
import { linesWithin } from "../excerpts.ts";
import type { Checked } from "./check.ts";

/** In characters. */
const BUDGET = { cited: 16_000, read: 8_000 };

const isFile = ({ kind }: Attachment): boolean => kind !== "image";

export async function documentsIn(entries: readonly Entry[], run: string): Promise<Documents> {
  const [all, own] = [attachmentsIn(entries), entries.filter((entry) => entry.run === run)];
  const wasRead = entriesOf(own, "call").some(({ call }) => {
    const input = parseJson(call.arguments);
    return isObject(input) && all.some(({ name }) => sameName(String(input.name), name));
  });
  return {
    names: uniq(all.filter(isFile).map(({ name }) => oneLine(name))),
    hashes: await Promise.all(all.map(sha256Of)),
    hasPdf: all.some(({ kind }) => kind === "document"),
    inUse: wasRead || attachmentsIn(own).some(isFile),
  };
}

async function citedPages(file: DocumentAttachment, { now, change }: Checked): Promise<string[][]> {
  const [sha256, written] = [await sha256Of(file), new AreaSet(change.written)];
  const numbers = sourcesOf(now).flatMap(({ origin, block }) =>
    origin.sha256 === sha256 && block && written.overlaps(block.area) ? (origin.page ?? []) : [],
  );
  const [document, { describePage }] = await Promise.all([openDocument(file), import("../../files/pdf/describe.ts")]);
  const pages = await Promise.all(uniq(numbers).map((number) => document.page(number)));
  return pages.map((page) => [`${page.sheet.name}:`, ...describePage(page)]);
}

/** The pages and search results that a run read, without the outline. */
const readingsOf = (file: DocumentAttachment, own: readonly Entry[]): string[][] =>
  entriesOf(own, "call").flatMap(({ outcome }) => (outcome?.excerptOf === file.name ? [outcome.text.split("\n")] : []));

/** For a Reviewer, who cannot read the file, and has to judge what code cannot: names, units, notes and lines left out. */
export async function describeDocument(
  file: DocumentAttachment,
  state: Checked,
  own: readonly Entry[],
): Promise<string> {
  const cited = await citedPages(file, state);
  const given = new Set(cited.flat());
  const others = readingsOf(file, own)
    .map((lines) => lines.filter((line) => !given.has(line)))
    // The first line is only the file's name.
    .filter(({ length }) => length > 1);
  const within = (heading: string, parts: readonly string[][], budget: number) =>
    parts.length > 0 ? [heading, ...parts.flatMap((lines) => linesWithin(lines, budget / parts.length))] : [];
  return [
    `The user attached ${file.description}. It is not part of the workbook, and you have only what follows of it.`,
    ...within("The work took numbers from these pages:", cited, BUDGET.cited),
    ...within("Its author also read this:", others, BUDGET.read),
  ].join("\n");
}
