import { memoize } from "es-toolkit";
import type { Area } from "../../formula/address.ts";
import { type Rect, WHOLE_SHEET } from "../../formula/rect.ts";
import { fixedRegion } from "../../formula/region.ts";
import { entriesBetween, spanRect } from "../../workbook/cells.ts";
import type { Cell, Row, Sheet } from "../../workbook/snapshot.ts";
import { isSnapshotCaption } from "../saved/captions.ts";
import { patternsInRow } from "../structure/patterns.ts";
import { type Link, type Links, linksOf } from "./links.ts";
import type { Home, Scope } from "./scope.ts";

/** A rectangle of formulas filled from one another. The graph's size follows the number of these, not of cells. */
export interface Block extends Area {
  readonly refers: Links;
  /** The cells that a spill, array or data table fills. Its formula is a block of one cell. */
  readonly fills: Area | undefined;
}

/** Some of a block's cells. */
export interface BlockSlice {
  readonly block: Block;
  readonly rect: Rect;
}

type Growing = { -readonly [Key in keyof Block]: Block[Key] };

const linksByPattern = new WeakMap<Scope, (key: string) => Map<string, Links>>();

/** Runs along each row, with equal runs stacked. */
export function blocksOf(scope: Scope, sheet: Sheet, { top, bottom }: Rect = WHOLE_SHEET): Block[] {
  const blocks: Growing[] = [];
  const lowest = new Map<number, Growing>();
  const linksAt = linkReader(scope, sheet);
  for (const [row, cells] of entriesBetween(sheet.rows, top, bottom)) {
    const runs: Growing[] = [];
    for (const [column, pattern] of patternsInRow(sheet, row)) {
      const cell = cells.get(column);
      if (!cell) continue;
      const refers = linksAt(cell, pattern, row, column);
      const fills = cell.span && { sheet: sheet.name, ...spanRect({ row, column, cell }) };
      const run = runs.at(-1);
      if (run?.refers === refers && run.right === column - 1 && !run.fills && !fills) run.right = column;
      else runs.push({ sheet: sheet.name, top: row, left: column, bottom: row, right: column, refers, fills });
    }
    for (const run of runs) {
      const above = lowest.get(run.left);
      const continues = above?.refers === run.refers && above.right === run.right && above.bottom === row - 1;
      if (continues && !above.fills && !run.fills) above.bottom = row;
      else {
        lowest.set(run.left, run);
        blocks.push(run);
      }
    }
  }
  return blocks;
}

function linkReader(scope: Scope, sheet: Sheet): (cell: Cell, pattern: string, row: number, column: number) => Links {
  const cacheFor = linksByPattern.get(scope) ?? memoize((_: string) => new Map<string, Links>());
  linksByPattern.set(scope, cacheFor);
  const [ordinary, others] = [cacheFor(`ordinary ${sheet.name}`), cacheFor(`other ${sheet.name}`)];
  return (cell, pattern, row, column) => {
    const home = { sheet: sheet.name, row, column };
    if (cell.mode === "data-table") return dataTableLinks(scope, cell, home);
    const known = cell.mode === "intersect" ? ordinary : others;
    const key = scope.keyOf(pattern, home);
    let links = known.get(key);
    if (!links) {
      links = linksOf(scope, cell.formula ?? "", home, cell.mode === "intersect");
      if (isSnapshotCaption(cell.formula ?? "")) links = { ...links, onlyWatches: true };
      known.set(key, links);
    }
    return links;
  };
}

/** A data table reads the row above it and the column to its left, which its formula does not say. */
function dataTableLinks(scope: Scope, cell: Cell, home: Home): Links {
  const { top, left, bottom, right } = spanRect({ ...home, cell });
  const edges = [
    { top: top - 1, left: Math.max(left - 1, 0), bottom: top - 1, right },
    { top, left: left - 1, bottom, right: left - 1 },
  ].filter((edge) => edge.top >= 0 && edge.left >= 0);
  const inputs = linksOf(scope, cell.formula ?? "", home, false);
  const headings = edges.map((edge): Link => ({ sheet: home.sheet, ...fixedRegion(edge), use: "whole" }));
  return { ...inputs, links: [...headings, ...inputs.links] };
}

/** Whether two versions of a sheet differ only in values and formats. Rows that they share are not looked into. */
export function sameFormulas(before: Sheet["rows"], after: Sheet["rows"]): boolean {
  if (before === after) return true;
  const within = (rows: Sheet["rows"], others: Sheet["rows"]) => {
    for (const [row, cells] of rows) {
      const other = others.get(row);
      if (other !== cells && !formulasWithin(cells, other)) return false;
    }
    return true;
  };
  return within(after, before) && within(before, after);
}

function formulasWithin(cells: Row, others: Row | undefined): boolean {
  for (const [column, { formula, mode, span }] of cells) {
    if (formula === undefined) continue;
    const other = others?.get(column);
    if (other?.formula !== formula || other.mode !== mode) return false;
    if (other.span?.rows !== span?.rows || other.span?.columns !== span?.columns) return false;
  }
  return true;
}
