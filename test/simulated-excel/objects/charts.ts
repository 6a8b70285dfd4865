import { enclose, heightOf, widthOf } from "../../../src/formula/rect.ts";
import { canCombine, SERIES_LISTS } from "../../../src/workbook/charts.ts";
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
const POSITIONS = { Top: ["line", "scatter"], OutsideEnd: ["column", "bar", "pie"] };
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
    const { chart } = this;
    const number = index + 1;
    const change = (fields) => chart.change({ series: this.#all.with(index, { ...this.#all[index], ...fields }) });
    const isIn = (list) => chart.held[list]?.includes(number) ?? false;
    const put = (list, isMember) => {
      const others = (chart.held[list] ?? []).filter((other) => other !== number);
      chart.change({ [list]: (isMember ? [...others, number] : others).sort((a, b) => a - b) });
    };
    const look = (key) => chart.look(`series ${number} ${key}`);
    const label = (key) => {
      const [get, set] = look(`label ${key}`);
      return [get, (value) => (isIn("labelledSeries") ? set(value) : refuse("InvalidOperation", "It has no labels."))];
    };
    const type = () => (isIn("lineSeries") ? "line" : chart.held.type);
    const place = (position) => {
      if (!POSITIONS[position].includes(type())) refuse("InvalidArgument", "This type has no such place for a label.");
      label("position")[1](position);
    };
    const methods = {
      setValues: ({ area }) => change({ values: absolute(area) }),
      setXAxisValues: ({ area }) => change({ categories: absolute(area) }),
      getDimensionDataSourceString: (dimension) =>
        this.#all[index][/^Y?Values/.test(dimension) ? "values" : "categories"]?.slice(1) ?? "",
      delete: () => {
        const renumbered = (list) => list.flatMap((other) => (other === number ? [] : other - Number(other > number)));
        const lists = SERIES_LISTS.filter((key) => chart.held[key]).map((key) => [key, renumbered(chart.held[key])]);
        chart.change({ series: this.#all.toSpliced(index, 1), ...Object.fromEntries(lists) });
      },
      dataLabels: withMembers(
        {},
        {
          ...Object.fromEntries(["showValue", "numberFormat", "linkNumberFormat"].map((key) => [key, label(key)])),
          position: [label("position")[0], place],
        },
      ),
      points: { getItemAt: (point) => ({ dataLabel: withMembers({}, { formula: label(point + 1) }) }) },
      format: {
        fill: { setSolidColor: look("fill")[1], clear: () => look("fill")[1]("none") },
        line: withMembers({}, { lineStyle: look("line") }),
      },
    };
    return withMembers(methods, {
      name: [() => this.#all[index].name ?? `Series${number}`, (name) => change({ name })],
      chartType: [
        () => wordFor(TYPES, type()),
        (word) => {
          if (![chart.held.type, "line"].includes(meaningOf(TYPES, word)))
            refuse("NotImplemented", "Only lines combine.");
          put("lineSeries", word === "Line" && chart.held.type !== "line");
        },
      ],
      axisGroup: [
        () => (isIn("secondarySeries") ? "Secondary" : "Primary"),
        (group) => {
          put("secondarySeries", group === "Secondary");
          if (chart.held.secondarySeries.length === 0) chart.change({ secondaryTitle: "", secondaryFormat: "" });
        },
      ],
      hasDataLabels: [() => isIn("labelledSeries"), (has) => put("labelledSeries", has)],
      gapWidth: look("gap"),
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
      chartType: [
        () => (this.held.lineSeries?.length ? "Invalid" : wordFor(TYPES, this.held.type)),
        (word) => {
          const type = meaningOf(TYPES, word);
          const reset = canCombine(type) ? ["lineSeries"] : ["lineSeries", "secondarySeries"];
          this.change({ type, ...Object.fromEntries(reset.filter((key) => this.held[key]).map((key) => [key, []])) });
        },
      ],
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

  /** A getter and setter for styling that no Snapshot models. It is kept in the chart's `source`. */
  look(key) {
    const all = () => JSON.parse(this.held.source ?? "{}");
    return [() => all()[key], (value) => this.change({ source: JSON.stringify({ ...all(), [key]: value }) })];
  }

  #axis(name) {
    const format = `${name}Format`;
    return withMembers(
      { title: this.#titleIn(`${name}Title`) },
      {
        numberFormat: [() => this.held[format] || "General", (code) => this.change({ [format]: code })],
        linkNumberFormat: [() => !this.held[format], (isLinked) => isLinked && this.change({ [format]: "" })],
        visible: this.look(`${name} axis`),
        tickLabelPosition: this.look(`${name} labels`),
      },
    );
  }

  get legend() {
    return withMembers({}, { visible: this.look("legend"), position: this.look("legend position") });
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
      categoryAxis: this.#axis("category"),
      valueAxis: this.#axis("value"),
      getItem: () => (this.held.secondarySeries?.length ? this.#axis("secondary") : notFound("the second axis")),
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
