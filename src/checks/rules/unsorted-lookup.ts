import { evaluate, scalarOf } from "../../analysis/structure/evaluate.ts";
import type { Scan } from "../../analysis/structure/scan.ts";
import { areaAt, type Call, isCall, numberIn } from "../../analysis/structure/term.ts";
import { type Area, type CellAddress, formatArea, formatPosition } from "../../formula/address.ts";
import { heightOf, widthOf } from "../../formula/rect.ts";
import type { PlacedCell } from "../../workbook/cells.ts";
import { withLastArgument } from "../rewrite.ts";
import { defineRule, filledFrom, place } from "../rule.ts";

/** Which argument asks for an exact match, and with what. */
const EXACT: Readonly<Record<string, readonly [index: number, text: string]>> = {
  VLOOKUP: [3, "FALSE"],
  HLOOKUP: [3, "FALSE"],
  MATCH: [2, "0"],
};
/** Looking up a number beyond any real one is the idiom for "the last entry", and needs no order. */
const BEYOND_ANY = 1e10;

/** 1 if the keys must ascend, -1 if they must descend, and 0 or NaN if their order does not matter or is unknown. */
function orderNeeded(scan: Scan, { name, operands }: Call, cell: CellAddress): number {
  const mode = operands[EXACT[name]?.[0] ?? -1];
  const order = mode ? Math.sign(evaluate(scan, mode, cell)) : 1;
  return name === "MATCH" ? order : Math.abs(order);
}

function keysOf({ name }: Call, table: Area): Area {
  const isAcross = name === "HLOOKUP" || (name !== "VLOOKUP" && widthOf(table) > heightOf(table));
  return isAcross ? { ...table, bottom: table.top } : { ...table, right: table.left };
}

const collator = new Intl.Collator("en", { sensitivity: "accent" });

function firstOutOfOrder(scan: Scan, keys: Area, type: string, order: number): PlacedCell | undefined {
  const cells = [...scan.cellsIn(keys)].filter(({ cell }) => typeof cell.value === type && cell.value !== "");
  const [head, second] = cells;
  const beside = (key: PlacedCell | undefined) =>
    key && scan.number({ sheet: keys.sheet, row: key.row, column: key.column + 1 });
  const hasHeader =
    type === "string" &&
    (head?.cell.style?.bold !== second?.cell.style?.bold ||
      (beside(head) === undefined && beside(second) !== undefined));
  return cells.slice(Number(hasHeader)).find(({ cell: { value } }, index, list) => {
    const before = list[index - 1]?.cell.value ?? value;
    return (
      order * (type === "number" ? Number(value) - Number(before) : collator.compare(String(value), String(before))) < 0
    );
  });
}

/**
 * An approximate match on keys that are out of order.
 *
 *     Pear    3
 *     Apple   2
 *     Price   =VLOOKUP("Apple",A1:B2,2)    found. With FALSE as the last argument it is left.
 */
export const unsortedLookup = defineRule({
  name: "unsorted-lookup",
  needs: "values",
  *find(scan) {
    const known = new Map<string, PlacedCell | undefined>();
    for (const { block, first, formula } of scan.fills) {
      for (const call of formula.calls.filter((each) => isCall(each, "VLOOKUP", "HLOOKUP", "MATCH", "LOOKUP"))) {
        const [sought, table] = call.operands;
        const order = orderNeeded(scan, call, first);
        const isIdiom =
          (numberIn(sought) ?? 0) >= BEYOND_ANY ||
          isCall(sought, "REPT", "^") ||
          (sought?.kind === "literal" && /^z{2,}$/i.test(String(sought.value)));
        if (!order || isIdiom || table?.kind !== "reference") continue;
        const keys = keysOf(call, areaAt(table, first));
        const key = scalarOf(scan, sought, first);
        const type = typeof key === "string" ? "string" : "number";
        const name = `${formatArea(keys)} ${type} ${order}`;
        if (!known.has(name)) known.set(name, firstOutOfOrder(scan, keys, type, order));
        const stray = known.get(name);
        if (!stray) continue;
        // Bands need sorting instead, which an exact match would not fix.
        const isListed = type === "string" || [...scan.cellsIn(keys)].some(({ cell }) => cell.value === key);
        const exact = EXACT[call.name];
        const fixed = isListed && exact && withLastArgument(scan.cell(first)?.formula ?? "", call.name, ...exact);
        yield {
          severity: "warning",
          areas: [block],
          message: `${call.name} matches approximately, which needs ${place(keys, first)} in order, and ${formatPosition(stray)} is out of order. It can return the wrong entry without an error.`,
          ...(fixed && { fix: filledFrom(fixed, first) }),
        };
      }
    }
  },
});
