import { expect, test } from "vitest";
import { element } from "../../../src/files/xlsx/xml/element.ts";
import { localWorkbook } from "../../../src/hosts/local/local-workbook.ts";
import { smallModel } from "../../support/harness.ts";
import { sessionOn } from "./sessions.ts";

const UNPRINTABLE = "a\u0001\ufffe\ud800b";
const session = async () => sessionOn(await (await localWorkbook(smallModel())).save());

test("no text or attribute is written with a character that XML forbids", () => {
  const spelled = "a_x0001__xFFFE__xD800_b😀";
  expect(element("t", { val: `${UNPRINTABLE}😀` }, `${UNPRINTABLE}😀`).toXml()).toBe(
    `<t val="${spelled}">${spelled}</t>`,
  );
});

test("a chart's number format and the sheet that it plots keep such characters", async () => {
  const { run, save } = await session();
  await run("edit_structure", { action: "rename_sheet", range: "Model", name: "A\ufffe" });
  const y_format = `0"${UNPRINTABLE}"`;
  await run("set_chart", { name: "Trend", series: ["'A\ufffe'!B2:C2"], y_format, data_labels: true });
  expect((await save()).snapshot.sheets[0].objects[0]).toMatchObject({
    valueFormat: y_format,
    series: [{ values: expect.stringContaining("A\ufffe") }],
  });
});

test.each([{ font_name: UNPRINTABLE }, { font_name: "f".repeat(32) }, { number_format: `0"${"x".repeat(253)}"` }])(
  "a format that Excel would repair is refused: %#",
  async (format) => {
    const { run } = await session();
    await expect(run("format_range", { range: "Model!B2", ...format })).rejects.toThrow(/Give up to \d+ printing/);
  },
);

test("a chart at the edge of the grid stays on it", async () => {
  const { run, save } = await session();
  await run("set_chart", { name: "Trend", series: ["Model!B2:C2"], at: "XFD1" });
  expect((await save()).snapshot.sheets[0].objects[0].rect).toMatchObject({ left: 16_376 });
});
