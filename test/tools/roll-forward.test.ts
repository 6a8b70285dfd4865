import { describe, expect, test } from "vitest";
import { formatRect } from "../../src/formula/address.ts";
import { applyAll } from "../../src/workbook/apply.ts";
import { cellsIn } from "../../src/workbook/cells.ts";
import { changesBetween } from "../../src/workbook/diff/compare.ts";
import { HOSTS } from "../hosts/hosts.ts";
import { AWKWARD } from "../simulated-excel/quirks.ts";
import { startExcel } from "../simulated-excel/start.ts";
import { rect } from "../support/arbitrary-edits.ts";
import { calculated } from "../support/calculated.ts";
import { call, calls, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";
import { area, cellOf, setCells } from "../support/workbooks.ts";

const MONEY = "#,##0;(#,##0)";
const months = (formula) => ["B", "C", "D"].map((column) => formula.replaceAll("@", column));

/** January is closed, and February and March are forecast. */
function liveModel(cells = {}) {
  const rows = [
    ["Month", 46_418, "=EOMONTH(B1,1)", "=EOMONTH(C1,1)", "Total"],
    ["Revenue", 1000, "=B2*(1+Growth)", "=C2*(1+Growth)", "=SUM(B2:D2)"],
    ["Salaries", 400, "=B3", "=C3", "=SUM(B3:D3)"],
    ["Rent", 150, "=B4", "=C4", "=SUM(B4:D4)"],
    ["Total costs", ...months("=SUM(@3:@4)"), "=SUM(E3:E4)"],
    ["EBITDA", ...months("=@2-@5"), "=E2-E5"],
  ];
  const names = [
    { name: "Growth", formula: "=Inputs!$B$1" },
    { name: "CostLines", formula: "=Model!$B$3:$D$4" },
    { name: "Ebitda", formula: "=Model!$B$6:$D$6" },
  ];
  const format = (address, change) => ({ kind: "format", area: area(address), change });
  const overspend = { rects: [rect("B3:D4")], type: "formula", formulas: ["=B3>B$2/2"], style: { fill: "#FFC7CE" } };
  return applyAll(
    calculated(
      {
        Model: { A1: rows, ...cells },
        Inputs: {
          A1: [
            ["Growth", 0.1],
            ["Best month", "=MAX(Ebitda)"],
          ],
        },
      },
      { names },
    ),
    [
      format("Model!B1:D1", { numberFormat: "mmm-yy", bold: true }),
      format("Model!B2:E6", { numberFormat: MONEY }),
      format("Model!A3:A4", { italic: true }),
      { kind: "set_conditional_format", sheet: "Model", old: null, format: overspend, priority: 0 },
    ],
  );
}

const structure = (action, range) => call("edit_structure", { action, range });
const copy = (range, to) => call("edit_cells", { action: "copy", range, to });

const STEPS = [
  calls(call("import_attachment", { name: "february.csv", range: "B2:B4", to: "Model!C2" })),
  calls(structure("insert_columns", "Model!E:E"), copy("Model!D1:D6", "E1")),
  calls(structure("insert_rows", "Model!5:5"), write("Model!A5", [["Software", 0, 0, 0, 100]]), copy("Model!F4", "F5")),
];

async function rollingForward(workbook, main = STEPS) {
  const app = await harness({ main }, { workbook, approveAll: false });
  const bytes = new TextEncoder().encode("Line,Actual\nRevenue,1200\nSalaries,420\nRent,160\n");
  app.chat.send({ text: "Roll forward.", attachments: [await app.assistant.attach({ name: "february.csv", bytes })] });
  return app;
}

async function approve(app, cards) {
  for (let approved = 0; approved < cards; approved++) {
    const { id } = await app.waitingCard();
    app.chat.decide(id, { kind: "approve" });
    await expect
      .poll(() => app.entries("card").find((card) => card.id === id).status, { timeout: 20_000 })
      .toBe("applied");
  }
  await app.chat.idle();
}

const read = (workbook) => workbook.read({ fresh: true, details: true, formats: [area("Model!A1:H9")] });
const valuesIn = (snapshot, address) => [...cellsIn(snapshot.sheets[0], area(address))].map(({ cell }) => cell.value);

const OPENERS = { ...HOSTS, "awkward excel": async (snapshot) => (await startExcel(snapshot, AWKWARD)).workbook };

describe.each(Object.keys(OPENERS))("rolling a live model forward on the %s host", (host) => {
  test("takes three approvals, moves no closed period, is verified, and is undone exactly", async () => {
    const workbook = await OPENERS[host](liveModel());
    const before = await read(workbook);
    const app = await rollingForward(workbook);
    await approve(app, 3);
    const after = await read(workbook);
    expect(app.entries("card").map(({ status, detail, warnings }) => [status, detail, warnings])).toEqual(
      Array(3).fill(["applied", undefined, []]),
    );
    expect(valuesIn(after, "Model!B1:E1")).toEqual([46_418, 46_446, 46_477, 46_507]);
    const ebitda = [450, 620, 1320 - 580, 1452 - 580 - 100];
    expect(valuesIn(after, "Model!B7:F7")).toEqual([...ebitda, 2582].map((value) => expect.closeTo(value, 6)));
    expect(["F2", "E6", "F6"].map((cell) => cellOf(after, `Model!${cell}`).formula)).toEqual([
      "=SUM(B2:E2)",
      "=SUM(E3:E5)",
      "=SUM(F3:F5)",
    ]);
    expect(Object.fromEntries(after.names.map(({ name, formula }) => [name, formula]))).toMatchObject({
      CostLines: "=Model!$B$3:$E$5",
      Ebitda: "=Model!$B$7:$E$7",
    });
    expect(after.sheets[0].conditionalFormats.flatMap(({ rects }) => rects.map(formatRect))).toEqual(["B3:E5"]);
    expect(["E1", "A5", "E5"].map((cell) => cellOf(after, `Model!${cell}`).style)).toEqual([
      { numberFormat: "mmm-yy", bold: true },
      { italic: true },
      { numberFormat: MONEY },
    ]);
    expect(app.verdict().kind).toBe("verified");
    expect(app.entries("round")[0].sections).toEqual(["Model!A1:F7"]);
    const { changes } = app.assistant;
    await changes.undoRun(changes.journal.get()[0].run);
    expect(changesBetween(await read(workbook), before)).toEqual([]);
  });
});

test("editing a total that an open card would extend makes the card stale", async () => {
  const app = await rollingForward(await HOSTS.local(liveModel()), [STEPS[1]]);
  await app.waitingCard();
  await app.workbook.enter([setCells("Model!E2", [["=SUM(C2:D2)"]])]);
  await app.chat.idle();
  expect(app.entries("card")).toMatchObject([{ status: "stale", detail: expect.stringContaining("Model!E2") }]);
});

test("an insert alone is verified, and an inherited error that it moved is not held against it", async () => {
  const app = await rollingForward(await HOSTS.local(liveModel({ B8: "=1/0" })), [
    calls(structure("insert_rows", "Model!1:1")),
  ]);
  await approve(app, 1);
  expect(app.verdict()).toMatchObject({ kind: "verified", problems: [] });
});

test("a deletion that breaks formulas cannot be verified", async () => {
  const app = await rollingForward(await HOSTS.local(liveModel()), [calls(structure("delete_rows", "Model!2:2"))]);
  await approve(app, 1);
  expect(JSON.stringify(app.verdict().problems)).toContain("#REF!");
});
