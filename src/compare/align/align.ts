import { sumBy } from "es-toolkit";
import { type Area, quoteSheet } from "../../formula/address.ts";
import type { LineAxis } from "../../formula/shift.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { type Account, accountOf, type Link, repointedAmong } from "./account.ts";
import { Alignment } from "./alignment.ts";
import { byReaders, byResults, bySources } from "./evidence.ts";
import { FormulaFollower } from "./formulas.ts";
import { matchSheets } from "./kinship.ts";
import type { LineMap } from "./line-map.ts";
import { matchAxes } from "./match-axes.ts";
import { SheetPair } from "./sheet-pair.ts";
import { tokensOf } from "./tokens.ts";

/** In cells looked at, for trying insertions and deletions in other places. */
const BUDGET = 300_000;

interface Attempt {
  readonly pair: SheetPair;
  readonly alignment: Alignment;
  readonly formulas: FormulaFollower;
  readonly account: Account;
  /** With the formulas on other sheets that read this one. */
  readonly length: number;
  readonly repointed: number;
}

/** Looks for a shorter account of one sheet. */
class Search {
  best: Attempt;

  constructor(
    pair: SheetPair,
    alignment: Alignment,
    private readonly readers: readonly Link[],
  ) {
    this.best = this.attempt(pair, alignment);
  }

  withOtherEvidence(key: number | undefined): void {
    const { pair, formulas, account } = this.best;
    const rivals = [
      () => byResults(pair),
      ...(account.links.length > 0 ? [() => bySources(pair, formulas)] : []),
      ...(this.readers.length > 0 ? [() => byReaders(pair, this.readers)] : []),
    ];
    for (const tokens of rivals) if (this.best.repointed > 0) this.improves(matchAxes(...tokens(), pair.now, key));
  }

  /** A misplaced insertion or deletion leaves its first wrong formulas where it should have been. Returns what is left of the budget. */
  bySliding(budget: number): number {
    const cost = tokensOf(this.best.pair.now).tokens.length + this.readers.length;
    let left = budget;
    const slides = (axis: LineAxis) => {
      const { pair, account } = this.best;
      const hints = new Set(account.repointed.map(({ row, column }) => (axis === "rows" ? row : column)));
      for (const slid of pair[axis].slides([...hints])) {
        if (left < cost) return false;
        left -= cost;
        if (this.improves({ rows: pair.rows, columns: pair.columns, [axis]: slid })) return true;
      }
      return false;
    };
    while (this.best.repointed > 0 && (slides("columns") || slides("rows")));
    return left;
  }

  private improves(lines: Readonly<Record<LineAxis, LineMap>>): boolean {
    const { pair, alignment, length } = this.best;
    const rival = new SheetPair(pair.old, pair.now, lines, pair.isKeyed);
    const pairs = alignment.pairs.with(alignment.pairs.indexOf(pair), rival);
    const attempt = this.attempt(rival, new Alignment(alignment.old, alignment.now, pairs));
    if (attempt.length < length) this.best = attempt;
    return this.best === attempt;
  }

  private attempt(pair: SheetPair, alignment: Alignment): Attempt {
    const formulas = new FormulaFollower(alignment);
    const [account, elsewhere] = [accountOf(pair, formulas), repointedAmong(this.readers, formulas)];
    const [length, repointed] = [account.length + elsewhere, account.repointed.length + elsewhere];
    return { pair, alignment, formulas, account, length, repointed };
  }
}

/**
 * Aligns by what was typed. Lines that hold nothing but filled formulas all look alike that way, so where references
 * then seem to have changed, other alignments are tried, and the shortest account wins.
 * @param keys key columns, in the new version
 */
export function align(old: Snapshot, now: Snapshot, keys: readonly Area[]): [Alignment, FormulaFollower] {
  const keyOf = ({ name }: Sheet) => keys.find(({ sheet }) => sheet === name)?.left;
  const first = matchSheets(old, now).map(([before, after]) => {
    const key = keyOf(after);
    return new SheetPair(before, after, matchAxes(tokensOf(before), tokensOf(after), after, key), key !== undefined);
  });
  let alignment = new Alignment(old, now, first);
  let formulas = new FormulaFollower(alignment);
  const accounts = new Map(first.map((pair) => [pair.now, accountOf(pair, formulas)]));
  if (![...accounts.values()].some(({ repointed }) => repointed.length > 0)) return [alignment, formulas];
  const linksTo = (target: Sheet, source: Sheet) => {
    const prefix = `${quoteSheet(target.name)}!`;
    return source === target ? [] : (accounts.get(source)?.links ?? []).filter(({ after }) => after.includes(prefix));
  };
  const doubtful = first.filter((pair) => !pair.isInPlace || (accounts.get(pair.now)?.repointed.length ?? 0) > 1);
  // Sheets that have visibly changed shape come first, and sources before their readers. A sheet that mirrors
  // another would otherwise be bent to fit the other's mistakes.
  const depthOf = (pair: SheetPair) => sumBy(doubtful, (other) => Math.sign(linksTo(other.now, pair.now).length));
  const ordered = doubtful
    .map((pair) => ({ pair, depth: depthOf(pair) + (pair.isInPlace ? doubtful.length : 0) }))
    .sort((a, b) => a.depth - b.depth);
  let budget = BUDGET;
  for (const [index, { pair }] of ordered.entries()) {
    const search = new Search(
      pair,
      alignment,
      first.flatMap((other) => linksTo(pair.now, other.now)),
    );
    const share = budget / Math.min(ordered.length - index, 2);
    const [left, slid] = [search.bySliding(share), search.best];
    search.withOtherEvidence(keyOf(pair.now));
    budget -= share - (search.best === slid ? left : search.bySliding(left));
    ({ alignment, formulas } = search.best);
    accounts.set(pair.now, search.best.account);
  }
  return [alignment, formulas];
}
