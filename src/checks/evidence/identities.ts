import { says } from "../../analysis/lexicon/lexicon.ts";
import { type Check, checksOf, unwrapped } from "../../analysis/structure/checks.ts";
import { ACROSS } from "../../analysis/structure/lines.ts";
import { cached, type Scan } from "../../analysis/structure/scan.ts";
import { addMember, keyOf, linkAt, type Members, membersAt, membersOf } from "../../analysis/structure/sums.ts";
import { isCall, numberIn, type Term } from "../../analysis/structure/term.ts";
import { groupBy } from "../../base/lists.ts";
import { type Area, type CellAddress, coalesceCells } from "../../formula/address.ts";
import { WHOLE_SHEET } from "../../formula/rect.ts";
import type { PlacedCell } from "../../workbook/cells.ts";
import type { Value } from "../../workbook/snapshot.ts";

const FUNDING_REACH = 12;
const DEEPEST = 8;
const LAST_LABEL_COLUMN = 8;
const MOST_TERMS = 200;

/** One period of an identity. */
export interface Equation {
  readonly cell: CellAddress;
  /** Absent for a balance sheet that has no check of its own. */
  readonly check?: Check;
  /** The cells whose weighted sum should be nothing, if the test is that simple. */
  readonly terms: Members | undefined;
}

/** Two things that must agree in each period, whatever the inputs. */
export type Identity = readonly [Equation, ...Equation[]];

export function gapOf({ terms }: Equation, valueAt: (cell: CellAddress) => Value | undefined): number {
  let gap = terms ? 0 : Number.NaN;
  for (const { cell, weight } of terms?.values() ?? []) {
    const value = valueAt(cell);
    gap += weight * (typeof value === "number" ? value : value === null ? 0 : Number.NaN);
  }
  return gap;
}

/** In sources and uses, one source is rightly whatever the others leave. */
export function isFundingTable(scan: Scan, { sheet, row }: CellAddress): boolean {
  const nearby = { ...WHOLE_SHEET, sheet, top: Math.max(0, row - FUNDING_REACH), bottom: row + FUNDING_REACH };
  return [...scan.cellsIn(nearby)].some(
    ({ cell }) => typeof cell.value === "string" && says("funding", cell.value.trim()),
  );
}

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
function expanded(members: Members, open: (cell: CellAddress) => Members | undefined): Members {
  const result: Members = new Map();
  for (const { cell, weight } of members.values()) {
    for (const part of open(cell)?.values() ?? [{ cell, weight: 1 }])
      addMember(result, part.cell, weight * part.weight);
  }
  return result;
}

function linkMembers(scan: Scan, cell: CellAddress): Members | undefined {
  const source = linkAt(scan, cell);
  return source && new Map([[keyOf(source.cell), source]]);
}

export function throughLinks(scan: Scan, terms: Members): Members {
  let members = terms;
  for (let depth = 0; depth < DEEPEST; depth++) members = expanded(members, (cell) => linkMembers(scan, cell));
  return members;
}

export function equationOf(scan: Scan, cell: CellAddress, check?: Check): Equation {
  const term = scan.formula(cell)?.term;
  const terms = term && membersOf(differenceIn(term), cell);
  const [only] = terms?.size === 1 ? terms.values() : [];
  // The difference often has a row of its own, which the verdict reads.
  const inner = only && scan.formula(only.cell)?.term;
  return { cell, check, terms: (inner && membersOf(differenceIn(inner), only.cell)) || terms };
}

/** Total assets against total liabilities and equity, where a sheet has one line of each. */
function balanceSheets(scan: Scan): Identity[] {
  return scan.snapshot.sheets.flatMap(({ name: sheet }): Identity[] => {
    const texts: PlacedCell[] = [];
    for (const placed of scan.cellsIn({ sheet, ...WHOLE_SHEET, right: LAST_LABEL_COLUMN }))
      if (typeof placed.cell.value === "string") texts.push(placed);
    const [assets = [], claims = []] = (["totalAssets", "totalClaims"] as const).map((role) =>
      texts.filter(({ cell }) => says(role, String(cell.value).trim())),
    );
    const [[left], [right]] = [assets, claims];
    if (!left || !right || assets.length + claims.length > 2) return [];
    const [first, ...others] = [...scan.cellsIn({ ...WHOLE_SHEET, sheet, top: left.row, bottom: left.row })].flatMap(
      ({ column }) => {
        const one = { sheet, row: left.row, column };
        const other = ACROSS.step({ sheet, row: right.row, column }, right.column - left.column);
        if ([one, other].some((cell) => scan.number(cell) === undefined || scan.typedNumber(cell) !== undefined))
          return [];
        const terms: Members = new Map();
        addMember(terms, one, 1);
        addMember(terms, other, -1);
        return [{ cell: other, terms }];
      },
    );
    return first ? [[first, ...others]] : [];
  });
}

/** The workbook's own checks, a filled formula at a time, and the balance sheets that lack one. */
export const identitiesOf = cached((scan: Scan): Identity[] => {
  const equations = checksOf(scan.snapshot)
    .filter(({ kind }) => kind === "identity")
    .map((check) => equationOf(scan, check.cell, check));
  const tested = new Set(
    equations.flatMap(({ terms }) => (terms ? [...terms.keys(), ...throughLinks(scan, terms).keys()] : [])),
  );
  const untested = balanceSheets(scan).filter((identity) => !identity.some(({ cell }) => tested.has(keyOf(cell))));
  const declared = groupBy(equations, ({ cell }) => scan.formula(cell)).values();
  return [...declared, ...untested];
});

/**
 * The cell that makes an equation hold by taking up the difference, if there is one.
 *
 *     Total assets   =SUM(B1:B2)
 *     Equity         =B3-B4         the plug: opening up B6 leaves B3 - B3
 *     Total claims   =B4+B5
 *
 * A sound balance sheet also cancels out if both sides are followed to their sources, so only one is opened at a time.
 */
export function plugIn(scan: Scan, { terms }: Equation): CellAddress | undefined {
  if (!terms) return undefined;
  const members = throughLinks(scan, terms);
  for (const sign of [1, -1]) {
    const other = new Set([...members].flatMap(([key, { weight }]) => (weight * sign > 0 ? key : [])));
    let [rest, plug]: [Members, CellAddress | undefined] = [members, undefined];
    for (let depth = 0; depth < DEEPEST && rest.size > 0 && rest.size < MOST_TERMS; depth++) {
      rest = expanded(rest, (cell) => {
        const parts = other.has(keyOf(cell)) ? undefined : (membersAt(scan, cell) ?? linkMembers(scan, cell));
        const subtracts = [...(parts?.values() ?? [])].some(({ weight }) => weight < 0);
        if (depth > 0 && subtracts && [...(parts?.keys() ?? [])].some((key) => other.has(key))) plug ??= cell;
        return parts;
      });
      if (plug && [...rest.values()].every(({ cell }) => scan.number(cell) === undefined)) return plug;
    }
  }
  return undefined;
}

export const lastOf = (identity: Identity): Equation => identity.at(-1) ?? identity[0];

export const areasOfIdentity = (identity: Identity): Area[] => coalesceCells(identity.map(({ cell }) => cell));
