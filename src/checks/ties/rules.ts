import { heldColumns } from "../../analysis/ties/control-totals.ts";
import { type Labels, labelsAt } from "../../analysis/ties/labels.ts";
import type { Origin } from "../../analysis/ties/record.ts";
import { type Source, sourcesOf } from "../../analysis/ties/sources.ts";
import { type Tie, tiesOf } from "../../analysis/ties/ties.ts";
import { describeOrigin, labelText } from "../../analysis/ties/wording.ts";
import { digest } from "../../base/hash.ts";
import { groupBy } from "../../base/lists.ts";
import { capitalized, counted, someOf } from "../../base/wording.ts";
import { coalesceCells } from "../../formula/address.ts";
import { findAnchor } from "../../workbook/parts/anchors.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { ChangeSet } from "../change-set.ts";
import { defineRule, type Fault, type Log } from "../rule.ts";
import { describeColumn, describeTie, type Standing, standingOf } from "./describe.ts";
import { newSources } from "./new-sources.ts";

/** More faults of a kind in one source have one cause, such as the wrong page, and are told as one. */
const MOST_APART = 5;
const MOST_TOLD = 3;
const MOST_RENAMED = 40;

const tiesThatAre = (snapshot: Snapshot, standing: Standing): Tie[] =>
  [...tiesOf(snapshot).values()].filter((tie) => standingOf(snapshot, tie) === standing);

const bySource = (ties: readonly Tie[]) => [...groupBy(ties, ({ source }): Source => source).values()];

/** It outlasts a move, and not a new value, so that neither an old fault nor a dismissal hides the next. */
const identityOf = (standing: Standing, ties: readonly Tie[]): string =>
  digest([
    standing,
    ...ties.map(({ source, claim, value }) => JSON.stringify([source.origin.sha256, claim, value])).sort(),
  ]);

type Weigh = (tie: Tie) => Pick<Fault, "severity" | "ifNew">;

function* faultsOf(snapshot: Snapshot, standing: Standing, weigh: Weigh, remedy = ""): Generator<Fault> {
  const kinds = groupBy(tiesThatAre(snapshot, standing), (tie) => JSON.stringify([tie.source.anchor, weigh(tie)]));
  for (const own of kinds.values()) {
    for (const ties of own.length > MOST_APART ? [own] : own.map((tie) => [tie])) {
      const told = ties.slice(0, MOST_TOLD).map((tie) => describeTie(snapshot, tie));
      const more = ties.length > MOST_TOLD && `The same goes for ${counted(ties.length - MOST_TOLD, "more cell")}.`;
      const id = identityOf(standing, ties);
      yield {
        ...weigh(own[0]),
        areas: coalesceCells(ties.map(({ cell }) => cell)),
        message: [...told, more, remedy].filter(Boolean).join(" "),
        sharesCells: true,
        id,
        key: id,
      };
    }
  }
}

const isAsked = (change: ChangeSet | undefined, { value }: Tie): boolean =>
  typeof value === "number" && change?.request?.gives(value) === true;

/** For the verdict, of the ties that the work made or touched. Without its file, a tie is held only to its record. */
function logTies(change: ChangeSet, log: Log): void {
  const { snapshot } = change.scan;
  const made = new Set(newSources(change).map(({ anchor }) => anchor));
  const own = [...tiesOf(snapshot).values()].filter(
    ({ cell, source }) => change.written.has(cell) || made.has(source.anchor),
  );
  const tell = (origin: Origin, what: string) => {
    const where = describeOrigin(origin);
    if (origin.how === "scan") log.notChecked.push(`Not tied: ${what} read from ${where}, which is a picture.`);
    else if (change.documents?.hashes.includes(origin.sha256))
      log.checked.push(`${capitalized(what)}, against ${where}.`);
    else
      log.notChecked.push(
        `${capitalized(what)} from ${where}, against the file, which is not attached. Only the workbook's record of it was compared.`,
      );
  };
  for (const ties of groupBy(own, ({ source: { origin } }) => `${origin.sha256} ${describeOrigin(origin)}`).values())
    tell(ties[0].source.origin, counted(ties.length, "number"));
  for (const { bulk, block, origin } of sourcesOf(snapshot))
    if (bulk && block && change.written.overlaps(block.area))
      tell(origin, `the control totals of ${counted(bulk.totals.length, "column")}`);
}

const REMEDY = "Correct it, or state the page or scale that it comes from.";

/** A number that was said to come from a page which does not have it, or which code cannot read. */
export const notInSource = defineRule({
  name: "not-in-source",
  needs: "values",
  isIndirect: true,
  *find({ snapshot }, { change, log }) {
    if (change) logTies(change, log);
    yield* faultsOf(snapshot, "missing", () => ({ severity: "error" }), REMEDY);
    // Taking the citation away mends nothing while the page has another figure for that very line.
    yield* faultsOf(snapshot, "withdrawn", (tie) => ({
      severity: "warning",
      ifNew: isAsked(change, tie) ? "note" : tie.claim.named ? "error" : "warning",
    }));
    for (const ties of bySource(tiesThatAre(snapshot, "scan"))) {
      const where = describeOrigin(ties[0].source.origin);
      yield {
        severity: "note",
        ifNew: "warning",
        areas: coalesceCells(ties.map(({ cell }) => cell)),
        message: `Not tied: ${counted(ties.length, "number")} read from ${where}, which is a picture that code cannot check. Compare them with it by eye.`,
        sharesCells: true,
      };
    }
  },
});

function renamed(change: ChangeSet, standing: Standing, label: keyof Labels, how: string): Fault[] {
  const { snapshot } = change.scan;
  return bySource(tiesThatAre(snapshot, standing).filter(({ cell }) => change.written.has(cell))).map((ties) => {
    const pairs = ties.map(({ cell, source: { block }, places: [place] }) => {
      const own = block && labelsAt(block.sheet, cell.row, cell.column, snapshot.date1904);
      return [own, place].map((labels) => labelText(labels?.[label] ?? "")).join(" from ");
    });
    return {
      severity: "note",
      areas: coalesceCells(ties.map(({ cell }) => cell)),
      message: `These are in ${describeOrigin(ties[0].source.origin)} ${how}: ${someOf([...new Set(pairs)], MOST_RENAMED)}.`,
      sharesCells: true,
    };
  });
}

/** A number that is on its page, but under another line or period than its cell, or with the other sign. */
export const misreadSource = defineRule({
  name: "misread-source",
  needs: "values",
  isIndirect: true,
  *find({ snapshot }, { change }) {
    for (const doubt of ["period", "line", "sign"] as const)
      yield* faultsOf(snapshot, doubt, () => ({ severity: "warning" }));
    if (!change) return;
    // Whether "Turnover" is "Net sales" is for a reader to say, once.
    yield* renamed(change, "unlike", "line", "under other names, which code cannot compare");
    yield* renamed(
      change,
      "fiscal",
      "heading",
      "under other years, which is right only if the fiscal years are so named",
    );
  },
});

/** A cell that held a document's figure and no longer does. */
export const brokenTie = defineRule({
  name: "broken-tie",
  needs: "values",
  isIndirect: true,
  *find({ snapshot }, { change }) {
    yield* faultsOf(snapshot, "changed", (tie) => ({
      severity: "warning",
      ifNew: isAsked(change, tie) ? "note" : "warning",
    }));
    if (change) yield* faultsOf(snapshot, "rounded", () => ({ severity: "note" }));
    for (const source of sourcesOf(snapshot)) {
      const { anchor, origin } = source;
      if (!findAnchor(snapshot, anchor)) {
        const message = `The name that held the cells from ${describeOrigin(origin)} has been deleted, so they are no longer tied out.`;
        yield { severity: "warning", areas: [], message, id: anchor, key: anchor };
      }
      for (const column of heldColumns(source)) {
        const difference = column.difference();
        if (!difference) continue;
        const id = `${anchor} ${column.then.across} ${difference.now.hashes}`;
        yield {
          severity: difference.isRearranged ? "note" : "warning",
          areas: difference.cells.length > 0 ? coalesceCells(difference.cells) : [column.area],
          message: describeColumn(column, difference),
          sharesCells: true,
          id,
          key: id,
        };
      }
    }
  },
});
