import { says } from "../../analysis/lexicon/lexicon.ts";
import { isDate, isYear } from "../../analysis/structure/headings.ts";
import {
  ACROSS,
  DIRECTIONS,
  type Direction,
  DOWN,
  isHeading,
  lengthOf,
  moveTo,
} from "../../analysis/structure/lines.ts";
import type { Fill, Scan } from "../../analysis/structure/scan.ts";
import { isTotal, keyOf, linkAt, membersAt } from "../../analysis/structure/sums.ts";
import { areaAt, isCall, type Reference, referencesIn } from "../../analysis/structure/term.ts";
import { type CellAddress, cornerOf, formatPosition } from "../../formula/address.ts";
import { sizeOf } from "../../formula/rect.ts";
import { throughLinks } from "../evidence/identities.ts";
import { defineRule, named, warnings } from "../rule.ts";
import { sampleOf } from "./matching/keys.ts";

const LONGEST = 2000;
const SHORTEST = 3;
/** A row of totals has one formula, over columns of different kinds. */
const MOST_TOTALS = 20;

interface List {
  readonly name: string;
  readonly cells: readonly CellAddress[];
  readonly direction: Direction;
}

function listsIn(scan: Scan, { first, formula }: Fill): List[] {
  return formula.parts.flatMap((part) => {
    const summed = part.kind === "sum" ? part.addends.filter((addend) => addend.summed).map(({ term }) => term) : [];
    const terms = isCall(part, "AVERAGE", "MEDIAN", "MAX", "LARGE", "COUNT", "STDEV") ? part.operands : summed;
    return terms.flatMap((term) => {
      const area = term.kind === "reference" ? areaAt(term, first) : undefined;
      const direction = area && sizeOf(area) > 1 && DIRECTIONS.find((way) => lengthOf(area, way.cross) === 1);
      const cells = direction ? scan.addressesIn(area).filter((cell) => scan.number(cell) !== undefined) : [];
      return direction && cells.length <= LONGEST
        ? { name: part.kind === "call" ? part.name : "SUM", cells, direction }
        : [];
    });
  });
}

function withHeading(scan: Scan, { cells: [head, ...items], direction }: List): string | undefined {
  if (!head || items.length < 2 || items.some((cell) => isHeading(scan, cell))) return undefined;
  const number = scan.number(head) ?? 0;
  const isYearOfRow =
    isYear(number) && [-1, 1].some((by) => scan.number(direction.cross.step(head, by)) === number + by);
  const heads = (isYearOfRow || isDate(scan.cell(head))) && scan.number(direction.step(head, -1)) === undefined;
  return heads ? `This takes in the heading in ${formatPosition(head)} as if it were a figure.` : undefined;
}

function withTotal(scan: Scan, { name, cells, direction }: List): string | undefined {
  const keys = new Set(cells.map(keyOf));
  const isOwnTotal = (cell: CellAddress) => {
    const isAlone = [-1, 1].every((by) => scan.formula(direction.step(cell, by)) !== scan.formula(cell));
    return isAlone && [...(membersAt(scan, cell)?.keys() ?? [])].filter((key) => keys.has(key)).length > 1;
  };
  const total = name === "SUM" ? undefined : cells.find(isOwnTotal);
  return total && `${name} takes in the total in ${formatPosition(total)} along with its items.`;
}

/** Each item is a ratio of two figures of its own record, both of which are totalled beside this. */
function ofRatios(
  scan: Scan,
  { name, cells: [item, ...others], direction }: List,
  home: CellAddress,
): string | undefined {
  const formula = item && scan.formula(item);
  if (!item || !formula || !/^(?:SUM|AVERAGE)$/.test(name) || others.some((cell) => scan.formula(cell) !== formula))
    return undefined;
  const quotient = formula.calls.find((call) => isCall(call, "/"));
  const isPlain = formula.calls.every((call) => isCall(call, "/", "IF", "IFERROR", "=", "ROUND"));
  const operands = quotient?.operands.map((operand) => referencesIn(operand)) ?? [];
  const hasTotal = (reference: Reference) => {
    const source = cornerOf(areaAt(reference, item));
    return (
      direction.axis(reference)[0].relative &&
      membersAt(scan, moveTo(source, direction, direction.index(home)))?.has(keyOf(source))
    );
  };
  const isRatio = isPlain && operands.length === 2 && operands.every((side) => side.length > 0 && side.every(hasTotal));
  return isRatio ? `This is the ${name} of ratios, which is not the ratio of the totals beside it.` : undefined;
}

/** The cell is the one before it in its line, with something added or taken off. */
function carriesOn(scan: Scan, cell: CellAddress, direction: Direction): boolean {
  const source = linkAt(scan, cell)?.cell ?? cell;
  const members = membersAt(scan, source);
  const isFlow = scan.formula(source)?.references.every((reference) => direction.axis(reference)[0].relative);
  const previous = keyOf(direction.step(cell, -1));
  return (
    isFlow === true &&
    [members, members && throughLinks(scan, members)].some((each) => each?.get(previous)?.weight === 1)
  );
}

function ofBalances(scan: Scan, { name, cells, direction }: List, { first, formula }: Fill): string | undefined {
  const isSum = name === "SUM" && isTotal(formula.term) && cells.length >= SHORTEST;
  const isBalance = isSum && cells.slice(1).every((cell) => carriesOn(scan, cell, direction));
  return isBalance && !scan.graph.isReferenced(first)
    ? "This adds up a running balance, each figure of which already holds those before it."
    : undefined;
}

/** Lines that are negative throughout carry their own sign, so taking them off adds them. */
function subtractsNegatives(scan: Scan, fill: Fill): string | undefined {
  const taken = sampleOf(fill).flatMap((cell) => {
    const members = [...(membersAt(scan, cell)?.values() ?? [])];
    const isStatement = members.every(
      (member) => member.cell.column === cell.column && (member.weight < 0 || (scan.number(member.cell) ?? 0) > 0),
    );
    return members
      .filter(({ weight }) => weight < 0)
      .map((member) => ({ ...member, isTelling: isStatement && members.some(({ weight }) => weight > 0) }));
  });
  const [sample] = taken;
  if (!sample || taken.length < 2 || says("looksBack", scan.rowLabel(sample.cell))) return undefined;
  const isNegative = taken.every(({ cell, isTelling }) => isTelling && (scan.number(cell) ?? 0) < 0);
  return isNegative
    ? `This subtracts ${named(scan, sample.cell)}, which is negative already, so it raises the result.`
    : undefined;
}

/** It starts as a running total does, and then adds the item before in place of the total so far. */
function dropsCarry(scan: Scan, { block, first }: Fill, direction: Direction): string | undefined {
  const start = linkAt(scan, direction.step(first, -1))?.cell;
  const members = start && lengthOf(block, direction) > 1 ? membersAt(scan, first) : undefined;
  const isPair =
    start &&
    members?.size === 2 &&
    [start, direction.step(start, 1)].every((cell) => members.get(keyOf(cell))?.weight === 1);
  const slides = scan.formula(first)?.references.every((reference) => direction.axis(reference)[0].relative);
  return isPair && slides ? "This starts as a running total, and then adds only two neighbouring figures." : undefined;
}

function unsoundList(scan: Scan, fill: Fill, judgesAverages = true): string | undefined {
  const problemOf = (list: List) =>
    withHeading(scan, list) ??
    withTotal(scan, list) ??
    (judgesAverages || list.name === "SUM" ? ofRatios(scan, list, fill.first) : undefined) ??
    ofBalances(scan, list, fill);
  const problem = listsIn(scan, fill).map(problemOf).find(Boolean);
  return problem && `${formatPosition(fill.first)}: ${problem}`;
}

/**
 * New totals and averages of figures that cannot be put together so.
 *
 *              2026          Margin
 *     Desks    500           =C2/B2
 *     Total    =SUM(B1:B2)   =SUM(D2:D3)    both are found. A sum of shares of one whole is left.
 */
export const unsoundTotal = defineRule({
  name: "unsound-total",
  needs: "change",
  find: (scan, { change }) =>
    warnings(change.fills, (fill) => {
      const totals = sampleOf(fill).slice(0, MOST_TOTALS);
      const ofLists = totals.map((first) => unsoundList(scan, { ...fill, first })).find(Boolean);
      return (
        ofLists ?? subtractsNegatives(scan, fill) ?? dropsCarry(scan, fill, DOWN) ?? dropsCarry(scan, fill, ACROSS)
      );
    }),
  // An average of yearly margins is a habit of the trade.
  audit: (scan) => warnings(scan.fills, (fill) => unsoundList(scan, fill, false) ?? subtractsNegatives(scan, fill)),
});
