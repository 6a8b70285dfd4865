import { partition } from "es-toolkit";
import { isTolerance } from "../../analysis/structure/checks.ts";
import { isHeading } from "../../analysis/structure/lines.ts";
import { AreaSet } from "../../analysis/structure/scan.ts";
import { sourcesOf } from "../../analysis/ties/sources.ts";
import { tiesOf } from "../../analysis/ties/ties.ts";
import { typedFigureAt } from "../../analysis/ties/typed.ts";
import { exactly } from "../../analysis/ties/wording.ts";
import { counted, someOf } from "../../base/wording.ts";
import { type CellAddress, coalesceCells, formatCell } from "../../formula/address.ts";
import { covers } from "../../formula/rect.ts";
import type { ChangeSet } from "../change-set.ts";
import { entriesOf, hasNumber } from "../request/entries.ts";
import { Request } from "../request/request.ts";
import { defineRule, type Fault } from "../rule.ts";
import { newSources } from "./new-sources.ts";

const MOST_TOLD = 6;
/** Past so many typed numbers the work is moving data, and their readers are not looked at. */
const MOST_TRACED = 2_000;

interface Entry {
  readonly cell: CellAddress;
  readonly value: number;
}

/** What the work typed and did not tie, without zeros, headings, tolerances and numbers that it only moved. */
function untiedEntries(change: ChangeSet): Entry[] {
  const { scan, written, sensitivities, earlier } = change;
  const ties = tiesOf(scan.snapshot);
  const held = sourcesOf(scan.snapshot).flatMap(({ bulk, block }) => (bulk && block?.area) || []);
  const inBulk = new AreaSet(held);
  return written.areas
    .filter((area) => !held.some((block) => block.sheet === area.sheet && covers(block, area)))
    .flatMap((area) => scan.addressesIn(area))
    .flatMap((cell) => {
      const sheet = scan.sheet(cell.sheet);
      const value = sheet && typedFigureAt(sheet, cell.row, cell.column);
      if (!value || ties.has(formatCell(cell)) || inBulk.has(cell) || sensitivities.has(cell)) return [];
      return isHeading(scan, cell) || change.earlierCell(cell)?.value === value ? [] : { cell, value };
    })
    .filter(
      ({ cell, value }, at) => !hasNumber(earlier.snapshot, value) && (at >= MOST_TRACED || !isTolerance(scan, cell)),
    );
}

/** A number typed with no source while a document is attached. All are told as one, and those that the user gave not at all. */
export const unsourcedNumber = defineRule({
  name: "unsourced-number",
  needs: "change",
  *find(_, { change }) {
    const { request, documents } = change;
    if (!documents?.names.length) return;
    const own = new Request({ words: request?.asked.words ?? "" }, []);
    const derived = new Set(entriesOf(change).flatMap(({ cell, isAsked }) => (isAsked ? formatCell(cell) : [])));
    const entries = untiedEntries(change).filter(({ value }) => !own.gives(value));
    // Once a table has been imported whole, what is typed beside it is likelier an assumption than a figure from there.
    const isImported = !documents.hasPdf && newSources(change).some(({ origin }) => origin.how === "imported");
    const isExpected = documents.inUse && !isImported;
    // A figure from earlier in the conversation may be the agent's own, and one that follows from the request may do so by chance.
    const [doubtful, unexplained] = partition(
      entries,
      ({ cell, value }) => !isExpected || !request || derived.has(formatCell(cell)) || request.gives(value),
    );
    const fault = (severity: Fault["severity"], found: readonly Entry[]): Fault => {
      const told = found.slice(0, MOST_TOLD).map(({ cell, value }) => `${exactly(value)} in ${change.name(cell)}`);
      const more = found.length > told.length ? ` and ${found.length - told.length} more` : "";
      return {
        severity,
        areas: coalesceCells(found.map(({ cell }) => cell)),
        message: `${counted(found.length, "number was", "numbers were")} typed with no source, and so not tied to ${someOf(documents.names)}: ${told.join(", ")}${more}. A figure from there should cite its page, and any other is an assumption.`,
        sharesCells: true,
      };
    };
    if (unexplained.length > 0) yield fault("warning", unexplained);
    if (doubtful.length > 0) yield fault("note", doubtful);
  },
});
