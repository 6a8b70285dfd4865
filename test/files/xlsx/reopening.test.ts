import { unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { deleting } from "../../support/line-edits.ts";
import { links, SHEET, unzip, zip } from "./files.ts";
import { modelled } from "./modelled.ts";
import { richFile } from "./rich-file.ts";
import { sessionOn } from "./sessions.ts";

const PRINT =
  '<pageSetup orientation="landscape" paperSize="9"/><headerFooter><oddFooter>&amp;P</oddFooter></headerFooter>';
const SORT = '<sortState ref="A2:B3"><sortCondition ref="B2:B3"/></sortState>';
const LOGO = new Uint8Array([0x89, 0x50, 0x4e, 0x47, 0, 0xff, 0xfe]);
const corner = (name, row) =>
  `<xdr:${name}><xdr:col>13</xdr:col><xdr:colOff>0</xdr:colOff><xdr:row>${row}</xdr:row><xdr:rowOff>90</xdr:rowOff></xdr:${name}>`;
const PICTURE = `<xdr:twoCellAnchor>${corner("from", 3)}${corner("to", 8)}<xdr:pic><xdr:nvPicPr><xdr:cNvPr id="9" name="Logo"/></xdr:nvPicPr><xdr:blipFill><a:blip r:embed="rId2"/></xdr:blipFill></xdr:pic><xdr:clientData/></xdr:twoCellAnchor>`;

/** The rich file, with print settings, a picture, a sorted table and a chart of a type that no tool makes. */
function richerFile() {
  const parts = unzip(richFile());
  parts[SHEET] = parts[SHEET].replace("_xlfn.NOVEL", "SUM");
  parts["xl/drawing.xml"] = parts["xl/drawing.xml"].replace("$C$6", "$B$2");
  const changed = (path, from, to) => ({ [path]: parts[path].replace(from, to) });
  const texts = zip({
    ...parts,
    ...changed(SHEET, "<rowBreaks", `${PRINT}<rowBreaks`),
    ...changed("xl/drawing.xml", "</xdr:wsDr>", `${PICTURE}</xdr:wsDr>`),
    ...changed("xl/chart.xml", /barChart/g, "bar3DChart"),
    ...changed("xl/table.xml", "<tableColumns", `${SORT}<tableColumns`),
    ...changed("[Content_Types].xml", "<Override", '<Default Extension="png" ContentType="image/png"/><Override'),
    "xl/_rels/drawing.xml.rels": links([
      ["chart", "chart.xml"],
      ["image", "media/logo.png"],
    ]),
  });
  return zipSync({ ...unzipSync(texts), "xl/media/logo.png": LOGO });
}

const structure = (action, range) => ["edit_structure", { action, range }];

/** What only the file's own XML says. */
const UNMODELLED = [
  PRINT,
  SORT,
  PICTURE,
  '<brk id="3" max="16383" man="1"/>',
  '<c:gapWidth val="33"/>',
  "<c:bar3DChart>",
  'textlink="$B$2"',
  '<x14:colorSeries rgb="FF376092"/>',
  "<xm:f>Data!B2:B4</xm:f><xm:sqref>B6</xm:sqref>",
  '<tableStyleInfo name="TableStyleLight9"/>',
  'name="Copy" dataDxfId="0"><calculatedColumnFormula>Parts[[#This Row],[Part]]',
  '<dataField fld="1" subtotal="max"/>',
  "<text>Spares</text>",
];

const missingFrom = ({ parts }) => UNMODELLED.filter((xml) => !Object.values(parts).join().includes(xml));

describe.each([
  ["a sheet with a chart and a picture", structure("delete_sheet", "Data")],
  ["a sheet with a table and a pivot table", structure("delete_sheet", "Lists")],
  ["a chart", ["set_chart", { name: "Trend", remove: true }]],
  ["a table", ["set_name", { name: "Parts", remove: true }]],
  ["a table's column", structure("delete_columns", "Lists!B:B")],
  ["the rows of a pivot table", structure("delete_rows", "Lists!11:14")],
  ["a row with a page break and the top of a picture", structure("delete_rows", "Data!4:4")],
  ["a row with a sparkline", structure("delete_rows", "Data!6:6")],
])("deleting %s", (_, step) => {
  test("is undone after saving and reopening, and again after a redo", async () => {
    const first = await sessionOn(richerFile());
    const before = modelled(await first.workbook.read()).sheets;
    await first.run(...step);
    expect(missingFrom(await first.save())).not.toEqual([]);
    let app = first;
    for (const redoes of [true, false]) {
      app = await app.reopened();
      await app.undo();
      const saved = await app.save();
      expect(missingFrom(saved)).toEqual([]);
      expect(modelled(saved.snapshot).sheets).toEqual(before);
      expect(Object.values(unzipSync(saved.bytes))).toContainEqual(LOGO);
      if (redoes) await app.redo();
    }
  });

  test("leaves no trace when it is undone at once", async () => {
    const app = await sessionOn(richerFile());
    await app.run(...step);
    await app.undo();
    const own = (parts) =>
      Object.entries(parts).filter(([path]) => /sheet1|lists|drawing|chart|table|pivot/.test(path));
    expect(own((await app.save()).parts)).toEqual(own(unzip(richerFile())));
  });
});

test("what comes back with a sheet follows the rows that are deleted on it before the next save", async () => {
  const first = await sessionOn(richerFile());
  await first.run(...structure("delete_sheet", "Data"));
  const app = await first.reopened();
  await app.undo();
  await app.workbook.enter([deleting("Data!1:1")]);
  const xml = Object.values((await app.save()).parts).join();
  expect(xml).toContain(`${corner("from", 2)}${corner("to", 7)}`);
  expect(xml).toContain('<brk id="2"');
});

test("a sheet comes back though a newer one has taken its place in the file", async () => {
  const first = await sessionOn(richerFile());
  await first.run(...structure("delete_sheet", "Data"));
  const second = await first.reopened();
  await second.workbook.enter([{ kind: "add_sheet", sheet: "New" }]);
  const third = await second.reopened();
  expect((await third.workbook.read()).sheets.at(-1).id).toBe(SHEET);
  await third.undo();
  const saved = await third.save();
  expect(saved.snapshot.sheets.map(({ name }) => name)).toEqual(["Data", "Lists", "New"]);
  expect(missingFrom(saved)).toEqual([]);
});
