import { groupBy } from "../../base/lists.ts";
import type { Area } from "../../formula/address.ts";
import { overlaps } from "../../formula/rect.ts";
import { usedRect } from "../../workbook/cells.ts";
import { modelNames } from "../../workbook/parts/anchors.ts";
import { sameData } from "../../workbook/same-data.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { bodyOf } from "../../workbook/tables.ts";
import type { ReadOptions } from "../../workbook/workbook.ts";
import { cellCount, MOST_CELLS } from "./blocks.ts";
import { unlessRefused } from "./failure.ts";
import { isLack } from "./lacks.ts";
import type { Outline, SheetOutline } from "./outline.ts";
import type { Queries } from "./queries.ts";
import { onSheet } from "./ranges.ts";
import { carryFormats } from "./read-formats.ts";
import { readSheets, type SheetReading } from "./read-sheets.ts";
import { askRecheck, canRecheck, planRecheck, type Recheck, rechecked } from "./recheck.ts";
import { sameJson } from "./sharing.ts";
import { isWhole, type Stale, withDependents } from "./stale.ts";

export type Readings = ReadonlyMap<string, SheetReading>;
type Wanted = Pick<ReadOptions, "fresh" | "freshFormulas">;

/** What formulas may spell out or depend on. A sheet that is added at the end changes none of them. */
function structureOf({ book, sheets }: Outline, count: number) {
  const known = sheets.slice(0, count).map(({ settings }) => [settings.id, settings.name, settings.tables]);
  return [modelNames(book.names), book.calculation, book.precisionAsDisplayed, known];
}

/** Renames, names and tables send no event in the oldest Excel that we support, and some edits send none in any. */
export function staleSince(before: Outline | undefined, now: Outline, readings: Readings): Stale[] {
  const count = before?.sheets.length ?? 0;
  const isRestructured = before && !sameJson(structureOf(before, count), structureOf(now, count));
  const hasOtherFont = before && !sameData(before.book.defaultFont, now.book.defaultFont);
  return now.sheets.flatMap(({ settings: { id, name, tables, objects } }): Stale[] => {
    const known = before?.sheets.find(({ settings }) => settings.id === id)?.settings;
    const isRead = readings.get(id)?.unread.every((entry) => !isLack("cells", entry));
    if (hasOtherFont) return [{ id, depth: "formats" }];
    if (!isRead || !known || !sameJson([known.name, known.tables, known.objects], [name, tables, objects]))
      return [{ id, depth: "sheet", reaches: "values" }];
    return isRestructured ? [{ id, depth: "formulas" }] : [];
  });
}

/** Excel may fill all of a table's column when one of its cells is written, so all of it is a target. */
function targetsOn({ settings }: SheetOutline, { fresh }: Wanted): Area[] {
  const areas = onSheet(fresh === true ? [] : (fresh ?? []), settings);
  const columns = settings.tables.map(bodyOf).flatMap((body) => {
    const inside = areas.filter((area) => overlaps(area, body));
    const [left, right] = [inside.map((area) => area.left), inside.map((area) => area.right)];
    const across = { left: Math.max(body.left, Math.min(...left)), right: Math.min(body.right, Math.max(...right)) };
    return inside.length > 0 ? [{ ...body, ...across, sheet: settings.name }] : [];
  });
  return [...areas, ...columns];
}

/** The sheets to read whole, and what to read of the others. */
function planFor(outline: Outline, readings: Readings, stale: readonly Stale[], wanted: Wanted) {
  const bySheet = groupBy(stale, ({ id }) => id);
  const [whole, parts]: [SheetOutline[], { reading: SheetReading; plan: Recheck }[]] = [[], []];
  const unforeseen: Stale[] = [];
  for (const sheet of outline.sheets) {
    const { id } = sheet.settings;
    const [reading, own = []] = [readings.get(id), bySheet.get(id)];
    const plan =
      reading && !own.some(isWhole) && planRecheck(reading, own, targetsOn(sheet, wanted), !!wanted.freshFormulas);
    if (!plan) whole.push(sheet);
    else if (!canRecheck(reading, plan)) unforeseen.push({ id, depth: "sheet", reaches: "values" });
    else if (Object.values(plan).some((areas) => areas.length > 0)) parts.push({ reading, plan });
  }
  return { whole, parts, unforeseen };
}

const keyOf = (id: string, plan: Recheck) => JSON.stringify([id, plan]);

/** Starts the questions that `refreshCells` will ask unless the outline has changed, to share its round trip. */
export function prepareCells(questions: Queries, outline: Outline, readings: Readings, stale: Stale[], wanted: Wanted) {
  const { whole, parts, unforeseen } = planFor(outline, readings, stale, wanted);
  if (whole.length + unforeseen.length > 0) return;
  for (const { reading, plan } of parts)
    questions.prepare(keyOf(reading.sheet.id, plan), () => askRecheck(questions, reading.sheet.id, plan));
}

export interface CellState {
  readonly outline: Outline | undefined;
  readonly snapshot: Snapshot | undefined;
  readonly readings: Readings;
}

/** The readings brought up to date. A part that holds a surprise sends for its whole sheet and that sheet's dependents. */
export async function refreshCells(
  questions: Queries,
  before: CellState,
  outline: Outline,
  known: readonly Stale[],
  asked: Wanted,
): Promise<Readings> {
  const readings = new Map(
    [...before.readings].filter(([id]) => outline.sheets.some(({ settings }) => settings.id === id)),
  );
  const done = new Set<string>();
  const follow = async (stale: readonly Stale[]) =>
    (await withDependents(before.snapshot, stale, questions.signal)).filter(({ id }) => !done.has(id));
  let stale = [...known, ...(await follow(staleSince(before.outline, outline, readings)))];
  for (let wanted = asked, isFirst = true; isFirst || stale.length > 0; ) {
    const { whole, parts, unforeseen } = planFor(outline, readings, stale, wanted);
    if (unforeseen.length > 0) {
      stale = [...stale, ...(await follow(unforeseen))];
      continue;
    }
    const kept = [...readings].filter(([id]) => !whole.some(({ settings }) => settings.id === id));
    const room = MOST_CELLS - cellCount(kept.flatMap(([, { blocks }]) => blocks));
    const surprises = new Set<string>();
    const recheck = async ({ reading, plan }: (typeof parts)[number]) => {
      const { id } = reading.sheet;
      const answers = await unlessRefused(questions.once(keyOf(id, plan), () => askRecheck(questions, id, plan)));
      const now = answers && (await rechecked(reading, answers, questions.signal));
      if (now) readings.set(id, now);
      else surprises.add(id);
    };
    const [read] = await Promise.all([readSheets(questions, whole, room), ...parts.map(recheck)]);
    for (const now of read) {
      const { id } = now.sheet;
      const old = !stale.some((one) => one.id === id && one.depth === "formats") && readings.get(id);
      readings.set(id, old ? { ...now, sheet: carryFormats(old.sheet, now) } : now);
      done.add(id);
    }
    for (const { settings, used } of isFirst ? outline.sheets : []) {
      const was = before.outline?.sheets.find((other) => other.settings.id === settings.id)?.used;
      const sheet = readings.get(settings.id)?.sheet;
      const isExplained = sameData(was, used) || (sheet && sameData(usedRect(sheet), used));
      if (!isExplained && !done.has(settings.id)) surprises.add(settings.id);
    }
    stale = await follow([...surprises].map((id) => ({ id, depth: "sheet", reaches: "formulas" })));
    [wanted, isFirst] = [{}, false];
  }
  return readings;
}
