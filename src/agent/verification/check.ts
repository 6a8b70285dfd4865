import { memoize } from "es-toolkit";
import { raceSignal } from "race-signal";
import { cached } from "../../analysis/structure/scan.ts";
import { digest } from "../../base/hash.ts";
import type { Examination } from "../../checks/examiner.ts";
import type { Area } from "../../formula/address.ts";
import { cellsIn, isFilled } from "../../workbook/cells.ts";
import { modelNames } from "../../workbook/parts/anchors.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Run } from "../run.ts";
import { documentsIn } from "./documents.ts";
import { askedIn } from "./request.ts";
import { sectionsOf } from "./sections.ts";
import { type NetChange, netChangeOf } from "./work.ts";

/** What code established of a run's work, and the workbook that it is true of. */
export interface Checked {
  readonly now: Snapshot;
  readonly change: NetChange;
  readonly sections: readonly Area[];
  readonly examination: Examination;
  readonly fingerprint: string;
}

export async function checkInCode(run: Run, { knowsRequest = true } = {}): Promise<Checked> {
  const { workbook, examiner, work, signal } = run;
  const { now: targets, change } = await netChangeOf(run);
  const sections = sectionsOf(targets, change);
  const now = await workbook.read({ formats: sections, details: true, signal });
  const { before, mismatches } = work;
  const { inverse, written } = change;
  const asked = knowsRequest ? askedIn(run.transcript.entries.get(), run.id) : undefined;
  const documents = await documentsIn(run.transcript.entries.get(), run.id);
  const changed = {
    after: work.withChartPlaces(now),
    before,
    inverse,
    written,
    sections,
    mismatches,
    asked,
    documents,
  };
  return {
    now,
    change,
    sections,
    fingerprint: fingerprintOf(now, change),
    examination: await raceSignal(examiner.examine(changed, { signal }), signal),
  };
}

function* contentsOf({ sheets, names }: Snapshot, { written, formatted, structural }: NetChange): Generator<string> {
  yield JSON.stringify([written, formatted, structural.length, modelNames(names)]);
  for (const sheet of sheets) {
    yield sheet.name;
    for (const { row, column, cell } of cellsIn(sheet))
      if (isFilled(cell) && !cell.spilled) yield `${row} ${column} ${cell.formula ?? JSON.stringify(cell.value)}`;
  }
}

const fingerprints = cached((now: Snapshot) => memoize((change: NetChange) => digest(contentsOf(now, change))));
const fingerprintOf = (now: Snapshot, change: NetChange): string => fingerprints(now)(change);

/** It differs once anyone has changed what the workbook calculates, or undone some of the work. */
export async function fingerprintNow(run: Run): Promise<string> {
  await run.workbook.read({ fresh: true, signal: run.signal });
  const { now, change } = await netChangeOf(run);
  return fingerprintOf(now, change);
}
