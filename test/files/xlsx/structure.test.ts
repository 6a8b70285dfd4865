import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { logShift } from "../../../src/files/xlsx/shift-log.ts";
import { shiftIndex } from "../../../src/formula/shift.ts";
import { shiftOf } from "../../../src/workbook/edits/insert-delete.ts";
import { invertAll, Transaction } from "../../../src/workbook/transaction.ts";
import { seed } from "../../support/seed.ts";
import { cellOf } from "../../support/workbooks.ts";
import { changedParts, checked, links, SHEET, unzip } from "./files.ts";
import { afterEdits, openRich, richFile } from "./rich-file.ts";

const lines =
  (kind, axis) =>
  (first, last = first, sheet = "Data") => ({ kind, sheet, axis, first, last });
const [insertRows, deleteRows] = [lines("insert_lines", "rows"), lines("delete_lines", "rows")];
const [insertColumns, deleteColumns] = [lines("insert_lines", "columns"), lines("delete_lines", "columns")];
const rename = (sheet, name) => ({ kind: "rename_sheet", sheet, name });

describe("inserted lines", () => {
  test("move what a Snapshot does not model", async () => {
    const { parts } = await afterEdits(insertRows(1, 2));
    for (const moved of [
      `<f t="shared" si="0" ref="C4:C6">B4*2</f>`,
      `<c r="C6"><f t="shared" si="0"/>`,
      `<f t="array" ref="E4:E5">B4:B5</f>`,
      "<f>_xlfn.NOVEL(C4:C6)</f>",
      `<hyperlink ref="A6" location="Data!C8"/>`,
      `<brk id="5"`,
      "<xm:f>Data!B4:B6</xm:f><xm:sqref>B8</xm:sqref>",
      `<cfvo type="num" val="$B$5"/>`,
      `<x14:dataBar gradient="0">`,
      `<top10 val="2"/>`,
    ]) {
      expect(parts[SHEET]).toContain(moved);
    }
    expect(parts["xl/workbook.xml"]).toMatch(/Data!\$A\$1:\$C\$6.*Data!\$A\$1:\$E\$8|\$E\$8.*\$C\$6/);
    expect(parts["xl/cache.xml"]).toContain(`ref="A1:B6"`);
    expect(parts["xl/drawing.xml"].match(/(?<=<xdr:row>)\d+|\$C\$\d/g)).toEqual(["3", "14", "16", "18", "$C$8"]);
    expect(parts["xl/notes.vml"]).toContain("<x:Anchor>2, 15, 4, 10, 4, 15, 8, 4</x:Anchor><x:Row>4</x:Row>");
    expect(parts["xl/threads.xml"].match(/ref="C6"/g)).toHaveLength(2);
  });

  test("take the format before them by its number, so a theme colour stays one", async () => {
    const { parts } = await afterEdits(insertColumns(2));
    expect(parts[SHEET]).toContain(`<c r="C2" s="1"/>`);
    expect(parts[SHEET]).toContain(`<col min="2" max="4" width="20"`);
    expect(changedParts(unzip(richFile()), parts)).not.toContain("xl/styles.xml");
  });

  test("leave a table's columns their formulas and formats", async () => {
    const { parts } = await afterEdits(insertColumns(1, 1, "Lists"));
    expect(parts["xl/table.xml"]).toContain(
      `<tableColumn id="3" name="Column1"/><tableColumn id="2" name="Copy" dataDxfId="0"><calc`,
    );
    expect(parts["xl/pivot.xml"]).toContain(`ref="I11:J14"`);
  });
});

describe("deleted lines", () => {
  test("leave a shared formula's other cells their formulas", async () => {
    const { snapshot } = await afterEdits(deleteRows(1, 2));
    expect(cellOf(snapshot, "Data!C2").formula).toBe("=B2*2");
  });

  test("take their links, breaks, sparklines and comments, and the lists and parts left empty", async () => {
    const { parts } = await afterEdits(deleteRows(1, 5));
    expect(parts[SHEET]).not.toMatch(/hyperlink|rowBreaks|extLst|legacyDrawing|conditionalFormatting|dataValidation/);
    expect(Object.keys(parts).join()).not.toMatch(/comments|threads|vml/);
  });

  test("take a table's copy of a formula that named them", async () => {
    expect((await afterEdits(deleteColumns(0, 0, "Lists"))).parts["xl/table.xml"]).not.toContain(
      "calculatedColumnFormula",
    );
  });

  test("come back with their rules and comments whole after the file has been opened again", async () => {
    const before = await (await openRich()).read();
    const workbook = await openRich((await afterEdits(deleteRows(1, 3))).bytes);
    await workbook.apply(invertAll(before, [deleteRows(1, 3)]));
    const { parts } = await checked(await workbook.save());
    expect(parts[SHEET]).toMatch(/iconSet="3Flags".*errorStyle="warning".*gradient="0"/s);
    expect(Object.values(parts).join()).toMatch(/<b\/><\/rPr><t>Treasury:.*Spares/s);
    expect(Object.values(parts).join()).toContain("#abcdef");
  });

  test("leave no trace once undone, though others were inserted in between", async () => {
    const workbook = await openRich();
    const undo = invertAll(await workbook.read(), [deleteRows(3)]);
    await workbook.apply([deleteRows(3), insertRows(30), ...undo]);
    expect((await checked(await workbook.save())).parts[SHEET]).toContain(`<hyperlink ref="A4"`);
  });
});

test("the log moves every line as the edits did, whatever it cancels", () => {
  const edit = fc
    .tuple(fc.constantFrom(insertRows, deleteRows), fc.nat(5), fc.nat(1), fc.boolean())
    .map(([make, first, more, restores]) => ({ ...make(first, first + more), ...(restores && { restores: {} }) }));
  const follow = (line, shifts) => shifts.reduce((at, shift) => (at === undefined ? at : shiftIndex(at, shift)), line);
  const property = fc.property(fc.array(edit, { maxLength: 6 }), fc.nat(12), (edits, line) => {
    const logged = edits.reduce((log, one) => logShift(log, "id", one), new Map()).get("id") ?? [];
    const moved = follow(line, edits.map(shiftOf));
    return moved === undefined || moved === follow(line, logged);
  });
  fc.assert(property, { seed: seed(6), numRuns: 2000 });
});

describe("sheets", () => {
  test("can swap names, and every reference follows", async () => {
    const { parts } = await afterEdits(rename("Data", "P&L 1"), rename("Lists", "Data"));
    expect(parts[SHEET]).toMatch(/location="'P&amp;L 1'!C6".*A2=Data!\$A\$2.*<xm:f>'P&amp;L 1'!B2:B4/s);
    expect(parts["xl/chart.xml"]).toContain("<c:f>'P&amp;L 1'!$B$1</c:f>");
    expect(parts["xl/cache.xml"]).toContain(`sheet="P&amp;L 1"`);
  });

  test("keep their names and stay active when moved", async () => {
    const { parts } = await afterEdits({ kind: "set_sheet", sheet: "Data", change: { position: 1 } });
    expect(parts["xl/workbook.xml"].match(/(activeTab|localSheetId)="1"/g)).toHaveLength(3);
    expect(changedParts(unzip(richFile()), parts)).toEqual(["xl/workbook.xml"]);
  });

  test("are neither active nor selected once hidden", async () => {
    const { parts } = await afterEdits({ kind: "set_sheet", sheet: "Data", change: { visibility: "hidden" } });
    expect(parts["xl/workbook.xml"]).toContain(`activeTab="1"`);
    expect(parts[SHEET]).not.toContain("tabSelected");
  });

  test("take their tables, pivot tables and the copy of the data with them", async () => {
    const { parts } = await afterEdits({ kind: "remove_sheet", sheet: "Lists" });
    expect(Object.keys(parts).join()).not.toMatch(/lists|table|pivot|cache/);
  });
});

describe("the local host", () => {
  test("announces the user's inserts and deletes, and not its own", async () => {
    const [workbook, events] = [await openRich(), []];
    workbook.subscribe((event) => events.push(event));
    await workbook.apply([insertRows(0)]);
    await workbook.enter([deleteColumns(3)]);
    expect(events).toEqual([
      { kind: "changed", by: "crossfoot" },
      { kind: "shifted", sheetId: SHEET, shift: { axis: "columns", at: 3, count: -1 } },
      { kind: "changed", by: "user" },
    ]);
  });

  test("logs nothing of a batch that it refuses", async () => {
    const workbook = await openRich();
    await expect(workbook.apply([insertRows(0), insertRows(12, 12, "Lists")])).rejects.toThrow("pivot table ByItem");
    expect(unzip(await workbook.save())).toEqual(unzip(richFile()));
  });

  test.each([[null], [{ layout: { data: "=Parts", rows: [], columns: [], values: [] } }]])(
    "refuses a pivot table by name",
    async (pivot) => {
      const workbook = await openRich();
      const edit = { kind: "set_pivot", sheet: "Lists", name: "ByItem", pivot };
      expect(workbook.refusal(new Transaction(await workbook.read(), [edit]))).toMatch(
        /ByItem can only be .* in Excel/,
      );
    },
  );

  test("says so when a pivot table that undo would bring back is no longer in the file", async () => {
    const removal = { kind: "remove_sheet", sheet: "Lists" };
    const undo = invertAll(await (await openRich()).read(), [removal]);
    const workbook = await openRich((await afterEdits(removal)).bytes);
    await expect(workbook.apply(undo)).rejects.toThrow("ByItem was saved out of this file");
  });

  test("leaves the columns of a query's table to Excel", async () => {
    const workbook = await openRich(
      richFile({ "xl/_rels/table.xml.rels": links([["queryTable", "query.xml"]]), "xl/query.xml": "<queryTable/>" }),
    );
    const refusalOf = async (edit) => workbook.refusal(new Transaction(await workbook.read(), [edit]));
    expect(await refusalOf(insertColumns(1, 1, "Lists"))).toMatch(/table Parts .* a query/);
    expect(await refusalOf(insertRows(2, 2, "Lists"))).toBeUndefined();
  });
});
