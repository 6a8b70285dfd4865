import { sumBy } from "es-toolkit";
import { type Area, quoteSheet, sameName } from "../../formula/address.ts";
import { rangesIn } from "../../formula/follow.ts";
import { cellAt } from "../../workbook/cells.ts";
import type { Sheet, Snapshot } from "../../workbook/snapshot.ts";
import { accountOf, type Link, repointedAmong } from "./account.ts";
import { Alignment } from "./alignment.ts";
import { placeKey } from "./blocks.ts";
import { FormulaFollower } from "./formulas.ts";
import { matchSheets } from "./kinship.ts";
import { SheetPair } from "./sheet-pair.ts";
import { hashText, mix, sharpened, type Tokens, tokensOf } from "./tokens.ts";

type Rival = [old: Tokens, now: Tokens];

const OTHER_SHEET = /(?<=!)[$A-Z\d:]+/g;

function byResults({ old, now }: SheetPair): Rival {
  const marked = (tokens: Tokens) => sharpened(tokens, (cell) => tokens.results[cell] ?? 0);
  return [marked(tokensOf(old)), marked(tokensOf(now))];
}

/** By what each formula reads on other sheets. */
function bySources(pair: SheetPair, formulas: FormulaFollower): Rival {
  const marked = (sheet: Sheet, follow: (formula: string) => string) => {
    const tokens = tokensOf(sheet);
    return sharpened(tokens, (cell) => {
      const formula = cellAt(sheet, tokens.rows[cell] ?? 0, tokens.columns[cell] ?? 0)?.formula ?? "";
      return hashText((formula.includes("!") && follow(formula).match(OTHER_SHEET)?.join()) || "");
    });
  };
  return [marked(pair.old, (formula) => formulas.follow(formula, { pair })), marked(pair.now, String)];
}

/** By the formulas on other sheets that read each cell. */
function byReaders({ old, now }: SheetPair, readers: readonly Link[]): Rival {
  const marked = (sheet: Sheet, side: "before" | "after") => {
    const [tokens, marks] = [tokensOf(sheet), new Map<number, number>()];
    readers.forEach((link, reader) => {
      rangesIn(link[side]).forEach(({ sheet: name = "", range }, index) => {
        if (sameName(name, sheet.name)) marks.set(placeKey(range.top ?? 0, range.left ?? 0), mix(reader, index));
      });
    });
    return sharpened(tokens, (cell) => marks.get(placeKey(tokens.rows[cell] ?? 0, tokens.columns[cell] ?? 0)) ?? 0);
  };
  return [marked(old, "before"), marked(now, "after")];
}

/**
 * Aligns by what was typed. Lines that hold nothing but filled formulas all look alike that way, so where references
 * then seem to have changed, other evidence is tried, and the shortest account wins.
 * @param keys key columns, in the new version
 */
export function align(old: Snapshot, now: Snapshot, keys: readonly Area[]): [Alignment, FormulaFollower] {
  const keyOf = ({ name }: Sheet) => keys.find(({ sheet }) => sheet === name)?.left;
  const first = matchSheets(old, now).map(([before, after]) => new SheetPair(before, after, keyOf(after)));
  let alignment = new Alignment(old, now, first);
  let formulas = new FormulaFollower(alignment);
  const accounts = new Map(first.map((pair) => [pair.now, accountOf(pair, formulas)]));
  if (![...accounts.values()].some(({ repointed }) => repointed > 0)) return [alignment, formulas];
  const linksTo = (target: Sheet, source: Sheet) => {
    const prefix = `${quoteSheet(target.name)}!`;
    return source === target ? [] : (accounts.get(source)?.links ?? []).filter(({ after }) => after.includes(prefix));
  };
  const doubtful = first.filter((pair) => !pair.isInPlace || (accounts.get(pair.now)?.repointed ?? 0) > 1);
  // Sources come first. A sheet that mirrors another would otherwise be bent to fit the other's mistakes.
  const depthOf = (pair: SheetPair) => sumBy(doubtful, (other) => Math.sign(linksTo(other.now, pair.now).length));
  const ordered = doubtful.map((pair) => ({ pair, depth: depthOf(pair) })).sort((a, b) => a.depth - b.depth);
  for (let { pair } of ordered) {
    const readers = first.flatMap((other) => linksTo(pair.now, other.now));
    const weigh = (one: SheetPair, follower: FormulaFollower) => {
      const [account, elsewhere] = [accountOf(one, follower), repointedAmong(readers, follower)];
      return { account, length: account.length + elsewhere, repointed: account.repointed + elsewhere };
    };
    let best = weigh(pair, formulas);
    const rivals = [
      () => byResults(pair),
      ...(best.account.links.length > 0 ? [() => bySources(pair, formulas)] : []),
      ...(readers.length > 0 ? [() => byReaders(pair, readers)] : []),
    ];
    for (const tokens of rivals) {
      if (best.repointed === 0) break;
      const rival = new SheetPair(pair.old, pair.now, keyOf(pair.now), tokens());
      const tried = new Alignment(old, now, alignment.pairs.with(alignment.pairs.indexOf(pair), rival));
      const follower = new FormulaFollower(tried);
      const weighed = weigh(rival, follower);
      if (weighed.length < best.length) [pair, alignment, formulas, best] = [rival, tried, follower, weighed];
    }
    accounts.set(pair.now, best.account);
  }
  return [alignment, formulas];
}
