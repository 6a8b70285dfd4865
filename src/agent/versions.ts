import type { JobOptions } from "../base/job.ts";
import type { CompareRequest, Comparison } from "../compare/comparison.ts";
import { refuse } from "../workbook/errors.ts";
import type { Snapshot } from "../workbook/snapshot.ts";
import { openTable, type TableAttachment } from "./attachment.ts";
import { runsIn } from "./opening.ts";
import type { Session } from "./run.ts";

/** An earlier version of the open workbook: a file, or without one, the workbook at the start of the conversation. */
export type Earlier = Pick<TableAttachment, "name" | "bytes" | "dialect"> | undefined;

export interface Compared {
  readonly comparison: Comparison;
  /** The open workbook as it was compared. */
  readonly snapshot: Snapshot;
}

const START = "the start of the conversation";
const REBUILT =
  "Edits made by hand. The conversation began before Crossfoot was last opened, so its start was rebuilt by taking back Crossfoot's own changes.";
const DETAILS = "Validation and notes, which were not read from Excel when the conversation began.";

const withoutDetails = (snapshot: Snapshot): Snapshot => ({
  ...snapshot,
  sheets: snapshot.sheets.map((sheet) => ({
    ...sheet,
    validations: [],
    conditionalFormats: [],
    comments: [],
    objects: [],
  })),
});

/** Compares the open workbook with an earlier version of it. */
export async function compareWith(
  { workbook, compare, openings, transcript, gate }: Session,
  earlier: Earlier,
  request: CompareRequest,
  work: JobOptions,
): Promise<Compared> {
  const { signal } = work;
  if (earlier) {
    const old = (await openTable(earlier)).snapshot;
    const snapshot = await workbook.read({ fresh: true, details: true, everySheet: true, signal });
    return { snapshot, comparison: await compare(old, snapshot, request, work) };
  }
  const entries = transcript.entries.get();
  if (runsIn(entries).length === 0) refuse("This conversation has not begun. Compare with a file instead.");
  const [start, snapshot] = [await openings.of(entries), await workbook.read({ fresh: true, signal })];
  const lacksDetails = start !== undefined && workbook.host === "excel";
  const [old, now] = lacksDetails ? [withoutDetails(start), withoutDetails(snapshot)] : [start ?? snapshot, snapshot];
  const rewind = start ? undefined : gate.inverseOf(runsIn(entries));
  const comparison = await compare(old, now, { ...request, rewind }, work);
  const notCompared = [...(start ? [] : [REBUILT]), ...(lacksDetails ? [DETAILS] : []), ...comparison.notCompared];
  return { snapshot, comparison: { ...comparison, old: START, notCompared } };
}
