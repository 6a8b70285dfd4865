import { isCall } from "../../analysis/structure/term.ts";
import { groupBy } from "../../base/lists.ts";
import { counted, someOf } from "../../base/wording.ts";
import { type CellAddress, coalesceCells, formatArea } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import { cellsIn } from "../../workbook/cells.ts";
import type { Cell, Snapshot } from "../../workbook/snapshot.ts";
import { isError } from "../../workbook/value.ts";
import type { Fact } from "../examiner.ts";
import { AreaSet, fact, type Report, type Subject } from "./subject.ts";

const MOST_PLACES = 6;
/** Counting echoes walks the graph, so only the first faults get a count. */
const MOST_COUNTED = 25;

function cellsWith<Trait>({ sheets }: Snapshot, traitOf: (cell: Cell) => Trait | undefined) {
  const found: (CellAddress & { trait: Trait })[] = [];
  for (const sheet of sheets) {
    for (const { row, column, cell } of cellsIn(sheet)) {
      const trait = traitOf(cell);
      if (trait !== undefined) found.push({ sheet: sheet.name, row, column, trait });
    }
  }
  return found;
}

/** The cells that read none of the others. In a loop of errors there is none, and then all are. */
export function sourcesAmong<Found extends CellAddress>({ scan }: Subject, cells: readonly Found[]): readonly Found[] {
  const all = new AreaSet(coalesceCells(cells));
  const sources = cells.filter((cell) => !scan.graph.precedents(cell).some(({ area }) => all.overlaps(area)));
  return sources.length > 0 ? sources : cells;
}

/** NA() is how a chart is told to leave a gap. */
const isDeliberate = ({ scan }: Subject, cell: CellAddress, error: string): boolean =>
  error === "#N/A" && scan.formula(cell)?.calls.some((call) => isCall(call, "NA")) === true;

export function errorFacts(subject: Subject): Report {
  const { scan, copy } = subject;
  const fresh = cellsWith(copy.snapshot, ({ value }) => (isError(value) ? value.error : undefined)).filter(
    (cell) => !isError(subject.earlierCell(cell)?.value),
  );
  const sources = sourcesAmong(subject, fresh);
  const reach = (cells: readonly CellAddress[]) => new AreaSet(scan.graph.downstream(coalesceCells(cells)));
  const [explained, isSource] = [reach(sources), new Set(sources)];
  const starts = fresh.filter((cell) => isSource.has(cell) || !explained.has(cell));
  const runs = groupBy(starts, (cell) => `${cell.trait} ${cell.sheet} ${scan.formula(cell)?.pattern}`);
  const facts = [...runs.values()].map((run, index) => {
    const [first] = run;
    const reached = index < MOST_COUNTED ? reach(run) : undefined;
    const echoes = fresh.filter((cell) => reached?.has(cell) && !isSource.has(cell));
    const spread = echoes.length > 0 ? `, and spreads to ${counted(echoes.length, "more cell")}` : "";
    const formula = scan.cell(first)?.formula;
    const message = `${first.trait} is new. It starts in ${subject.name(first)}${formula ? `, ${formula}` : ""}${spread}.`;
    const isMeant = echoes.length === 0 && isDeliberate(subject, first, first.trait);
    return fact("new-error", isMeant ? "suspicion" : "certain", coalesceCells(run), message);
  });
  return { facts, checked: ["New error values, on every sheet."] };
}

/** Results that the host could not calculate. The work's own make it unverifiable. */
export function uncalculatedResults(subject: Subject): { notChecked: string[]; unverifiable?: string } {
  const marked = cellsWith(subject.copy.snapshot, ({ uncalculated }) => uncalculated).filter((cell) =>
    subject.affected.has(cell),
  );
  const describe = (cells: typeof marked) =>
    someOf(
      [...groupBy(cells, ({ trait }) => trait)].map(
        ([reason, group]) => `${someOf(coalesceCells(group).map(formatArea), MOST_PLACES)} (${reason})`,
      ),
      MOST_PLACES,
      "; ",
    );
  const own = marked.filter((cell) => subject.written.has(cell));
  const others = marked.filter((cell) => !subject.written.has(cell));
  const unread = subject.copy.snapshot.unread.filter(({ area }) => subject.affected.overlaps(area));
  return {
    notChecked: [
      ...(others.length > 0 ? [`Results that could not be calculated, and may be outdated: ${describe(others)}.`] : []),
      ...unread.map(({ area, reason }) => `${formatArea(area)} was not read: ${reason}`),
    ],
    ...(own.length > 0 && { unverifiable: `Some of the work's results could not be calculated: ${describe(own)}.` }),
  };
}

/** A loop that iteration solves is legitimate, but the Reviewer should know that the work made one. */
export function circularityFacts(subject: Subject, reported: AreaSet): Fact[] {
  const cycles = subject.scan.graph.cycles();
  const old = new AreaSet(cycles.length > 0 ? coalesceCells(subject.earlier.graph.cycles().flat()) : []);
  const wasLooped = (cell: CellAddress) => {
    const origin = subject.origin(cell);
    return origin !== undefined && old.has(origin);
  };
  const fresh = cycles.filter((cycle) => !cycle.some((cell) => wasLooped(cell) || reported.has(cell)));
  const areas = coalesceCells(fresh.flat());
  const size = areas.reduce((count, area) => count + sizeOf(area), 0);
  const message = `The work makes a circular reference through ${counted(size, "cell")}. It should be intended, and have a switch.`;
  return fresh.length > 0 ? [fact("new-circularity", "suspicion", areas.slice(0, MOST_PLACES), message)] : [];
}
