import { delay } from "es-toolkit";
import { PARTS_NAMESPACE } from "../../../workbook/parts/xml.ts";
import type { Bench } from "./bench.ts";

const EVENT_WAIT_MS = 1000;

/** Something about Excel that Microsoft does not document, with the answer that the simulated Excel gives. */
export interface Probe {
  readonly assumed: unknown;
  readonly observe: (bench: Bench) => Promise<unknown>;
}

export const PROBES: Readonly<Record<string, Probe>> = {
  "strings are parsed as if typed": {
    assumed: ["number", "number", "boolean"],
    async observe(bench) {
      await bench.enter("A31:C31", ["007", "5%", "TRUE"]);
      return (await bench.read("A31:C31", "values")).map((value) => typeof value);
    },
  },
  "an apostrophe keeps text as text": {
    assumed: ["007", "=1+1"],
    async observe(bench) {
      await bench.enter("A32:B32", ["'007", "'=1+1"]);
      return bench.read("A32:B32", "values");
    },
  },
  "a formula that cannot be parsed is refused": {
    assumed: "InvalidArgument",
    observe: (bench) => bench.enter("A33", ["=SUM(1"]),
  },
  "writes before a failure in the same batch stay": {
    assumed: [1],
    async observe(bench) {
      await bench.attempt("A34", (range, sheet) => {
        range.formulas = [[1]];
        sheet.getRange("B34:C34").formulas = [[1, 2, 3]];
      });
      return bench.read("A34", "values");
    },
  },
  "a spilled cell has no formula, and a value typed there blocks the spill": {
    assumed: [[""], ["#SPILL!"]],
    async observe(bench) {
      await bench.enter("A35", ["=SEQUENCE(1,2)"]);
      const child = await bench.read("B35", "formulas");
      await bench.enter("B35", [1]);
      return [child, await bench.read("A35", "values")];
    },
  },
  "a range that is partly a spill says so": {
    assumed: [null, null],
    async observe(bench) {
      await bench.enter("A36", ["=SEQUENCE(1,2)"]);
      return bench.ask("A36:D36", (range) => {
        range.load("hasSpill,savedAsArray");
        return () => [range.hasSpill, range.savedAsArray];
      });
    },
  },
  "DATE(2000,1,1) in a cell agrees with the date system that was detected": {
    assumed: true,
    async observe(bench) {
      await bench.enter("A37", ["=DATE(2000,1,1)"]);
      const { date1904 } = await bench.scratch.workbook.read();
      return (await bench.read("A37", "values"))[0] === (date1904 ? 35_064 : 36_526);
    },
  },
  "a write to the hidden part of a merge is lost": {
    assumed: [""],
    async observe(bench) {
      await bench.attempt("A38:B38", (range) => range.merge());
      await bench.enter("B38", [1]);
      return bench.read("B38", "values");
    },
  },
  "a hidden row is read with the others": {
    assumed: [1, 2],
    async observe(bench) {
      await bench.enter("A39:A40", [1], [2]);
      await bench.attempt("A40", (range) => range.set({ rowHidden: true }));
      return bench.read("A39:A40", "values");
    },
  },
  "the pattern tells no fill from white": {
    assumed: ["Solid", "None"],
    async observe(bench) {
      await bench.attempt("A41", (range) => range.format.fill.set({ color: "#FFFFFF" }));
      return (await bench.format("A41:B41", { fill: { pattern: true } })).map((format) => format?.fill?.pattern);
    },
  },
  "a border is read from both of its sides": {
    assumed: "Continuous",
    async observe(bench) {
      await bench.attempt("A42", (range) => range.format.borders.getItem("EdgeBottom").set({ style: "Continuous" }));
      return (await bench.format("A43", { borders: { style: true } }))[0]?.borders?.top?.style;
    },
  },
  "Excel respells a formula": {
    assumed: ["=SUM(A1:B1)"],
    async observe(bench) {
      await bench.enter("A44", ["=sum(a1:b1)"]);
      return bench.read("A44", "formulas");
    },
  },
  "a locked cell on a protected sheet is refused": {
    assumed: "AccessDenied",
    async observe(bench) {
      await bench.attempt("A45", (_, sheet) => sheet.protection.protect());
      return bench.enter("A45", [1]).finally(() => bench.attempt("A45", (_, sheet) => sheet.protection.unprotect()));
    },
  },
  "a custom XML part of 200 KB is kept whole": {
    assumed: true,
    observe({ link }) {
      const text = "x".repeat(200_000);
      return link.batch(({ workbook }) => {
        const part = workbook.customXmlParts.add(`<probe xmlns="${PARTS_NAMESPACE}:probe">${text}</probe>`);
        const xml = part.getXml();
        part.delete();
        return () => xml.value.includes(text);
      });
    },
  },
  "a pivot table is filled, and leaves nothing behind": {
    assumed: [true, false],
    async observe({ scratch }) {
      const layout = {
        data: scratch.reference("$A$90:$B$92"),
        rows: ["Kind"],
        columns: [],
        values: [{ field: "Sum", summary: "sum" }],
      } as const;
      const hasTotal = async () => (await scratch.values("D100:F106")).includes(5);
      await scratch.change(scratch.set("A90:B92", ...["Kind", "Sum", "a", 2, "a", 3].map((value) => ({ value }))));
      const pivot = { rect: scratch.rect("D100"), layout };
      const undo = await scratch.change({ kind: "set_pivot", sheet: scratch.name, name: "CrossfootCheck", pivot });
      const filled = await hasTotal();
      await scratch.change(...undo);
      return [filled, await hasTotal()];
    },
  },
  "a range with two validation rules says so": {
    assumed: "Inconsistent",
    async observe(bench) {
      for (const [address, source] of Object.entries({ A47: "a,b", B47: "c,d" })) {
        await bench.attempt(address, (range) =>
          range.dataValidation.set({ rule: { list: { source, inCellDropDown: true } } }),
        );
      }
      return bench.ask("A47:B47", ({ dataValidation }) => {
        dataValidation.load("type");
        return () => dataValidation.type;
      });
    },
  },
  "Excel draws a range itself": {
    assumed: "excel",
    observe: async ({ scratch }) => (await scratch.workbook.screenshot(scratch.area("A1:E7"))).drawnBy,
  },
  "our own writes are not taken for the user's": {
    assumed: ["crossfoot"],
    async observe({ scratch }) {
      await delay(EVENT_WAIT_MS);
      const authors: string[] = [];
      const stop = scratch.workbook.subscribe((event) => event.kind === "changed" && authors.push(event.by));
      await scratch
        .change(scratch.set("A46", { value: 1 }))
        .then(() => delay(EVENT_WAIT_MS))
        .finally(stop);
      return authors;
    },
  },
};
