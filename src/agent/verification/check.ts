import { raceSignal } from "race-signal";
import type { Examination } from "../../checks/examiner.ts";
import type { Area } from "../../formula/address.ts";
import { changesBetween } from "../../workbook/diff/compare.ts";
import { isAnchor } from "../../workbook/parts/anchors.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Run } from "../run.ts";
import { sectionsOf } from "./sections.ts";
import { type NetChange, netChangeOf } from "./work.ts";

/** What code established of a run's work, and the workbook that it is true of. */
export interface Checked {
  readonly now: Snapshot;
  readonly change: NetChange;
  readonly sections: readonly Area[];
  readonly examination: Examination;
}

export async function checkInCode(run: Run): Promise<Checked> {
  const { workbook, examiner, work, signal } = run;
  const { now: targets, change } = await netChangeOf(run);
  const sections = sectionsOf(targets, change);
  const now = await workbook.read({ formats: sections, signal });
  const { before, mismatches } = work;
  const changed = { after: now, before, inverse: change.inverse, written: change.written, sections, mismatches };
  return { now, change, sections, examination: await raceSignal(examiner.examine(changed, { signal }), signal) };
}

/** Whether anyone has since changed what the workbook calculates, or undone some of the work. */
export async function isOutdated(run: Run, { now: then, change: checked }: Checked): Promise<boolean> {
  await run.workbook.read({ fresh: true, signal: run.signal });
  const { now, change } = await netChangeOf(run);
  const tabs = ({ sheets }: Snapshot) => sheets.map(({ name }) => name).join("/");
  return (
    placesOf(change) !== placesOf(checked) ||
    tabs(now) !== tabs(then) ||
    changesBetween(then, now).some((edit) => edit.kind === "set_cells" || (edit.kind === "set_name" && !isAnchor(edit)))
  );
}

const placesOf = ({ written, formatted, structural }: NetChange): string =>
  JSON.stringify([written, formatted, structural.length]);
