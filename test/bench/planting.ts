import { isRange, parseA1Ref, stringifyA1Ref, tokenize } from "@borgar/fx";
import { patternsInRow } from "../../src/analysis/structure/patterns.ts";
import { cellsIn } from "../../src/workbook/cells.ts";

/** Rows of at least three numeric results filled from one formula, each as its cells. */
export function* filledRows(sheet) {
  for (const [row, cells] of sheet.rows) {
    let run = [];
    for (const [column, pattern] of [...patternsInRow(sheet, row), [Infinity, ""]]) {
      const cell = cells.get(column);
      if (run.length > 0 && (run[0].pattern !== pattern || run.at(-1).column !== column - 1)) {
        if (run.length >= 3) yield run;
        run = [];
      }
      if (typeof cell?.value === "number" && !cell.span && /[A-Z]\$?\d/.test(cell.formula))
        run.push({ row, column, cell, pattern });
    }
  }
}

const withFormula = (cell, formula) => (formula && formula !== cell.formula ? { ...cell, formula } : undefined);
const typed = ({ style }, value) => ({ value, style });

/** Rewrites the first token for which `change` returns text. */
function changeToken(formula, change) {
  const tokens = tokenize(formula);
  const texts = tokens.map((token, index) => change(token, tokens[index - 1], tokens[index - 2]));
  const index = texts.findIndex(Boolean);
  return index < 0 ? undefined : tokens.map((token, at) => (at === index ? texts[at] : token.value)).join("");
}

function changeRange(formula, change) {
  return changeToken(formula, (token, _, call) => {
    const reference = isRange(token) ? parseA1Ref(token.value) : undefined;
    const range = reference && change(reference.range, call?.value.toUpperCase() === "SUM");
    return range && stringifyA1Ref({ ...reference, range: { ...reference.range, ...range } });
  });
}

function shortened({ top, bottom, left, right }, isSummed, atStart) {
  if (isSummed && bottom > top) return atStart ? { top: top + 1 } : { bottom: bottom - 1 };
  if (isSummed && right > left) return atStart ? { left: left + 1 } : { right: right - 1 };
  return undefined;
}

/** Each gives the faulty cell, or undefined where the formula has no room for the fault. `coin` picks a variant. */
export const CELL_FAULTS = {
  hardcode: ({ cell }, coin) => typed(cell, coin ? cell.value : Number((cell.value * 1.07 + 1).toPrecision(4))),
  plug: ({ cell }, coin) => withFormula(cell, cell.formula + (coin ? "+250" : "-17.5")),
  sign: ({ cell }) =>
    withFormula(
      cell,
      changeToken(cell.formula, ({ value }, before) => before?.value !== "=" && { "+": "-", "-": "+" }[value]),
    ),
  period: ({ cell }, coin) =>
    withFormula(
      cell,
      changeRange(cell.formula, ({ left, right, $left, $right }) => {
        const by = coin ? 1 : -1;
        return left > 0 && !$left && !$right && { left: left + by, right: (right ?? left) + by };
      }),
    ),
  "short SUM": ({ cell }, coin) =>
    withFormula(
      cell,
      changeRange(cell.formula, (range, isSummed) => shortened(range, isSummed, coin)),
    ),
};

/** The rows of a total such as `=SUM(C5:C9)` that hold numbers, if it stands in their column and has several. */
function itemRows(sheet, { cell, column }) {
  const range = parseA1Ref(/^=\+?SUM\(([A-Z]+\d+:[A-Z]+\d+)\)$/.exec(cell.formula)?.[1] ?? "")?.range;
  if (range?.left !== column || range.right !== column) return undefined;
  const rows = [...cellsIn(sheet, range)].filter((item) => typeof item.cell.value === "number").map(({ row }) => row);
  return rows.length > 1 ? rows : undefined;
}

/** Each gives the faulty cells of a whole row of totals, or undefined. */
export const ROW_FAULTS = {
  "totals cut short": (sheet, run, coin) => {
    const rows = itemRows(sheet, run.at(-1));
    const change = rows && (coin ? { top: rows[1] } : { bottom: rows.at(-2) });
    return (
      change &&
      run.map((placed) => ({
        ...placed,
        cell: withFormula(
          placed.cell,
          changeRange(placed.cell.formula, () => change),
        ),
      }))
    );
  },
  "totals pasted as values": (sheet, run) =>
    itemRows(sheet, run.at(-1)) &&
    run.some(({ cell }) => cell.value !== 0) &&
    run.map((placed) => ({ ...placed, cell: typed(placed.cell, placed.cell.value) })),
};
