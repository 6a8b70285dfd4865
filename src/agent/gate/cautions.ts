import { uniq, uniqBy } from "es-toolkit";
import { textsEnteringSums } from "../../analysis/preview/summed-text.ts";
import { quote } from "../../analysis/reading/notation.ts";
import { counted, messageOf, someOf } from "../../base/wording.ts";
import type { Examiner } from "../../checks/examiner.ts";
import { type CellAddress, coalesceCells, formatArea, formatCell } from "../../formula/address.ts";
import { findCell, isFilled } from "../../workbook/cells.ts";
import { valueEffect } from "../../workbook/edit.ts";
import { eachWrittenCell } from "../../workbook/moves.ts";
import { rearrangementsIn } from "../../workbook/rearrangements.ts";
import type { Transaction } from "../../workbook/transaction.ts";
import { changeText } from "./consequences.ts";

const MOST_PLACES = 6;
const MOST_EXAMPLES = 4;

const placesOf = (cells: readonly CellAddress[]): string => someOf(coalesceCells(cells).map(formatArea), MOST_PLACES);

/** A sort or a move also puts values where formulas were, but loses none. */
function overtyping({ aligned, after, edits }: Transaction): string[] {
  const typed: CellAddress[] = [];
  let lost = 0;
  eachWrittenCell(edits, (sheet, row, column) => {
    const address = { sheet, row, column };
    const [old, cell] = [findCell(aligned, address), findCell(after, address)];
    lost += Number(old?.formula !== undefined) - Number(cell?.formula !== undefined);
    if (old?.formula !== undefined && cell?.formula === undefined && isFilled(cell)) typed.push(address);
  });
  if (typed.length < 2 || lost <= 0) return [];
  return [`This types values over ${typed.length} formulas, in ${placesOf(typed)}.`];
}

function textInSums(transaction: Transaction): string[] {
  if (transaction.edits.every((edit) => valueEffect(transaction.before, edit) === "none")) return [];
  const entering = textsEnteringSums(transaction);
  if (entering.length === 0) return [];
  const texts = uniqBy(entering, formatCell).map((cell) => `${formatCell(cell)} ${quote(cell.text)}`);
  const sums = someOf(uniq(entering.map(({ sum }) => sum)).map(formatArea), MOST_EXAMPLES);
  return [`Text that looks like a number is left out of ${sums}: ${someOf(texts, MOST_EXAMPLES)}.`];
}

async function displacement(transaction: Transaction, examiner: Examiner, signal: AbortSignal): Promise<string[]> {
  const kinds = uniq(rearrangementsIn(transaction).map(({ kind }) => kind));
  if (kinds.length === 0) return [];
  const cause = kinds.join() === "insert_lines" ? "The insert" : "The new layout";
  try {
    const results = await examiner.displaced(transaction.before, transaction.edits, { signal });
    const changed = results.flatMap(({ after, ...cell }) => (after === undefined ? [] : { ...cell, after }));
    const examples = changed.slice(0, MOST_EXAMPLES).map((cell) => changeText(transaction.after, cell));
    const unknown = results.filter(({ after }) => after === undefined);
    return [
      changed.length > 0 &&
        `${cause} changes ${counted(changed.length, "result")}${changed.length > MOST_EXAMPLES ? ", such as" : ":"} ${examples.join("; ")}.`,
      unknown.length > 0 && `${cause} may change ${placesOf(unknown)}, which Crossfoot cannot calculate.`,
    ].filter((line) => line !== false);
  } catch (error) {
    signal.throwIfAborted();
    return [`${cause} may change results, and that could not be worked out: ${messageOf(error)}`];
  }
}

/** Why Approve all does not cover edits that can be undone, and that a batch run may make. */
export async function cautionsFor(transaction: Transaction, examiner: Examiner, signal: AbortSignal) {
  const displaced = await displacement(transaction, examiner, signal);
  return [...displaced, ...textInSums(transaction), ...overtyping(transaction)];
}
