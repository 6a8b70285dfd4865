import type { CellAddress } from "../../formula/address.ts";
import { positionsIn, sizeOf } from "../../formula/rect.ts";
import { says } from "../lexicon/lexicon.ts";
import type { Scan } from "./scan.ts";
import { addendsOf, areaAt, isCall, isOneCell, numberIn, type Term } from "./term.ts";

export interface Member {
  readonly cell: CellAddress;
  /** How many times the cell is added: -1 if it is subtracted. */
  readonly weight: number;
}

/** By `keyOf` their cells. */
export type Members = Map<string, Member>;

const MOST_MEMBERS = 600;
/** Longer text is a sentence, which may mention a total without naming one. */
const LONGEST_LABEL = 80;

export const keyOf = ({ sheet, row, column }: CellAddress): string => `${row},${column},${sheet}`;

export function addMember(members: Members, cell: CellAddress, weight: number): void {
  const key = keyOf(cell);
  const net = weight + (members.get(key)?.weight ?? 0);
  if (net === 0) members.delete(key);
  else members.set(key, { cell, weight: net });
}

/** The cells that a term adds and subtracts, if that is all it does. */
export function membersOf(term: Term, home: CellAddress): Members | undefined {
  const members: Members = new Map();
  for (const { sign, term: part } of addendsOf(term)) {
    const area = part.kind === "reference" ? areaAt(part, home) : undefined;
    if (!area || members.size + sizeOf(area) > MOST_MEMBERS) return undefined;
    for (const { row, column } of positionsIn(area)) addMember(members, { sheet: area.sheet, row, column }, sign);
  }
  return members;
}

/** Adds or subtracts several cells and does nothing else. */
export function isTotal(term: Term | undefined): boolean {
  if (term?.kind !== "sum" || term.addends.some((addend) => addend.term.kind !== "reference")) return false;
  return term.addends.length > 1 || term.addends.some((addend) => addend.summed);
}

/** The members of the total or SUBTOTAL in a cell. */
export function membersAt(scan: Scan, cell: CellAddress): Members | undefined {
  const term = scan.formula(cell)?.term;
  if (!term) return undefined;
  const range = isCall(term, "SUBTOTAL") && (numberIn(term.operands[0]) ?? 0) % 100 === 9 && term.operands[1];
  if (range) return membersOf(range, cell);
  return isTotal(term) ? membersOf(term, cell) : undefined;
}

/** The one cell that a formula repeats, with either sign. */
export function linkAt(scan: Scan, cell: CellAddress): Member | undefined {
  const formula = scan.formula(cell);
  const [reference, other] = formula?.references ?? [];
  if (!formula || !reference || other || !isOneCell(reference)) return undefined;
  return membersOf(formula.term, cell)?.values().next().value;
}

export const saysTotal = (label: string): boolean => label.length < LONGEST_LABEL && says("total", label);
