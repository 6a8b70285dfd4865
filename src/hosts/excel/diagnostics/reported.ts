import { formatRect } from "../../../formula/address.ts";
import { requireSheet } from "../../../workbook/resolve.ts";
import { unlessRefused } from "../failure.ts";
import { queueRects } from "../ranges.ts";
import type { Bench } from "./bench.ts";
import type { Probe } from "./probes.ts";

function loaded<Key extends keyof Excel.Range>(bench: Bench, address: string, key: Key) {
  return bench.ask(address, (range) => {
    range.load(key);
    return () => range[key];
  });
}

const addRule = (formula: string) => (range: Excel.Range) =>
  range.conditionalFormats.add("Custom").custom.rule.set({ formula });

/** What Microsoft's tracker reports of some versions, platforms or regions. */
export const REPORTED: Readonly<Record<string, Probe>> = {
  "two conditional formats on the same cells can both be read": {
    assumed: ["A130", "A130"],
    async observe(bench) {
      for (const formula of ["=A130>0", "=A130<0"]) await bench.attempt("A130", addRule(formula));
      const { workbook, name } = bench.scratch;
      const { conditionalFormats } = requireSheet(await workbook.read({ fresh: [], details: true }), name);
      return conditionalFormats.flatMap(({ rects }) => rects.map(formatRect)).filter((place) => place === "A130");
    },
  },
  "an ordinary formula that calculates on arrays is stored as an array": {
    assumed: true,
    async observe(bench) {
      await bench.enter("A131", ["=SUM(A1:A2*2)"]);
      return loaded(bench, "A131", "savedAsArray");
    },
  },
  "but has no array formula, where Excel can be asked": {
    assumed: false,
    observe: async (bench) =>
      bench.link.supports("1.1", "ExcelApiDesktop") && Boolean(await loaded(bench, "A131", "formulaArray")),
  },
  "a formula in a table fills its column": {
    assumed: ["=1", "=1"],
    async observe(bench) {
      await bench.enter("A133:B135", ["Item", "Count"], ["a", ""], ["b", ""]);
      await bench.attempt("A133:B135", (range, sheet) => sheet.tables.add(range, true));
      await bench.enter("B134", ["=1"]);
      return bench.read("B134:B135", "formulas");
    },
  },
  "a name's formula is given in English": {
    assumed: "=SUM(0.5,1)",
    async observe(bench) {
      const outcome = await bench.attempt("A1", (_, sheet) => sheet.names.add("Probed", "=SUM(0.5,1)"));
      if (outcome !== "accepted") return outcome;
      return bench.ask("A1", (_, sheet) => {
        const item = sheet.names.getItem("Probed").load("formula");
        return () => item.formula;
      });
    },
  },
  "a list of areas is parted by commas": {
    assumed: "accepted",
    observe: (bench) => bench.attempt("A1", (_, sheet) => queueRects(sheet.getRanges("A1,C1"))),
  },
  "a name that is an error cannot be hidden": {
    assumed: "InvalidArgument",
    observe: (bench) => bench.attempt("A1", (_, sheet) => sheet.names.add("Broken", "=#REF!").set({ visible: false })),
  },
  "number formats are respelt": {
    assumed: [["0 [$€-407]", "h:mm"]],
    async observe(bench) {
      await bench.attempt("A137:B137", (range) => range.set({ numberFormat: [["0 €", "hh:mm"]] }));
      return loaded(bench, "A137:B137", "numberFormat");
    },
  },
  "a filter's criteria are rejected as they were read": {
    assumed: "InvalidArgument",
    async observe(bench) {
      await bench.enter("A139:A140", ["Count"], [1]);
      const apply = (criteria: Excel.FilterCriteria | undefined) =>
        bench.attempt("A139:A140", (range, sheet) => sheet.autoFilter.apply(range, 0, criteria));
      await apply({ filterOn: "TopItems", criterion1: "10" });
      const read = await bench.ask("A1", (_, { autoFilter }) => {
        autoFilter.load("criteria");
        return () => autoFilter.criteria[0];
      });
      return apply(read).finally(() => bench.attempt("A1", (_, sheet) => sheet.autoFilter.remove()));
    },
  },
  "the tint tells no fill from white": {
    assumed: [0, null],
    async observe(bench) {
      await bench.attempt("A142", (range) => range.format.fill.set({ color: "#FFFFFF" }));
      const formats = await bench.format("A142:B142", { fill: { tintAndShade: true } });
      return formats.map((format) => format?.fill?.tintAndShade);
    },
  },
  "emptying a cell leaves its link": {
    assumed: 1,
    async observe(bench) {
      await bench.attempt("A143", (range) => range.set({ hyperlink: { documentReference: "A1" } }));
      await bench.enter("A143", [""]);
      return (await bench.scratch.sheet("A143")).links.filter(({ rect }) => formatRect(rect) === "A143").length;
    },
  },
};

/** Calls that have been reported to be slow, or that Crossfoot makes by the thousand. */
export const TIMED: Readonly<Record<string, (bench: Bench) => Promise<unknown>>> = {
  "an empty round trip": (bench) => loaded(bench, "A1", "address"),
  "searching 1,000,000 cells for validation": (bench) =>
    unlessRefused(bench.ask("A1:CV10000", (range) => queueRects(range.getSpecialCellsOrNullObject("DataValidations")))),
  "the values of 10,000 cells": (bench) => bench.read("A1:CV100", "values"),
  "the properties of 1,000 cells": (bench) => bench.format("A1:J100", { font: { bold: true }, fill: { color: true } }),
  "the fonts of 1,000 ranges": (bench) =>
    bench.ask("A1", (_, sheet) => {
      const fonts = Array.from({ length: 1000 }, (_, row) =>
        sheet.getRangeByIndexes(row, 0, 1, 2).format.font.load("bold"),
      );
      return () => fonts.length;
    }),
  "the merges of 10,000 cells": (bench) =>
    bench.ask("A1:CV100", (range) => queueRects(range.getMergedAreasOrNullObject())),
};
