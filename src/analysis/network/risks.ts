import { isRange } from "@borgar/fx";
import { groupBy } from "../../base/lists.ts";
import { someOf } from "../../base/wording.ts";
import { coalesceCells, cornerOf, formatArea, formatCell, parseArea, quoteSheet } from "../../formula/address.ts";
import { type Outlet, outletsOf, significantTokens } from "../../formula/network.ts";
import { toPattern } from "../../formula/pattern.ts";
import { sizeOf } from "../../formula/rect.ts";
import { findCell } from "../../workbook/cells.ts";
import { type Edit, sheetOf, targetOf, writtenCells } from "../../workbook/edit.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Transaction } from "../../workbook/transaction.ts";
import { revealCharacters } from "../invisible.ts";
import { cached } from "../structure/scan.ts";
import { changesValues, fedBy } from "./feeding.ts";
import { outletFinder, type StandingOutlet, standingOutlets } from "./outlets.ts";

const MOST_WARNINGS = 20;

interface Placed extends StandingOutlet {
  /** Where a formula that is not in a cell goes. */
  readonly place?: string;
}

function textsIn(data: unknown): string[] {
  if (typeof data === "string") return [data];
  return typeof data === "object" && data !== null ? Object.values(data).flatMap(textsIn) : [];
}

/** Any text of an edit that could be a formula counts as one, so that a new kind of edit is guarded from the start. */
function formulasIn(edit: Edit): Omit<Placed, "outlets">[] {
  const sheet = sheetOf(edit) ?? "";
  if (edit.kind === "set_part" || edit.kind === "set_comment") return [];
  if (edit.kind === "set_cells") {
    return writtenCells(edit, (content) => "formula" in content).flatMap(({ content, ...cell }) =>
      "formula" in content ? { formula: content.formula, cell, sheet } : [],
    );
  }
  const target = targetOf(edit);
  const place = `The ${edit.kind.replace("set_", "").replaceAll("_", " ")} ${"name" in edit ? edit.name : `on ${target ? formatArea(target) : quoteSheet(sheet)}`}`;
  const set = edit.kind === "set_conditional_format" ? edit.format : edit;
  return textsIn(set).flatMap((formula) => (formula.startsWith("=") ? { formula, place, sheet } : []));
}

function describeOutlet(outlet: Outlet): string {
  if (outlet.kind === "function")
    return `uses ${outlet.name}, which reaches outside the workbook as soon as it calculates`;
  if (outlet.kind === "file") return `refers to another file, ${outlet.file}`;
  return outlet.kind === "dde"
    ? "starts another program"
    : "links to an address that is calculated, or is not a web page";
}

/** The formula, and the cells that it names, since the address is often in one of those. */
function spellOut(snapshot: Snapshot, { formula, sheet }: Placed): string {
  const inputs = significantTokens(formula).flatMap((token) => {
    const area = isRange(token) ? parseArea(token.value, sheet) : undefined;
    const cell = area && sizeOf(area) === 1 ? findCell(snapshot, cornerOf(area)) : undefined;
    const held = typeof cell?.value === "string" ? cell.value : cell?.formula;
    return area && held ? `${formatCell(cornerOf(area))} holds ${held}` : [];
  });
  return [formula, ...new Set(inputs)].join(", where ");
}

/** One warning for each formula, however far it is filled. */
function warn(
  snapshot: Snapshot,
  formulas: readonly Placed[],
  sentence: (place: string, does: string) => string,
): string[] {
  const groups = groupBy(formulas, ({ formula, cell, place }) =>
    cell ? toPattern(formula, cell) : `${place}${formula}`,
  );
  return [...groups.values()].map((group) => {
    const [first] = group;
    const cells = coalesceCells(group.flatMap(({ cell }) => cell ?? []));
    const place = first.place ?? (someOf(cells.map(formatArea), 4) || `A rule on ${quoteSheet(first.sheet)}`);
    const does = [...new Set(first.outlets.map(describeOutlet))].join(", and ");
    return revealCharacters(`${sentence(place, does)}: ${spellOut(snapshot, first)}`);
  });
}

/** A formula that was not read could be anything, and read any cell. */
function unreadRisks(before: Snapshot, edits: readonly Edit[]): string[] {
  const unseen = before.unread.filter(({ what }) => what === undefined);
  if (unseen.length === 0 || !changesValues(before, edits)) return [];
  return [...groupBy(unseen, ({ reason }) => reason)].map(
    ([reason, entries]) =>
      `Crossfoot cannot tell whether a formula in ${someOf(
        entries.map(({ area }) => formatArea(area)),
        4,
      )} would send this change out of the workbook: ${reason}.`,
  );
}

const linkedFiles = cached((snapshot: Snapshot): ReadonlySet<string> => {
  const linked = [
    ...standingOutlets(snapshot).flatMap(({ outlets }) => outlets),
    ...snapshot.names.flatMap(({ formula }) => outletsOf(formula)),
  ];
  return new Set(linked.flatMap((outlet) => (outlet.kind === "file" ? outlet.file : [])));
});

/** How the edits could make the workbook send something out. Excel fetches as it calculates, so this comes before any write. */
export function networkRisks({ before, edits, after }: Transaction): string[] {
  const find = outletFinder(after);
  const written = edits.flatMap(formulasIn).flatMap((placed) => {
    const outlets = find(placed.formula).filter(
      (outlet) => outlet.kind !== "file" || !linkedFiles(before).has(outlet.file),
    );
    return outlets.length > 0 ? { ...placed, outlets } : [];
  });
  // A link to a file only brings values in, so what feeds it goes nowhere.
  const senders = standingOutlets(before).filter(({ outlets }) => outlets.some(({ kind }) => kind !== "file"));
  const fed = fedBy(before, edits, senders);
  const warnings = [
    ...unreadRisks(before, edits),
    ...warn(after, written, (place, does) => `${place} ${does}`),
    ...warn(after, fed, (place, does) => `This can change what is sent by ${place}, which ${does}`),
  ];
  const more = warnings.length - MOST_WARNINGS;
  return more > 0
    ? [...warnings.slice(0, MOST_WARNINGS), `${more} more formulas reach outside the workbook, and are not listed.`]
    : warnings;
}
