import { isRange, parseA1Ref, stringifyA1Ref, tokenize } from "@borgar/fx";
import { isHeading } from "../../src/analysis/structure/lines.ts";
import { cellsOf } from "../../src/analysis/structure/scan.ts";
import { linkAt } from "../../src/analysis/structure/sums.ts";
import { areaOf, cornerOf, formatCell, parseArea } from "../../src/formula/address.ts";
import { fromPattern, toPattern } from "../../src/formula/pattern.ts";
import { sizeOf, widthOf } from "../../src/formula/rect.ts";

// Each kind lists the faults that it could make in a model: the changed cells, and `also` the input that is cut off.

const isFigure = (scan, cell) => Boolean(scan.number(cell)) && !isHeading(scan, cell) && scan.rowLabel(cell) !== "";
const isRead = (scan, cell) => scan.graph.isReferenced(cell);
const standsAlone = (scan, cell) => [-1, 1].every((by) => !scan.number({ ...cell, column: cell.column + by }));

/** The filled rows that other formulas read, each as its cells. */
const rowsOf = (scan) =>
  scan.fills
    .filter(({ block, formula }) => widthOf(block) >= 3 && !formula.isConstant && !block.fills)
    .map(({ block }) => cellsOf([{ ...block, bottom: block.top }]))
    .filter((cells) => isFigure(scan, cells.at(-1)) && isRead(scan, cells.at(-1)));

const resultsOf = (scan) =>
  scan.fills
    .filter(({ block, formula }) => sizeOf(block) === 1 && !formula.isConstant && !block.fills)
    .map(({ first }) => first)
    .filter((cell) => isFigure(scan, cell) && isRead(scan, cell) && standsAlone(scan, cell));

/** To the cent, or a rate to a hundredth of a point. */
const rounded = (value) => Number(value.toFixed(Math.abs(value) < 1 ? 4 : 2));

const pasted = (scan, cells, round = (value) => value) => ({
  changes: cells.map((at) => ({ ...at, cell: { value: round(scan.number(at) ?? 0), style: scan.cell(at).style } })),
});

const withFormula = (scan, at, formula) => ({ ...at, cell: { ...scan.cell(at), formula } });

/** Changes the first token that `change` has text for, and fills that along the row. */
const refilled = (change) => (scan) =>
  rowsOf(scan).flatMap((cells) => {
    const tokens = tokenize(scan.cell(cells[0]).formula);
    const texts = tokens.map((token, index) => change(token, tokens[index - 1], tokens[index + 1]));
    const index = texts.findLastIndex((text) => typeof text === "string");
    if (index < 0) return [];
    const pattern = toPattern(tokens.map(({ value }, at) => (at === index ? texts[at] : value)).join(""), cells[0]);
    return { changes: cells.map((at) => withFormula(scan, at, fromPattern(pattern, at))) };
  });

const moved = (change) =>
  refilled((token) => {
    const reference = isRange(token) && !token.value.includes(":") ? parseA1Ref(token.value) : undefined;
    const range = reference && change(reference.range);
    return range ? stringifyA1Ref({ ...reference, range: { ...reference.range, ...range } }) : undefined;
  });

function bypassed(scan, input) {
  const isInput = (token, { sheet }) => {
    const area = isRange(token) && parseArea(token.value, sheet);
    return area && sizeOf(area) === 1 && formatCell(cornerOf(area)) === formatCell(input);
  };
  const changes = cellsOf(scan.graph.dependents(areaOf(input))).map((at) => {
    const tokens = tokenize(scan.cell(at).formula ?? "");
    if (linkAt(scan, at)?.weight === 1 && tokens.some((token) => isInput(token, at)))
      return pasted(scan, [at]).changes[0];
    return withFormula(
      scan,
      at,
      tokens.map((token) => (isInput(token, at) ? scan.number(input) : token.value)).join(""),
    );
  });
  const isCutOff = changes.length > 0 && changes.every((at) => at.cell.formula !== scan.cell(at).formula);
  return isCutOff ? { changes, also: [input] } : [];
}

const inputsOf = (scan) =>
  scan.cellsWhere(({ formula }) => !formula).filter((cell) => isFigure(scan, cell) && standsAlone(scan, cell));

export const REAL_KINDS = {
  "an input typed where it was read": (scan) => inputsOf(scan).flatMap((input) => bypassed(scan, input)),
  "a result pasted": (scan) => resultsOf(scan).map((cell) => pasted(scan, [cell])),
  "a result retyped": (scan) => resultsOf(scan).map((cell) => pasted(scan, [cell], rounded)),
  "a row retyped": (scan) => rowsOf(scan).map((cells) => pasted(scan, cells, rounded)),
  "a row without its anchor": moved(({ $left }) => $left && { $left: false, $right: false }),
  "a row held on one period": moved(({ $left }) => !$left && { $left: true, $right: true }),
  "a row off its period": moved(({ left, $left }) => !$left && { left: left + 1, right: left + 1 }),
  "a row off its line": moved(({ top }) => top > 0 && { top: top - 1, bottom: top - 1 }),
  "a row with the wrong sign": refilled(({ value }, before) =>
    before?.value === "=" ? undefined : { "+": "-", "-": "+" }[value],
  ),
};
