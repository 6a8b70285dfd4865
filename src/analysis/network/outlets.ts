import { tokenTypes } from "@borgar/fx";
import type { CellAddress } from "../../formula/address.ts";
import { bareName, type Outlet, outletsOf, significantTokens } from "../../formula/network.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { patternsInRow } from "../structure/patterns.ts";
import { cached } from "../structure/scan.ts";

export type OutletFinder = (formula: string) => Outlet[];

function namesIn(formula: string): string[] {
  const named = significantTokens(formula).filter(
    ({ type }) => type === tokenTypes.REF_NAMED || type === tokenTypes.FUNCTION,
  );
  return named.map(({ value }) => bareName(value));
}

/** Finds a formula's outlets, those that it reaches through defined names and LAMBDAs included. */
export const outletFinder = ({ names }: Snapshot): OutletFinder => finderFor(names);

const finderFor = cached((names: Snapshot["names"]): OutletFinder => {
  const byName = new Map<string, Outlet[]>();
  const find = (formula: string): Outlet[] => [
    ...outletsOf(formula),
    ...(byName.size > 0 ? namesIn(formula).flatMap((name) => byName.get(name) ?? []) : []),
  ];
  // Names can refer to one another in any order, so this goes round until it learns nothing new.
  for (let grew = true; grew; ) {
    grew = false;
    for (const { name, formula } of names) {
      const known = byName.get(name.toUpperCase()) ?? [];
      const all = new Map([...known, ...find(formula)].map((outlet) => [JSON.stringify(outlet), outlet]));
      if (all.size === known.length) continue;
      byName.set(name.toUpperCase(), [...all.values()]);
      grew = true;
    }
  }
  return find;
});

export interface StandingOutlet {
  readonly formula: string;
  readonly outlets: readonly Outlet[];
  /** Absent for a formula in a rule. */
  readonly cell?: CellAddress;
  readonly sheet: string;
}

/** The formulas in cells and rules that already lead out of the workbook. */
export const standingOutlets = cached((snapshot: Snapshot): readonly StandingOutlet[] => {
  const find = outletFinder(snapshot);
  const found: StandingOutlet[] = [];
  // A filled formula leads to the same places from every cell.
  const byPattern = new Map<string, readonly Outlet[]>();
  for (const sheet of snapshot.sheets) {
    const { name, rows, conditionalFormats, validations } = sheet;
    for (const [row, cells] of rows) {
      for (const [column, pattern] of patternsInRow(sheet, row)) {
        const formula = cells.get(column)?.formula ?? "";
        const outlets = byPattern.get(pattern) ?? find(formula);
        byPattern.set(pattern, outlets);
        if (outlets.length > 0) found.push({ formula, outlets, cell: { sheet: name, row, column }, sheet: name });
      }
    }
    for (const rule of [...conditionalFormats, ...validations.map(({ rule }) => rule)])
      for (const formula of rule.formulas) {
        const outlets = find(formula);
        if (outlets.length > 0) found.push({ formula, outlets, sheet: name });
      }
  }
  return found;
});
