import { formatRect } from "../../../formula/address.ts";
import { positionsIn } from "../../../formula/rect.ts";
import { styleAt } from "../../../workbook/cells.ts";
import { requireSheet } from "../../../workbook/resolve.ts";
import { type Style, styleKey } from "../../../workbook/style.ts";
import { expectSame, type Scratch } from "./scratch.ts";

const LOOKALIKES = [
  "007",
  "1e5",
  "5%",
  "TRUE",
  "#N/A",
  "1/2",
  "2024-03-01",
  "Jan 2024",
  "=A1",
  "+x",
  "-x",
  "'quoted",
  "",
];

const EVERY_STYLE: Style = {
  numberFormat: "0.00",
  fontName: "Courier New",
  fontSize: 17,
  fontColor: "#0000FF",
  bold: true,
  italic: true,
  underline: "double",
  strikethrough: true,
  fill: "#FFF2CC",
  horizontal: "right",
  vertical: "top",
  wrap: true,
  indent: 2,
  borderTop: { line: "thin" },
  borderBottom: { line: "double", color: "#FF0000" },
  borderLeft: { line: "dashed" },
  borderRight: { line: "medium" },
  unlocked: true,
};

/** Under manual calculation a check has to ask, as verification does. */
async function calculated(scratch: Scratch, address: string) {
  const { calculation } = await scratch.workbook.read();
  if (calculation.mode === "manual") await scratch.workbook.calculate();
  return scratch.values(address);
}

/** What every host must do, as far as one scratch sheet can show. Each check keeps to cells of its own. */
export const CONTRACT: Readonly<Record<string, (scratch: Scratch) => Promise<void>>> = {
  async "values keep their types"(scratch) {
    const values = [0, -1234.5678, "Revenue", false, { error: "#N/A" }];
    await scratch.change(scratch.set("A1:E1", ...values.map((value) => ({ value }))));
    expectSame(await scratch.values("A1:E1"), values);
  },

  async "text that looks like something else stays text, also through undo"(scratch) {
    await scratch.change(scratch.set("A3:M3", ...LOOKALIKES.map((value) => ({ value }))));
    expectSame(await scratch.values("A3:M3"), LOOKALIKES);
    await scratch.change(...(await scratch.change(scratch.set("A3:M3", ...LOOKALIKES.map(() => ({ value: 1 }))))));
    expectSame(await scratch.values("A3:M3"), LOOKALIKES);
  },

  async "a null leaves its cell alone, and a blank empties it"(scratch) {
    await scratch.change(scratch.set("A5:B5", { value: 1 }, { value: 2 }), scratch.set("A5:B5", null, { value: null }));
    expectSame(await scratch.values("A5:B5"), [1, null]);
  },

  async "formulas follow their inputs"(scratch) {
    await scratch.change(scratch.set("A7:C7", { value: 2 }, { formula: "=A7*3" }, { formula: "=1/(A7-5)" }));
    await scratch.change(scratch.set("A7", { value: 5 }));
    expectSame(await calculated(scratch, "A7:C7"), [5, 15, { error: "#DIV/0!" }]);
  },

  async "cells formatted as text take formulas, numbers and text, and keep the format"(scratch) {
    await scratch.change(scratch.format("A9:C9", { numberFormat: "@" }));
    await scratch.change(scratch.set("A9:C9", { formula: "=1+1" }, { value: 7 }, { value: "007" }));
    expectSame(await calculated(scratch, "A9:C9"), [2, 7, "007"]);
    expectSame(
      (await scratch.cells("A9:C9")).map(({ style }) => style?.numberFormat),
      ["@", "@", "@"],
    );
  },

  async "a formula does not take the number format of its input"(scratch) {
    await scratch.change(scratch.format("A11", { numberFormat: "0.0%" }), scratch.set("B11", { formula: "=A11" }));
    expectSame((await scratch.cells("B11"))[0]?.style?.numberFormat ?? "General", "General");
  },

  async "a spill has an anchor and children, and undo removes both"(scratch) {
    const undo = await scratch.change(scratch.set("A13", { formula: "=SEQUENCE(2,2)" }));
    expectSame(await calculated(scratch, "A13:B14"), [1, 2, 3, 4]);
    const [anchor, child] = await scratch.cells("A13:B13");
    expectSame([anchor?.span?.rows, anchor?.span?.columns, child?.spilled, child?.formula], [2, 2, true, null]);
    await scratch.change(...undo);
    expectSame(await scratch.values("A13:B14"), [null, null, null, null]);
  },

  async "every kind of format is set, and undone"(scratch) {
    const undo = await scratch.change(scratch.format("B17", EVERY_STYLE));
    expectSame(styleKey((await scratch.cells("B17"))[0]?.style), styleKey(EVERY_STYLE));
    await scratch.change(...undo);
    expectSame(
      (await scratch.cells("A16:C18")).flatMap(({ style }) => Object.keys(style ?? {})),
      [],
    );
  },

  async "formats read the same by the calls that leave no trace"(scratch) {
    await scratch.change(scratch.format("B23:C24", EVERY_STYLE), scratch.format("D24", { bold: true }));
    const area = scratch.area("A22:E25");
    const quiet = requireSheet(
      await scratch.workbook.read({ fresh: [], formats: [area], leavesNoTrace: true }),
      area.sheet,
    );
    expectSame(
      [...positionsIn(area)].map(({ row, column }) => styleKey(styleAt(quiet, row, column))),
      (await scratch.cells("A22:E25")).map(({ style }) => styleKey(style)),
    );
  },

  async "a link is set and undone, and leaves its cell as it was"(scratch) {
    const links = [{ rect: scratch.rect("A27"), address: "https://example.com/", tip: "Source" }];
    await scratch.change(scratch.set("A27", { value: 7 }));
    const undo = await scratch.change({ kind: "set_links", area: scratch.area("A27"), links });
    expectSame([(await scratch.sheet("A27")).links, await scratch.cells("A27")], [links, [{ value: 7 }]]);
    await scratch.change(...undo);
    expectSame((await scratch.sheet("A27")).links, []);
  },

  async "white fill differs from no fill"(scratch) {
    await scratch.change(scratch.format("A20", { fill: "#FFFFFF" }));
    expectSame(
      (await scratch.cells("A20:B20")).map(({ style }) => style?.fill),
      ["#FFFFFF", null],
    );
  },

  async "a column's width is set, and undone"(scratch) {
    const width = async () => (await scratch.sheet("P1")).columnLines.get(15)?.size;
    const undo = await scratch.change({
      kind: "set_column_width",
      sheet: scratch.name,
      left: 15,
      right: 15,
      width: 90,
    });
    expectSame(Math.round(((await width()) ?? 0) / 2) * 2, 90);
    await scratch.change(...undo);
    expectSame(await width(), undefined);
  },

  async "a range can be selected"(scratch) {
    await scratch.workbook.select(scratch.area("B2:C4"));
    const selected = (await scratch.workbook.selection()).filter(({ sheet }) => sheet === scratch.name);
    expectSame(selected.map(formatRect), ["B2:C4"]);
  },

  async "a screenshot is a PNG"(scratch) {
    const { png } = await scratch.workbook.screenshot(scratch.area("A1:E7"));
    expectSame(atob(png).slice(1, 4), "PNG");
  },
};
