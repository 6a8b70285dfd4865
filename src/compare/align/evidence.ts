import { sameName } from "../../formula/address.ts";
import { rangesIn } from "../../formula/follow.ts";
import { cellAt } from "../../workbook/cells.ts";
import type { Sheet } from "../../workbook/snapshot.ts";
import type { Link } from "./account.ts";
import { placeKey } from "./blocks.ts";
import type { FormulaFollower } from "./formulas.ts";
import type { SheetPair } from "./sheet-pair.ts";
import { hashText, mix, sharpened, type Tokens, tokensOf } from "./tokens.ts";

// Ways to tell formulas of one shape apart. Each can mislead, so none is used unless it makes for a shorter account.

type Rival = [old: Tokens, now: Tokens];

const OTHER_SHEET = /(?<=!)[$A-Z\d:]+/g;

export function byResults({ old, now }: SheetPair): Rival {
  const marked = (tokens: Tokens) => sharpened(tokens, (cell) => tokens.results[cell] ?? 0);
  return [marked(tokensOf(old)), marked(tokensOf(now))];
}

/** By what each formula reads on other sheets. */
export function bySources(pair: SheetPair, formulas: FormulaFollower): Rival {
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
export function byReaders({ old, now }: SheetPair, readers: readonly Link[]): Rival {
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
