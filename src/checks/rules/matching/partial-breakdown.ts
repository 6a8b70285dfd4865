import { partition, uniqBy } from "es-toolkit";
import { isDifference } from "../../../analysis/structure/checks.ts";
import { shownIn } from "../../../analysis/structure/key-outputs.ts";
import { DOWN } from "../../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../../analysis/structure/scan.ts";
import { keyOf, membersAt } from "../../../analysis/structure/sums.ts";
import { areaAt, type Term } from "../../../analysis/structure/term.ts";
import { groupBy } from "../../../base/lists.ts";
import { counted } from "../../../base/wording.ts";
import {
  type Area,
  type CellAddress,
  coalesceCells,
  cornerOf,
  formatArea,
  formatCell,
} from "../../../formula/address.ts";
import { sizeOf, widthOf } from "../../../formula/rect.ts";
import type { Severity } from "../../finding.ts";
import { type ChangeContext, defineRule, type Fault, quote } from "../../rule.ts";
import { isSubtotal } from "../short-range/omissions.ts";
import { type Key, keyAt, keyIn, loosened, sampleOf, selectionOf } from "./keys.ts";

const TESTS: Readonly<Record<string, (value: number, bound: number) => boolean>> = {
  "<": (value, bound) => value < bound,
  "<=": (value, bound) => value <= bound,
  ">": (value, bound) => value > bound,
  ">=": (value, bound) => value >= bound,
};
const MOST_COMPARISONS = 2_000_000;

interface Criterion {
  readonly range: Area;
  readonly text: string;
  readonly bound: number | undefined;
  meets(key: Key | undefined): boolean;
}

/** One figure of a breakdown. */
interface Part {
  readonly cell: CellAddress;
  readonly amounts: Area | undefined;
  readonly criteria: readonly Criterion[];
}

function criterionOf(range: Area, key: Key | undefined): Criterion | undefined {
  const text = String(key).toLowerCase();
  const [, operator = "", rest = ""] = /^(<>|[<>]=?|=?)(.*)$/s.exec(text) ?? [];
  const [test, bound] = [TESTS[operator], Number(rest)];
  if (key === undefined || widthOf(range) > 1 || /[*?]/.test(rest) || (test && Number.isNaN(bound))) return undefined;
  if (test) return { range, text, bound, meets: (value) => typeof value === "number" && test(value, bound) };
  const isSame = (value: Key | undefined) =>
    String(value ?? "").toLowerCase() === rest || Number(value) === Number(rest || Number.NaN);
  return { range, text, bound: undefined, meets: (value) => isSame(value) !== (operator === "<>") };
}

function partsIn(scan: Scan, fill: Fill): Part[] {
  const [selection, other] = fill.formula.calls.flatMap(
    (call) => (/^(?:SUM|COUNT)/.test(call.name) && selectionOf(call)) || [],
  );
  if (!selection || other) return [];
  return sampleOf(fill).flatMap((cell) => {
    const areaIn = (term: Term | undefined) => (term?.kind === "reference" ? areaAt(term, cell) : undefined);
    const criteria = selection.criteria.flatMap(([range, criterion]) => {
      const area = areaIn(range);
      return (area && criterionOf(area, keyIn(scan, criterion, cell))) ?? [];
    });
    return criteria.length === selection.criteria.length ? { cell, amounts: areaIn(selection.amounts), criteria } : [];
  });
}

function judge({ change, isReported }: ChangeContext, parts: readonly [Part, ...Part[]]): Fault | undefined {
  const { scan, written } = change;
  const [{ criteria, amounts }] = parts;
  const areas = coalesceCells(parts.map(({ cell }) => cell));
  const textsAt = (index: number) => new Set(parts.map((part) => part.criteria[index]?.text));
  const [varying, fixed] = partition(criteria, (each) => textsAt(criteria.indexOf(each)).size > 1);
  const [lead] = varying;
  if (!lead) return undefined;
  const valueIn = (range: Area, offset: number) => keyAt(scan, DOWN.step(cornerOf(range), offset));
  const holds = (tests: readonly Criterion[], offset: number) =>
    tests.every(({ range, meets }) => meets(valueIn(range, offset)));
  const offsets = scan.addressesIn(lead.range).map(({ row }) => row - lead.range.top);
  if (offsets.length * parts.length > MOST_COMPARISONS) return undefined;
  const isRecord = (offset: number) =>
    amounts
      ? typeof valueIn(amounts, offset) === "number" && valueIn(amounts, offset) !== 0
      : lead.range.top + offset > 0;
  const cellAt = (offset: number) => DOWN.step(cornerOf(lead.range), offset);
  const isOwn = areas.some((area) => written.overlaps(area));
  const isSummary = (offset: number) => amounts && isSubtotal(scan, DOWN.step(cornerOf(amounts), offset), DOWN);
  const records = offsets.filter(
    (offset) =>
      valueIn(lead.range, offset) !== undefined && isRecord(offset) && holds(fixed, offset) && !isSummary(offset),
  );
  const distinct = uniqBy(parts, (part) => part.criteria.map(({ text }) => text).join("\n"));
  const counts = new Map(
    records.map((offset) => [offset, distinct.filter((part) => holds(part.criteria, offset)).length]),
  );
  const own = records.filter((offset) => isOwn || written.has(cellAt(offset)));
  // A key that `dirty-data` has found is the fault itself, and is not told again here.
  const left = own.filter((offset) => counts.get(offset) === 0 && !isReported(cellAt(offset)));
  const fault = (severity: Severity, offset: number, problem: string): Fault => {
    const shown = shownIn(scan.snapshot, cellAt(offset), valueIn(lead.range, offset) ?? null);
    return { severity, areas, message: `The row with ${quote(shown)} (${formatCell(cellAt(offset))}) ${problem}.` };
  };
  if (lead.bound !== undefined) {
    if (varying.filter(({ bound }) => bound !== undefined).length < 2) return undefined;
    const bounds = parts.flatMap((part) => part.criteria.flatMap(({ bound }) => bound ?? []));
    const isOnEdge = (offset: number) => {
      const value = Number(valueIn(lead.range, offset));
      return bounds.includes(value) && value < Math.max(...bounds);
    };
    const stray = own.find((offset) => counts.get(offset) !== 1 && isOnEdge(offset));
    return stray === undefined
      ? undefined
      : fault(
          "warning",
          stray,
          `lies on the edge of these bands, and is counted ${counts.get(stray) ? "more than once" : "in none"}`,
        );
  }
  const [first] = left;
  if (first === undefined) return undefined;
  const keysOf = (some: readonly number[]) =>
    new Set(some.map((offset) => String(valueIn(lead.range, offset)).toLowerCase()));
  const [omitted, sought] = [keysOf(left), textsAt(criteria.indexOf(lead))];
  const isMisspelt = [...omitted].some(
    (key) => !sought.has(key) && [...sought].some((text) => loosened(text ?? "") === loosened(key)),
  );
  const present = keysOf(records);
  const hasEmptyPart = [...sought].some((text) => !present.has(text ?? ""));
  const readers = (area: Area) => scan.graph.dependents(area).map(cornerOf);
  const isTotalled = areas.some((area) =>
    readers(area).some(
      (cell) =>
        membersAt(scan, cell)?.has(keyOf(cornerOf(area))) && scan.areasReadBy(cell).some((read) => sizeOf(read) > 1),
    ),
  );
  // A line for the rest takes the whole list less these parts, so nothing is lost.
  const showsRest =
    amounts && readers(amounts).some((cell) => isDifference(scan.formula(cell)?.term) && scan.graph.isReferenced(cell));
  const isMeantWhole =
    omitted.size * 2 <= sought.size && (isTotalled || hasEmptyPart || (omitted.size === 1 && sought.size > 2));
  return fault(
    isMisspelt || (isMeantWhole && !showsRest) ? "warning" : "note",
    first,
    `is in none of these figures, which leave out ${counted(left.length, "row")} in all`,
  );
}

/**
 * A breakdown by SUMIF or COUNTIF whose parts leave rows of its list out, or count them twice.
 *
 *     North   =SUMIF(A:A,D1,B:B)
 *     South   =SUMIF(A:A,D2,B:B)
 *     Total   =SUM(E1:E2)    found if the list also has West. A few keys picked from many are a note.
 */
export const partialBreakdown = defineRule({
  name: "partial-breakdown",
  needs: "change",
  find(scan, context) {
    const { change } = context;
    const sheets = new Set(change.affected.areas.map(({ sheet }) => sheet));
    const parts = scan.fills.filter(({ block }) => sheets.has(block.sheet)).flatMap((fill) => partsIn(scan, fill));
    const listOf = ({ cell, amounts, criteria }: Part) =>
      [cell.sheet, amounts && formatArea(amounts), ...criteria.map(({ range }) => formatArea(range))].join();
    return [...groupBy(parts, listOf).values()]
      .filter((group) => group.some(({ cell }) => change.affected.has(cell)))
      .flatMap((group) => judge(context, group) ?? []);
  },
});
