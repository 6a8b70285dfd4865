import { positionsIn } from "../../../src/formula/rect.ts";
import { cellAt, withCells } from "../../../src/workbook/cells.ts";
import { findPivot } from "../../../src/workbook/edits/objects.ts";
import { resolveArea } from "../../../src/workbook/resolve.ts";
import { invalid, notFound } from "../refusal.ts";
import { Collection } from "./collection.ts";
import { absolute, meaningOf, withMembers, wordFor } from "./members.ts";

const SUMMARIES = { Sum: "sum", Count: "count", Average: "average", Min: "min", Max: "max" };
const sum = (numbers) => numbers.reduce((total, number) => total + Number(number), 0);
const SUMMARISE = {
  sum,
  count: (numbers) => numbers.length,
  average: (numbers) => sum(numbers) / numbers.length,
  min: (numbers) => Math.min(...numbers),
  max: (numbers) => Math.max(...numbers),
};

function recordsOf(book, data) {
  const area = resolveArea(book.snapshot, data);
  const sheet = book.sheet(area.sheet);
  const valuesIn = (top) =>
    [...positionsIn({ ...area, top, bottom: top })].map(({ column }) => cellAt(sheet, top, column)?.value ?? null);
  const fields = valuesIn(area.top).map(String);
  const rows = Array.from({ length: area.bottom - area.top }, (_, down) => valuesIn(area.top + 1 + down));
  return { fields, records: rows.map((row) => Object.fromEntries(fields.map((field, index) => [field, row[index]]))) };
}

/** A flat list with a row for each combination of the fields. Excel's layout is more elaborate. */
function tabulate(book, { data, rows, columns, values }) {
  const [keys, groups] = [[...rows, ...columns], new Map()];
  for (const record of recordsOf(book, data).records) {
    const label = keys.map((key) => record[key]).join(" ");
    groups.set(label, [...(groups.get(label) ?? []), record]);
  }
  const totals = (group) =>
    values.map(({ field, summary }) => SUMMARISE[summary](group.map((record) => record[field])));
  return [
    ["Labels", ...values.map(({ field }) => field)],
    ...[...groups].map(([label, group]) => [label, ...totals(group)]),
  ];
}

class Pivot {
  constructor(
    readonly worksheet,
    readonly name,
  ) {}

  get #held() {
    return findPivot(this.worksheet.sheet, this.name) ?? notFound(this.name);
  }

  get #layout() {
    return this.#held.layout ?? invalid("its source is not in this workbook");
  }

  fill(layout, { top, left } = this.#held.rect) {
    const { book, name: sheet } = this.worksheet;
    const grid = tabulate(book, layout);
    const rect = { top, left, bottom: top + grid.length - 1, right: left + grid[0].length - 1 };
    book.change({ kind: "set_pivot", sheet: book.unprotected(sheet).name, name: this.name, pivot: { rect, layout } });
    const cells = [...positionsIn(rect)].map((at) => ({
      ...at,
      cell: { value: grid[at.row - top][at.column - left] },
    }));
    book.update(withCells(book.sheet(sheet), cells));
    book.calculateUnlessManual();
  }

  #fieldsOn(axis) {
    const add = ({ name }) => {
      this.fill({ ...this.#layout, [axis]: [...this.#layout[axis], name] });
      return {};
    };
    return Object.assign(new Collection(() => this.#layout[axis].map((name) => ({ name }))), { add });
  }

  get layout() {
    return { getRange: () => this.worksheet.rangeAt(this.#held.rect) };
  }

  get hierarchies() {
    return new Collection(() => recordsOf(this.worksheet.book, this.#layout.data).fields.map((name) => ({ name })));
  }

  get rowHierarchies() {
    return this.#fieldsOn("rows");
  }

  get columnHierarchies() {
    return this.#fieldsOn("columns");
  }

  get dataHierarchies() {
    const setValues = (values) => this.fill({ ...this.#layout, values });
    const measure = ({ field, summary }, index) => {
      const set = (word) => setValues(this.#layout.values.with(index, { field, summary: meaningOf(SUMMARIES, word) }));
      return withMembers({ field: { name: field } }, { summarizeBy: [() => wordFor(SUMMARIES, summary), set] });
    };
    const list = new Collection(() => this.#layout.values.map(measure));
    const add = ({ name }) => {
      setValues([...this.#layout.values, { field: name, summary: "count" }]);
      return list.items.at(-1);
    };
    return Object.assign(list, { add });
  }

  getDataSourceString() {
    return this.#layout.data.slice(1);
  }

  delete() {
    this.worksheet.book.restructure({ kind: "set_pivot", sheet: this.worksheet.name, name: this.name, pivot: null });
  }
}

export class Pivots extends Collection {
  constructor(readonly worksheet) {
    super(() =>
      worksheet.sheet.objects.filter(({ kind }) => kind === "pivot").map(({ name }) => new Pivot(worksheet, name)),
    );
  }

  add(name, source, { area }) {
    const pivot = new Pivot(this.worksheet, name);
    pivot.fill(
      { data: source.area ? absolute(source.area) : `=${source.name}`, rows: [], columns: [], values: [] },
      area,
    );
    return pivot;
  }
}
