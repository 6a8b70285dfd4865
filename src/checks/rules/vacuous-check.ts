import { checksOf, saysCheck, unwrapped } from "../../analysis/structure/checks.ts";
import type { Scan } from "../../analysis/structure/scan.ts";
import { addMember, keyOf, linkAt, type Members, membersAt, membersOf } from "../../analysis/structure/sums.ts";
import { isCall, numberIn, type Term } from "../../analysis/structure/term.ts";
import { groupBy } from "../../base/lists.ts";
import { type CellAddress, coalesceCells, formatCell } from "../../formula/address.ts";
import type { Row } from "../../workbook/snapshot.ts";
import { spell } from "../difference.ts";
import type { Fault, Rule } from "../fault.ts";

const DEEPEST = 4;

/** The difference that a check expects to be nothing. */
export function differenceIn(term: Term): Term {
  const inner = unwrapped(term);
  const [left, right] = inner.kind === "call" ? inner.operands : [];
  if (!left || !isCall(inner, "IF", "IFERROR", "=", "<>", "<", "<=", ">", ">=")) return inner;
  if (!right || !isCall(inner, "=", "<>") || numberIn(right) === 0) return differenceIn(left);
  const side = (part: Term, sign: number) => {
    const whole = unwrapped(part);
    return whole.kind === "sum"
      ? whole.addends.map((addend) => ({ ...addend, sign: sign * addend.sign }))
      : [{ sign, term: whole, summed: false }];
  };
  return { kind: "sum", addends: [...side(left, 1), ...side(right, -1)] };
}

/** Replaces each member by what it adds up or repeats, where `open` says how. */
export function expanded(members: Members, open: (cell: CellAddress) => Members | undefined): Members {
  const result: Members = new Map();
  for (const { cell, weight } of members.values()) {
    for (const part of open(cell)?.values() ?? [{ cell, weight: 1 }])
      addMember(result, part.cell, weight * part.weight);
  }
  return result;
}

/**
 * A balance sheet that is right also cancels out if every flow is followed to its source. So only one side is opened
 * up, to see whether it is worked out from the other.
 */
function whyVacuous(scan: Scan, cell: CellAddress, term: Term): string | undefined {
  const [, yes, no] = isCall(term, "IF") ? term.operands : [];
  if (yes && no && spell(yes, cell) === spell(no, cell)) return "it shows the same either way";
  const compared = membersOf(differenceIn(term), cell);
  if (!compared) return undefined;
  if (compared.size === 0) return "it compares a figure with itself";
  const link = (each: CellAddress): Members | undefined => {
    const source = linkAt(scan, each);
    return source && new Map([[keyOf(source.cell), source]]);
  };
  let members = compared;
  for (let depth = 0; depth < DEEPEST; depth++) members = expanded(members, link);
  if (members.size === 0) return "one side only repeats the other";
  for (const sign of [1, -1]) {
    const other = new Set([...members].flatMap(([key, { weight }]) => (weight * sign > 0 ? key : [])));
    let [rest, plug]: [Members, CellAddress | undefined] = [members, undefined];
    for (let depth = 0; depth < DEEPEST && rest.size > 0 && rest.size < 200; depth++) {
      rest = expanded(rest, (each) => {
        const parts = other.has(keyOf(each)) ? undefined : (membersAt(scan, each) ?? link(each));
        const isPlug =
          parts &&
          [...parts.values()].some(({ weight }) => weight < 0) &&
          [...parts.keys()].some((key) => other.has(key));
        if (isPlug && depth > 0) plug ??= each;
        return parts;
      });
      if (plug && cancels(scan, rest)) return `${formatCell(plug)} is a plug, worked out from the other side`;
    }
  }
  return undefined;
}

const cancels = (scan: Scan, members: Members): boolean =>
  [...members.values()].every(({ cell }) => scan.number(cell) === undefined);

function mentionsCheck(cells: Row): boolean {
  for (const { value } of cells.values())
    if (value !== null) return typeof value === "string" && /check\W*$/i.test(value) && saysCheck(value);
  return false;
}

/** A line that calls itself a check and has its verdict typed in. */
function* typedVerdicts(scan: Scan): Generator<Fault> {
  for (const { name: sheet, rows } of scan.snapshot.sheets) {
    for (const [row, cells] of rows) {
      if (!mentionsCheck(cells)) continue;
      const others = [...cells].filter(([, { value }]) => value !== null).slice(1);
      const isTyped = others.every(
        ([column, { value }]) =>
          /^(?:0|ok|true|pass|balanced)$/i.test(String(value)) &&
          (scan.formula({ sheet, row, column })?.isConstant ?? true),
      );
      const areas = coalesceCells(others.map(([column]) => ({ sheet, row, column })));
      if (isTyped && areas.length > 0)
        yield { severity: "warning", areas, message: "This check cannot fail: its result is typed in." };
    }
  }
}

export const vacuousCheck: Rule = {
  name: "vacuous-check",
  *find(scan) {
    const checks = checksOf(scan.snapshot).filter(({ kind, passing }) => kind === "identity" && passing !== false);
    for (const [formula, run] of groupBy(checks, ({ cell }) => scan.formula(cell))) {
      const { cell } = run.at(-1) ?? run[0];
      const reason = formula && whyVacuous(scan, cell, formula.term);
      if (reason)
        yield {
          severity: "warning",
          areas: coalesceCells(run.map((check) => check.cell)),
          message: `This check cannot fail: ${reason}.`,
        };
    }
    yield* typedVerdicts(scan);
  },
};
