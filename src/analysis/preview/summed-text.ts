import { groupBy } from "../../base/lists.ts";
import { type Area, areaOf, type CellAddress, coalesceCells, cornerOf, formatCell } from "../../formula/address.ts";
import { sweep } from "../../formula/region.ts";
import { type Expression, functionName, parseFormula } from "../../formula/syntax.ts";
import { cachedByRows, findCell } from "../../workbook/cells.ts";
import { looksTyped } from "../../workbook/looks-typed.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import type { Transaction } from "../../workbook/transaction.ts";
import type { Block } from "../graph/blocks.ts";
import { graphOf } from "../graph/graph.ts";
import { linksOf } from "../graph/links.ts";
import { RectIndex } from "../graph/rect-index.ts";

export interface SummedText extends CellAddress {
  readonly text: string;
  /** The formulas that pass over it. */
  readonly sum: Area;
}

/** The functions that pass over text in a range, where arithmetic would convert it. */
const SKIPS_TEXT =
  /^(SUM(IFS?|PRODUCT|SQ)?|AVERAGE(IFS?)?|SUBTOTAL|AGGREGATE|(MIN|MAX)(IFS)?|MEDIAN|PRODUCT|NPV|M?IRR)$/;

/** A criterion matches text and numbers alike. */
function summedArguments<Part>(name: string, parts: readonly Part[]): readonly Part[] {
  if (!SKIPS_TEXT.test(name)) return [];
  if (name.endsWith("IFS")) return parts.slice(0, 1);
  return name.endsWith("IF") ? parts.slice(parts.length > 2 ? 2 : 0).slice(0, 1) : parts;
}

function partsOf(node: Expression): readonly (Expression | null)[] {
  if (node.type === "LetExpression") return [...node.declarations.map(({ init }) => init), node.body];
  if (node.type === "LambdaExpression") return [node.body];
  return "arguments" in node ? node.arguments : [];
}

function summedReferences(formula: string): string[] {
  const found: string[] = [];
  const pending = [parseFormula(formula) ?? null];
  for (const node of pending) {
    if (!node) continue;
    const summed = node.type === "CallExpression" ? summedArguments(functionName(node) ?? "", node.arguments) : [];
    for (const part of summed) if (part?.type === "ReferenceIdentifier") found.push(part.value);
    pending.push(...partsOf(node));
  }
  return found;
}

function summedAreas(snapshot: Snapshot, block: Block): Area[] {
  const home = cornerOf(block);
  return summedReferences(findCell(snapshot, home)?.formula ?? "")
    .flatMap((reference) => linksOf(graphOf(snapshot).scope, `=${reference}`, home, false).links)
    .map((link) => ({ sheet: link.sheet, ...sweep(link, block) }));
}

const numericTexts = cachedByRows((rows) => {
  const found: { row: number; column: number; text: string }[] = [];
  for (const [row, cells] of rows) {
    for (const [column, { value: text, formula, spilled }] of cells) {
      // Parsing is slow, and a text with a letter is seldom a number.
      if (typeof text !== "string" || formula !== undefined || spilled || /\p{L}/u.test(text)) continue;
      if (looksTyped(text.trim()) === "a number") found.push({ row, column, text });
    }
  }
  return found;
});

function summedTexts(snapshot: Snapshot): SummedText[] {
  const texts = snapshot.sheets.flatMap((sheet) => numericTexts(sheet).map((one) => ({ ...one, sheet: sheet.name })));
  if (texts.length === 0) return [];
  const index = new RectIndex(texts, areaOf);
  const readers = coalesceCells(texts).flatMap((area) => graphOf(snapshot).readers(area));
  return [...new Set(readers.map(({ block }) => block))].flatMap((sum) => {
    const within = summedAreas(snapshot, sum).flatMap((area) =>
      index.search(area).filter(({ sheet }) => sheet === area.sheet),
    );
    return [...new Set(within)].map((text) => ({ ...text, sum }));
  });
}

/** Text that looks like a number, and that a batch puts in a sum or writes a sum over. One that only moves is left. */
export function textsEnteringSums(transaction: Transaction): SummedText[] {
  const now = summedTexts(transaction.after);
  if (now.length === 0) return [];
  const known = groupBy(summedTexts(transaction.aligned), ({ text }) => text);
  const keyOf = (one: SummedText) => `${formatCell(one)} ${formatCell(cornerOf(one.sum))}`;
  return [...groupBy(now, ({ text }) => text)].flatMap(([text, all]) => {
    const old = known.get(text) ?? [];
    const keys = new Set(old.map(keyOf));
    return all.length > old.length ? all.filter((one) => !keys.has(keyOf(one))) : [];
  });
}
