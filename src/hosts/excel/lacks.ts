import { type Area, formatArea, sameName } from "../../formula/address.ts";
import { overlaps, type Rect, WHOLE_SHEET } from "../../formula/rect.ts";
import { REFUSED } from "../../workbook/commit.ts";
import type { Snapshot, Unread } from "../../workbook/snapshot.ts";

/** What Excel may refuse to give of a sheet. A read goes on without it, and says so in these words. */
const OF_SHEET = {
  cells: "its cells",
  formats: "its formats",
  merges: "its merged cells",
  links: "its hyperlinks and rich text",
  view: "its frozen panes or gridlines",
  conditionalFormats: "its conditional formats",
  someConditionalFormats: "one of its conditional formats",
  validations: "its data validation",
  comments: "its comments",
  filter: "its filter",
  page: "its page setup",
  tableLooks: "the style or filters of a table",
  objects: "its charts or pivot tables",
} as const;

/** These have no place, and are listed under the first sheet. */
const OF_WORKBOOK = {
  names: "the workbook's defined names",
  tables: "the workbook's tables",
  calculation: "the workbook's calculation settings",
  parts: "the workbook's memory and agents",
  defaultFont: "the workbook's default font",
} as const;

export type Lack = keyof typeof OF_SHEET | keyof typeof OF_WORKBOOK;

const THINGS: Readonly<Record<Lack, string>> = { ...OF_SHEET, ...OF_WORKBOOK };
const reasonFor = (lack: Lack) => `${THINGS[lack]}, ${REFUSED}`;

export function lacking(lack: Lack, sheet: string, rect: Rect = WHOLE_SHEET): Unread {
  return { area: { ...rect, sheet }, reason: reasonFor(lack), ...(lack !== "cells" && { what: lack }) };
}

export const isLack = (lack: Lack, { reason }: Unread): boolean => reason === reasonFor(lack);

/** Why a change to the place cannot be made on this read, if it lacks one of the things needed. */
export function refusedForLack({ unread }: Snapshot, needs: readonly Lack[], place: Area): string | undefined {
  const bears = (lack: Lack, { area }: Unread) =>
    lack in OF_WORKBOOK || (sameName(area.sheet, place.sheet) && overlaps(area, place));
  const lack = needs.find((one) => unread.some((entry) => isLack(one, entry) && bears(one, entry)));
  if (!lack) return undefined;
  const of = lack in OF_WORKBOOK ? "This change" : `A change to ${formatArea(place)}`;
  return `${of} could not be undone without ${reasonFor(lack)}. If another workbook has the focus, click in this one and try again. Otherwise make the change in Excel.`;
}
