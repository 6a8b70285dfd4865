import { expect, test } from "vitest";
import { recalculate } from "../../src/calc/recalculate.ts";
import { buildCalls } from "../support/builds.ts";
import { FAULTS, inheritedModel, OUTPUTS } from "../support/inherited-model.ts";
import { button } from "../support/pane-page.ts";
import { paneTests } from "../support/pane-tests.ts";
import { PROPERTY } from "../support/reference-models.ts";
import { call, calls, spawn } from "../support/script.ts";
import { snapshotOf, valueIn } from "../support/workbooks.ts";

const start = paneTests();

const TWELVE_SCANS_MS = 300_000;

const themed = (host, theme) => ({ host, excel: { theme }, context: { colorScheme: theme } });

test.each([
  ["excel", "light"],
  ["workbench", "dark"],
])(
  "on the %s host in %s, an inherited model's faults are fixed from Findings",
  async (host, theme) => {
    const { page, pane, book } = await start({ ...themed(host, theme), workbook: inheritedModel(), model: "none" });
    // The period's fix is withheld while it would carry another fault's #N/A further.
    const waits = ({ rule }) => Number(rule === "period-offset");
    for (const { cells } of FAULTS.toSorted((a, b) => waits(a) - waits(b))) {
      const view = await pane.show("Findings");
      const finding = view.getByRole("listitem").filter({ has: page.getByRole("heading", { name: cells }) });
      await button(finding.first(), "Fix").click();
      await pane.awaitedCard.getByText("Effect", { exact: true }).waitFor();
      expect(await pane.overflows()).toBe(0);
      await pane.decide("Approve");
    }
    const [mended, clean] = [await book.calculated(), recalculate(inheritedModel([]))];
    for (const cell of OUTPUTS) expect(valueIn(mended, cell)).toBeCloseTo(valueIn(clean, cell), 3);
  },
  TWELVE_SCANS_MS,
);

test.each([
  ["excel", "dark"],
  ["workbench", "light"],
])("on the %s host in %s, a property is underwritten, with its sensitivity and a lower rate", async (host, theme) => {
  const sensitivity = {
    output: "Returns!B12",
    down_input: "Inputs!B7",
    down_values: [0.0575, 0.0625, 0.0675],
    across_input: "Inputs!B4",
    across_values: [0.02, 0.03, 0.04],
  };
  const { pane, book } = await start({
    ...themed(host, theme),
    workbook: snapshotOf({ Sheet1: {} }),
    speakers: {
      main: [
        calls(spawn(["builder", "Underwrite it"])),
        "Done.",
        calls(call("write_range", { range: "Inputs!B12", cells: [[0.055]] })),
      ],
      builder: [
        calls(...buildCalls(PROPERTY.sheets, PROPERTY.formats)),
        calls(call("write_range", { range: "Returns!A16", sensitivity })),
      ],
      summary: "The levered IRR is 8.79% (Returns!B12), on a loan of 12,656,866 (Debt!B5).",
    },
  });
  await pane.send("Underwrite the property");
  await pane.awaitedCard.getByText("Effect", { exact: true }).waitFor();
  expect(await pane.overflows()).toBe(0);
  await pane.decide("Approve");
  await pane.awaitedCard
    .getByText(/snapshot/i)
    .first()
    .waitFor();
  await pane.decide("Approve");
  await pane.card("Verified").getByText("8.79%").waitFor();
  await pane.idle();

  const built = await book.calculated();
  expect(valueIn(built, "Debt!B5")).toBeCloseTo(12_656_866, 0);
  const grid = [...built.sheets.at(-1).rows].filter(([row]) => row > 15).flatMap(([, cells]) => [...cells.values()]);
  const percents = grid.flatMap(({ value }) => (typeof value === "number" ? (value * 100).toFixed(2) : []));
  expect(percents).toEqual(
    expect.arrayContaining(["10.00", "12.27", "14.46", "6.38", "8.79", "11.09", "2.85", "5.41", "7.84"]),
  );

  await pane.send("Lower the rate to 5.5%");
  const outputs = pane.awaitedCard.getByRole("list", { name: "Key outputs" });
  await outputs
    .getByRole("listitem")
    .filter({ hasText: /Levered IRR.*8\.79% → 10\.40%/ })
    .waitFor();
  await pane.decide("Deny");
});
