import { range } from "es-toolkit";
import { patternAt } from "../../src/analysis/structure/patterns.ts";
import { areaOf, formatArea, parseArea } from "../../src/formula/address.ts";
import { copyFormula, mapRanges } from "../../src/formula/follow.ts";
import { contains, overlaps, rectAt } from "../../src/formula/rect.ts";
import { linesRect, stretchOf } from "../../src/formula/shift.ts";
import { moveEdits } from "../../src/tools/lowering/move.ts";
import { applyAll } from "../../src/workbook/apply.ts";
import { cellsIn, fixedSpans, isFilled, usedRect } from "../../src/workbook/cells.ts";
import { setCellsOf } from "../../src/workbook/edit.ts";
import { WorkbookError } from "../../src/workbook/errors.ts";

// Makes a later version of a real model, with a record of what was done to it.

const AXES = ["rows", "rows", "columns"];
const isBlank = (sheet, axis, first, last) =>
  first > last || ![...cellsIn(sheet, linesRect(axis, [first, last]))].some(({ cell }) => isFilled(cell));

class Reviser {
  edits = [];
  /** Each has a name, and tells whether an entry of the comparison reports it. */
  deeds = [];
  /** For each sheet and axis, the old number of each line as they stand now, or a mark for a new line. */
  #lines = new Map();
  #touched = new Set();

  constructor(old, random) {
    this.old = old;
    this.now = old;
    this.random = random;
  }

  #below = (count) => Math.floor(this.random() * count);
  #pick = (items) => items[this.#below(items.length)];
  #sheet = (id) => this.now.sheets.find((sheet) => sheet.id === id);

  #apply(edits) {
    this.now = applyAll(this.now, edits);
    this.edits.push(...edits);
  }

  /** Tries until the deed can be done. Excel refuses some, such as a move through a merged cell. */
  attempt(name) {
    for (let tries = 0; tries < 20; tries++) {
      const sheets = this.now.sheets.filter((sheet) => usedRect(sheet) && !sheet.protected);
      try {
        const isReported = sheets.length > 0 && this[name](this.#pick(sheets));
        if (isReported) return void this.deeds.push({ name, isReported, edit: this.edits.at(-1) });
      } catch (error) {
        if (!(error instanceof WorkbookError)) throw error;
      }
    }
  }

  /** Some lines in use, clear of arrays and pivot tables and of earlier deeds, with which they would make one. */
  #stretch(sheet, axis, count) {
    const [start, end] = stretchOf(usedRect(sheet), axis);
    const key = `${sheet.id} ${axis}`;
    if (!this.#lines.has(key)) this.#lines.set(key, range(end + 50));
    const [lines, first] = [this.#lines.get(key), start + 1 + this.#below(end - start - count)];
    const rect = linesRect(axis, [first, first + count - 1]);
    const around = lines.slice(first - 1, first + count + 1);
    const isClear =
      first + count <= end &&
      around.every((line, index) => line === around[0] + index && !this.#touched.has(`${key} ${line}`)) &&
      ![...fixedSpans(sheet), ...sheet.objects.filter(({ kind }) => kind === "pivot")].some(
        (fixed) => fixed.rect && overlaps(fixed.rect, linesRect(axis, [first - 1, first + count])),
      );
    return isClear ? { key, lines, first, last: first + count - 1, rect } : undefined;
  }

  /** A blank line among blank lines could have been any of them. */
  #isAt(entry, side, sheet, axis, first, count) {
    const area = entry.what === axis && parseArea(entry[side] ?? "");
    if (!area || area.sheet !== sheet.name) return false;
    const [start, end] = stretchOf(area, axis);
    const [low, high] = [Math.min(start, first), Math.max(start, first)];
    return (
      end - start + 1 === count &&
      isBlank(sheet, axis, low, high - 1) + isBlank(sheet, axis, low + count, high + count - 1) > 0
    );
  }

  insertLines(sheet) {
    const [axis, count] = [this.#pick(AXES), 1 + this.#below(3)];
    const place = this.#stretch(sheet, axis, count);
    if (!place) return undefined;
    const { lines, first, last } = place;
    this.#apply([{ kind: "insert_lines", sheet: sheet.name, axis, first, last }]);
    const mark = `new ${this.deeds.length}`;
    lines.splice(first, 0, ...range(count).map(() => mark));
    if (this.random() < 0.6) this.#fillLike(this.#sheet(sheet.id), axis, first, count);
    return (entry) =>
      entry.kind === "inserted" && this.#isAt(entry, "new", this.#sheet(sheet.id), axis, lines.indexOf(mark), count);
  }

  /** New lines get the formulas of the one before, with labels and figures of their own. */
  #fillLike(sheet, axis, first, count) {
    const key = axis === "rows" ? "row" : "column";
    const model = [...cellsIn(sheet, linesRect(axis, [first - 1, first - 1]))].filter(
      ({ cell }) => isFilled(cell) && !cell.span && !cell.spilled,
    );
    const edits = range(first, first + count).flatMap((line) =>
      model.map((from) => {
        const to = { sheet: sheet.name, row: from.row, column: from.column, [key]: line };
        const { formula, value } = from.cell;
        const typed = typeof value === "number" ? value + 1 + this.#below(50) : `New ${this.#below(1e6)}`;
        return setCellsOf(areaOf(to), () => (formula ? { formula: copyFormula(formula, from, to) } : { value: typed }));
      }),
    );
    this.#apply(edits);
  }

  deleteLines(sheet) {
    const [axis, count] = [this.#pick(AXES), 1 + this.#below(2)];
    const place = this.#stretch(sheet, axis, count);
    if (!place || sheet.tables.some(({ rect }) => axis === "rows" && contains(place.rect, rect.top, rect.left)))
      return undefined;
    this.#apply([{ kind: "delete_lines", sheet: sheet.name, axis, first: place.first, last: place.last }]);
    const [gone] = place.lines.splice(place.first, count);
    const old = this.old.sheets.find(({ id }) => id === sheet.id);
    return (entry) => entry.kind === "deleted" && this.#isAt(entry, "old", old, axis, gone, count);
  }

  /** As Excel's Insert Cut Cells, past more lines with content than are moved, so that it is plain which moved. */
  moveLines(sheet) {
    const [axis, count, past] = [this.#pick(AXES), 1 + this.#below(2), 3 + this.#below(5)];
    const place = this.#stretch(sheet, axis, count + past);
    if (!place) return undefined;
    const { key, lines, first, last } = place;
    const filled = (from, to) => range(from, to).filter((line) => !isBlank(sheet, axis, line, line)).length;
    if (filled(first, first + count) < count || filled(first + count, last + 1) <= count) return undefined;
    const name = sheet.name;
    const room = { kind: "insert_lines", sheet: name, axis, first: last + 1, last: last + count };
    const crossing = axis === "rows" ? { right: usedRect(sheet).right + 30 } : { bottom: usedRect(sheet).bottom + 30 };
    const [from, to] = [first, last + 1].map((at) => ({
      sheet: name,
      ...linesRect(axis, [at, at + count - 1]),
      ...crossing,
    }));
    const cut = moveEdits(applyAll(this.now, [room]), from, to);
    this.#apply([room, ...cut, { kind: "delete_lines", sheet: name, axis, first, last: first + count - 1 }]);
    for (const line of lines.slice(first, last + 1)) this.#touched.add(`${key} ${line}`);
    const moved = lines.splice(first, count);
    lines.splice(last + 1 - count, 0, ...moved);
    const old = formatArea({
      ...linesRect(axis, [moved[0], moved.at(-1)]),
      sheet: this.old.sheets.find(({ id }) => id === sheet.id).name,
    });
    return (entry) => entry.kind === "moved" && entry.old === old;
  }

  renameSheet(sheet) {
    const name = `Renamed ${this.deeds.length}`;
    if (sheet.name.startsWith("Renamed")) return undefined;
    this.#apply([{ kind: "rename_sheet", sheet: sheet.name, name }]);
    return (entry) => entry.kind === "renamed" && entry.old === sheet.name && entry.new === name;
  }

  moveSheet(sheet) {
    const position = this.#below(this.now.sheets.length);
    if (Math.abs(position - this.now.sheets.indexOf(sheet)) < 2 || this.deeds.some(({ name }) => name === "moveSheet"))
      return undefined;
    this.#apply([{ kind: "set_sheet", sheet: sheet.name, change: { position } }]);
    return (entry) => entry.kind === "moved" && entry.what === "sheet" && entry.new === this.#sheet(sheet.id).name;
  }

  /** A cell that both versions have, and that no deed has touched or touched the neighbours of. */
  #cell(sheet, test) {
    const isOld = (axis, line) => typeof this.#lines.get(`${sheet.id} ${axis}`)?.[line] !== "string";
    const found = this.#pick([...cellsIn(sheet)].filter(({ cell }) => !cell.span && !cell.spilled && test(cell)));
    if (!found || !isOld("rows", found.row) || !isOld("columns", found.column)) return undefined;
    if (sheet.tables.some(({ rect }) => rect.top === found.row)) return undefined;
    const keys = [-1, 0, 1].map((down) => `${sheet.id} row ${found.row + down}`);
    if (keys.some((key) => this.#touched.has(key))) return undefined;
    this.#touched.add(keys[1]);
    return { ...found, area: { sheet: sheet.name, ...rectAt(found) }, isOld };
  }

  #edited(kinds, edit, area = edit.area) {
    this.#apply([edit]);
    return (entry) => kinds.includes(entry.kind) && entry.new === formatArea(area);
  }

  input(sheet) {
    const found = this.#cell(sheet, ({ formula, value }) => !formula && typeof value === "number");
    return (
      found &&
      this.#edited(
        ["input"],
        setCellsOf(found.area, () => ({ value: found.cell.value * 1.1 + 0.01 })),
      )
    );
  }

  label(sheet) {
    const found = this.#cell(sheet, ({ formula, value }) => !formula && typeof value === "string" && value !== "");
    const value = `Reworded ${this.deeds.length}`;
    return (
      found &&
      this.#edited(
        ["label", "input"],
        setCellsOf(found.area, () => ({ value })),
      )
    );
  }

  hardcode(sheet) {
    const found = this.#cell(sheet, ({ formula, value }) => formula && typeof value === "number");
    return (
      found &&
      this.#edited(
        ["hardcode"],
        setCellsOf(found.area, () => ({ value: found.cell.value })),
      )
    );
  }

  /** One reference slips by a row. */
  reference(sheet) {
    const found = this.#cell(sheet, ({ formula }) => formula);
    let count = 0;
    const formula = mapRanges(found?.cell.formula ?? "", (reference) => {
      const { top, bottom } = reference.range;
      if (typeof top !== "number" || count++ > 0) return undefined;
      return { ...reference, range: { ...reference.range, top: top + 1, bottom: (bottom ?? top) + 1 } };
    });
    return (
      count > 0 &&
      this.#edited(
        ["formula"],
        setCellsOf(found.area, () => ({ formula })),
      )
    );
  }

  /** A new formula, filled along the row as far as the old one was. */
  fill(sheet) {
    const found = this.#cell(sheet, ({ formula, value }) => formula && typeof value === "number");
    if (!found) return undefined;
    const { row, column, cell, area, isOld } = found;
    while (patternAt(sheet, row, area.right + 1) === patternAt(sheet, row, column) && isOld("columns", area.right + 1))
      area.right++;
    const formula = `=(${cell.formula.slice(1)})*1.05`;
    const contentAt = (_, at) => ({ formula: copyFormula(formula, found, { row, column: at }) });
    return this.#edited(["formula"], setCellsOf(area, contentAt));
  }

  format(sheet) {
    const found = this.#cell(sheet, isFilled);
    return found && this.#edited(["format"], { kind: "format", area: found.area, change: { fill: "#FFFE01" } });
  }

  validation(sheet) {
    const found = this.#cell(sheet, ({ formula, value }) => !formula && typeof value === "number");
    const rule = { type: "decimal", operator: "greaterThan", formulas: ["=-7"] };
    return found && this.#edited(["validation"], { kind: "set_validation", area: found.area, rule });
  }

  hide(sheet) {
    const row = this.#cell(sheet, isFilled)?.row;
    if (row === undefined || sheet.rowLines.get(row)?.hidden) return undefined;
    const edit = {
      kind: "set_lines",
      sheet: sheet.name,
      axis: "rows",
      first: row,
      last: row,
      change: { hidden: true },
    };
    return this.#edited(["hidden"], edit, { sheet: sheet.name, ...linesRect("rows", [row, row]) });
  }

  name(sheet) {
    const [found, name] = [this.#cell(sheet, isFilled), `Added_${this.deeds.length}`];
    if (!found) return undefined;
    const formula = `=${formatArea(found.area).replace(/([A-Z]+)(\d+)$/, "$$$1$$$2")}`;
    this.#apply([{ kind: "set_name", name, definition: { formula } }]);
    return (entry) => entry.kind === "name" && entry.new === name;
  }
}

const MOVES = ["insertLines", "insertLines", "deleteLines", "deleteLines", "moveLines", "renameSheet", "moveSheet"];
const EDITS = [
  "input",
  "input",
  "input",
  "label",
  "hardcode",
  "reference",
  "fill",
  "format",
  "validation",
  "hide",
  "name",
];

/** Five changes of structure, and then eight edits. */
export function revise(old, random) {
  const reviser = new Reviser(old, random);
  for (const [names, count] of [
    [MOVES, 5],
    [EDITS, 8],
  ])
    for (const _ of range(count)) reviser.attempt(names[Math.floor(random() * names.length)]);
  return reviser;
}
