import { createAssistant } from "../../src/assistant/create.ts";
import { memoryStorage } from "../../src/assistant/storage/storage.ts";
import { createExaminer } from "../../src/checks/create-examiner.ts";
import { columnName } from "../../src/formula/address.ts";
import { printFigure } from "../bench/figure.ts";
import { startExcel } from "../simulated-excel/start.ts";
import { until } from "./harness.ts";
import { snapshotOf } from "./workbooks.ts";

const [SHEETS, ROWS, COLUMNS] = [30, 230, 30];

/** Every other sheet is fed by Inputs. Each has headings, totals, a conditional format and a list to choose from. */
function largeModel() {
  const styled = (entry, style) =>
    typeof entry === "string" && entry[0] === "=" ? { formula: entry, style } : { value: entry, style };
  const heading = Array.from({ length: COLUMNS }, (_, column) =>
    styled(2020 + column, { bold: true, fill: "#DDEBF7" }),
  );
  const line = (row: number) =>
    Array.from({ length: COLUMNS }, (_, column) => {
      if (column === 0) return `Line ${row}`;
      const formula =
        column === 1 ? `=Inputs!$B$${(row % 198) + 3}*${row}` : `=${columnName(column - 1)}${row}*(1+Inputs!$B$2)`;
      return styled(formula, {
        numberFormat: "#,##0",
        ...(row % 10 === 0 && { bold: true, borderTop: { line: "thin" } }),
      });
    });
  const lines = Array.from({ length: ROWS - 1 }, (_, row) => line(row + 2));
  const inputs = Array.from({ length: 199 }, (_, row) => [
    `Input ${row}`,
    styled(0.03 + row, { fontColor: "#0000FF" }),
  ]);
  const fed = Array.from({ length: SHEETS - 1 }, (_, index) => [`Part ${index + 1}`, { A1: [heading, ...lines] }]);
  const snapshot = snapshotOf(
    { Inputs: { A1: "Inputs", A2: inputs }, ...Object.fromEntries(fed) },
    { names: [{ name: "LastInput", formula: "=Inputs!$B$200" }], parts: { memory: "Thousands of euros." } },
  );
  const rect = { top: 1, left: 1, bottom: 9, right: 1 };
  const rules = {
    conditionalFormats: [{ rects: [rect], type: "formula", formulas: ["=B2<0"], style: { fontColor: "#FF0000" } }],
    validations: [{ rect, rule: { type: "decimal", operator: "greaterThan", formulas: ["=-1"] } }],
  };
  return { ...snapshot, sheets: snapshot.sheets.map((sheet) => ({ ...sheet, ...rules })) };
}

export async function measureCosts() {
  const { workbook, excel } = await startExcel(largeModel());
  const report = (name: string, syncs?: number, megabytes?: number) => {
    printFigure(`${name}: syncs`, excel.roundTrips, { atMost: syncs });
    printFigure(`${name}: answers`, excel.bytes / 1e6, { atMost: megabytes, unit: "MB" });
  };
  /** From a workbook that has been read, and whose events have all arrived. */
  async function measure(name: string, action: () => Promise<unknown>, syncs?: number, megabytes?: number) {
    await excel.settled();
    await workbook.read();
    [excel.roundTrips, excel.bytes] = [0, 0];
    const outcome = await action();
    if (outcome?.status && outcome.status !== "done") throw new Error(`${name}: ${outcome.text}`);
    report(name, syncs, megabytes);
  }

  const options = { workbook, storage: memoryStorage(), examiner: createExaminer(), opensEarly: true };
  const assistant = await createAssistant(options);
  assistant.chat.entries.listen((entries) => {
    for (const { id, status } of entries) if (status === "waiting") assistant.chat.decide(id, { kind: "approve" });
  });
  const tool = (name: string, input: object) => assistant.callTool({ name, arguments: JSON.stringify(input) });
  excel.roundTrips += excel.roundTripsToListen;
  report("Open the pane, until the user can type", 2, 0.1);
  await workbook.read();
  report("Open the pane, with all that is read behind it");
  const write = (range: string, value: number) => () => tool("write_range", { range, cells: [[value]] });
  const insert = (range: string) => () => tool("edit_structure", { action: "insert_rows", range });
  const scan = () => {
    assistant.findings.start();
    return until(assistant.findings.scan, ({ state }) => state !== "scanning");
  };
  try {
    // It waits for all that the pane reads behind it, and asks for the date system.
    await write("'Part 1'!AD8", 1)();
    await measure("Read with nothing changed", () => workbook.read(), 1);
    await measure("Write one cell that feeds no other sheet", write("'Part 1'!AD9", 1), 6);
    await measure("Write an input that feeds one row of each sheet", write("Inputs!B9", 2), 10);
    await measure("Write an input that feeds every formula", write("Inputs!B2", 0.04), 10);
    await measure("The user types that input, then a read", () =>
      excel.type("Inputs!B2", 0.05).then(() => workbook.read()),
    );
    await measure("Insert a row in a sheet that feeds no other", insert("'Part 2'!50:50"), 15, 15);
    await measure("Insert a row above every input", insert("Inputs!2:2"), 15, 15);
    await measure("A Findings scan", scan, 20, 30);
    await measure("The same scan again", scan, 1);
  } finally {
    await assistant.close();
  }
}
