import { type Check, checksOf } from "../../analysis/structure/checks.ts";
import { ACROSS } from "../../analysis/structure/lines.ts";
import { addMember, keyOf, linkAt, type Members, membersAt, membersOf } from "../../analysis/structure/sums.ts";
import { groupBy } from "../../base/lists.ts";
import type { CellAddress } from "../../formula/address.ts";
import { WHOLE_SHEET } from "../../formula/rect.ts";
import type { Value } from "../../workbook/value.ts";
import { differenceIn, expanded } from "../rules/vacuous-check.ts";
import type { Subject } from "./subject.ts";

const ASSETS = /^total assets\b/i;
const CLAIMS = /^total (?:liabilities\b.*\b(?:equity|capital)|(?:\S+ )?equity\b.*\bliabilities|l ?(?:&|and|\+) ?e)\b/i;
const FUNDING = /^(?:total )?(?:sources|uses)\b/i;
const FUNDING_REACH = 12;
const DEEPEST = 8;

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
export function isFundingTable({ scan }: Subject, { sheet, row }: CellAddress): boolean {
  const nearby = { ...WHOLE_SHEET, sheet, top: Math.max(0, row - FUNDING_REACH), bottom: row + FUNDING_REACH };
  return [...scan.cellsIn(nearby)].some(
    ({ cell }) => typeof cell.value === "string" && FUNDING.test(cell.value.trim()),
  );
}

export function throughLinks({ scan }: Subject, terms: Members): Members {
  let members = terms;
  for (let depth = 0; depth < DEEPEST; depth++) {
    members = expanded(members, (cell) => {
      const source = linkAt(scan, cell);
      return source && new Map([[keyOf(source.cell), source]]);
    });
  }
  return members;
}

function equationOf(subject: Subject, check: Check): Equation {
  const { scan } = subject;
  const { cell } = check;
  const term = scan.formula(cell)?.term;
  const terms = term && membersOf(differenceIn(term), cell);
  const [only] = terms?.size === 1 ? terms.values() : [];
  // The difference often has a row of its own, which the verdict reads.
  const inner = only && scan.formula(only.cell)?.term;
  return { cell, check, terms: (inner && membersOf(differenceIn(inner), only.cell)) || terms };
}

/** Total assets against total liabilities and equity, where a sheet has one line of each. */
function balanceSheets({ scan, affected }: Subject): Identity[] {
  return [...new Set(affected.areas.map(({ sheet }) => sheet))].flatMap((sheet): Identity[] => {
    const texts = [...scan.cellsIn({ sheet, ...WHOLE_SHEET, right: 8 })].filter(
      ({ cell }) => typeof cell.value === "string",
    );
    const [assets = [], claims = []] = [ASSETS, CLAIMS].map((words) =>
      texts.filter(({ cell }) => words.test(String(cell.value).trim())),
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

/** The identities that the work bears on: the workbook's own checks, and balance sheets that lack one. */
export function identitiesOf(subject: Subject): Identity[] {
  const { scan, affected } = subject;
  const equations = checksOf(scan.snapshot)
    .filter(({ kind }) => kind === "identity")
    .map((check) => equationOf(subject, check));
  const tested = new Set(
    equations.flatMap(({ terms }) => (terms ? [...terms.keys(), ...throughLinks(subject, terms).keys()] : [])),
  );
  const untested = balanceSheets(subject).filter((identity) => !identity.some(({ cell }) => tested.has(keyOf(cell))));
  const declared = groupBy(
    equations,
    ({ cell }) => `${cell.sheet} ${cell.row} ${scan.formula(cell)?.pattern}`,
  ).values();
  return [...declared, ...untested].filter((identity) => identity.some(({ cell }) => affected.has(cell)));
}

/**
 * The line that makes an equation hold by taking up the difference, if there is one. Within one period, a sound balance
 * sheet never cancels out, since its balances build on those of the period before.
 */
export function plugIn(subject: Subject, { terms }: Equation): CellAddress | undefined {
  const { scan } = subject;
  let members = terms && throughLinks(subject, terms);
  const sides = [...(members?.values() ?? [])].map(({ cell }) => cell);
  let plug: CellAddress | undefined;
  const open = (cell: CellAddress) => {
    const link = linkAt(scan, cell);
    const parts = membersAt(scan, cell) ?? (link && new Map([[keyOf(link.cell), link]]));
    const isSide = sides.some((side) => keyOf(side) === keyOf(cell));
    const list = [...(parts?.values() ?? [])];
    const isWithin = list.every((part) =>
      sides.some(({ sheet, column }) => sheet === part.cell.sheet && column === part.cell.column),
    );
    if (isWithin && !isSide && list.some(({ weight }) => weight < 0)) plug ??= cell;
    return isWithin ? parts : undefined;
  };
  for (let depth = 0; members && depth < DEEPEST; depth++) members = expanded(members, open);
  const cancels = members && [...members.values()].every(({ cell }) => scan.number(cell) === undefined);
  return cancels ? plug : undefined;
}
