import { enclose, heightOf, widthOf } from "../../../src/formula/rect.ts";
import { findChart } from "../../../src/workbook/edits/objects.ts";
import { notFound, refuse } from "../refusal.ts";
import { Collection } from "./collection.ts";
import { absolute, meaningOf, withMembers, wordFor } from "./members.ts";

const TYPES = {
  ColumnClustered: "column",
  ColumnStacked: "stackedColumn",
  BarClustered: "bar",
  BarStacked: "stackedBar",
  Line: "line",
  Area: "area",
  Pie: "pie",
  Doughnut: "doughnut",
  XYScatter: "scatter",
  Waterfall: undefined,
};
/** Positions are given as if every cell had this size in points. */
const CELL = { width: 48, height: 15 };
const FIRST_PLACE = { top: 5, left: 5, bottom: 19, right: 12 };

class SeriesList extends Collection {
  constructor(readonly chart: Chart) {
    super(() => this.#all.map((_, index) => this.#seriesAt(index)));
  }

  get #all() {
    return this.chart.held.series ?? [];
  }

  #seriesAt(index) {
    const change = (fields) => this.chart.change({ series: this.#all.with(index, { ...this.#all[index], ...fields }) });
    const methods = {
      setValues: ({ area }) => change({ values: absolute(area) }),
      setXAxisValues: ({ area }) => change({ categories: absolute(area) }),
      getDimensionDataSourceString: (dimension) =>
        this.#all[index][/^Y?Values/.test(dimension) ? "values" : "categories"]?.slice(1) ?? "",
      delete: () => this.chart.change({ series: this.#all.toSpliced(index, 1) }),
    };
    return withMembers(methods, {
      name: [() => this.#all[index].name ?? `Series${index + 1}`, (name) => change({ name })],
    });
  }

  add(name) {
    this.chart.change({ series: [...this.#all, { ...(name && { name }), values: "={1}" }] });
    return this.items.at(-1);
  }
}

class Chart {
  #name;

  constructor(
    readonly worksheet,
    name,
  ) {
    this.#name = name;
    const rect = () => this.held.rect ?? FIRST_PLACE;
    const start = (first, last, size) => [
      () => rect()[first] * size,
      (points) =>
        this.change({
          rect: { ...rect(), [first]: points / size, [last]: points / size + rect()[last] - rect()[first] },
        }),
    ];
    const length = (first, last, size, lengthOf) => [
      () => lengthOf(rect()) * size,
      (points) => this.change({ rect: { ...rect(), [last]: rect()[first] + points / size - 1 } }),
    ];
    withMembers(this, {
      top: start("top", "bottom", CELL.height),
      left: start("left", "right", CELL.width),
      height: length("top", "bottom", CELL.height, heightOf),
      width: length("left", "right", CELL.width, widthOf),
      chartType: [() => wordFor(TYPES, this.held.type), (word) => this.change({ type: meaningOf(TYPES, word) })],
    });
  }

  get held() {
    return findChart(this.worksheet.sheet, this.#name) ?? notFound(this.#name);
  }

  change(fields) {
    const { held, worksheet } = this;
    const sheet = worksheet.book.unprotected(worksheet.name);
    const objects = sheet.objects.flatMap((object) =>
      object !== held ? object : fields ? { ...held, ...fields } : [],
    );
    worksheet.book.update({ ...sheet, objects });
  }

  #titleIn(key) {
    return withMembers(
      {},
      {
        text: [() => this.held[key] ?? "", (text) => this.change({ [key]: text })],
        visible: [
          () => !!this.held[key],
          (visible) => this.change({ [key]: visible ? this.held[key] || "Title" : "" }),
        ],
      },
    );
  }

  get name() {
    return this.#name;
  }

  set name(name) {
    this.change({ name });
    this.#name = name;
  }

  get title() {
    return this.#titleIn("title");
  }

  get axes() {
    if (["pie", "doughnut"].includes(this.held.type)) refuse("UnsupportedOperation", "This chart has no axes.");
    return {
      categoryAxis: { title: this.#titleIn("categoryTitle") },
      valueAxis: { title: this.#titleIn("valueTitle") },
    };
  }

  get series() {
    return new SeriesList(this);
  }

  setPosition(first, last) {
    this.change({ rect: enclose(first.area, last.area) });
  }

  /** A picture of the cells under it. */
  getImage() {
    return this.worksheet.rangeAt(this.held.rect ?? FIRST_PLACE).getImage();
  }

  delete() {
    this.change(null);
  }
}

export class Charts extends Collection {
  constructor(readonly worksheet) {
    super(() =>
      worksheet.sheet.objects.filter(({ kind }) => kind === "chart").map(({ name }) => new Chart(worksheet, name)),
    );
  }

  add(word, { area }) {
    const { book, name: sheet } = this.worksheet;
    const name = book.newName("Chart ");
    const chart = {
      rect: FIRST_PLACE,
      type: meaningOf(TYPES, word),
      title: "Chart Title",
      series: [{ values: absolute(area) }],
    };
    book.change({ kind: "set_chart", sheet: book.unprotected(sheet).name, name, chart });
    return new Chart(this.worksheet, name);
  }
}
