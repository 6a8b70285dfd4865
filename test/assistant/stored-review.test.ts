import { expect, onTestFinished, test } from "vitest";
import { localWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { until } from "../support/harness.ts";
import { inserting } from "../support/line-edits.ts";
import { reloadablePane } from "../support/resumable.ts";
import { misreadModel, reported, TAX_ADDED } from "../support/reviews.ts";
import { script } from "../support/script.ts";
import { setCells } from "../support/workbooks.ts";

const resultOf = ({ assistant }) => assistant.findings.review.result.get();
const fixable = (app) => resultOf(app).report.findings.flatMap(({ cells, edits }) => (edits ? cells : []));

async function reviewedPane() {
  const workbook = await localWorkbook(misreadModel());
  const pane = await reloadablePane(script({ audit: reported(TAX_ADDED) }), { workbook });
  onTestFinished(pane.close);
  const { review } = pane.app.assistant.findings;
  await review.prepare();
  review.start();
  await pane.app.chat.idle();
  return pane;
}

test("a review survives a reload with no request, and its fixes still apply", async () => {
  const pane = await reviewedPane();
  const before = resultOf(pane.app);
  const app = await pane.reload();
  expect([resultOf(app), app.server.requests]).toEqual([before, []]);
  app.assistant.findings.review.fix([before.report.findings[0]]);
  await app.chat.idle();
  expect((await app.cell("Model!E6")).formula).toBe("=E4-E5");
  const again = await pane.reload();
  expect([resultOf(again).outdated, fixable(again)]).toEqual([true, ["Model!D3"]]);
});

test.each([
  ["another cell changes", setCells("Inputs!B2", [[0.3]]), ["Model!B6:E6", "Model!D3"]],
  ["a faulty cell changes", setCells("Model!C6", [["=C4"]]), ["Model!D3"]],
  ["its rows move", inserting("Model!1:1"), []],
])(
  "if %s while the pane is closed, it is outdated, and offers only the fixes that still fit",
  async (_, edit, cells) => {
    const pane = await reviewedPane();
    pane.unload();
    await pane.workbook.enter([edit]);
    const app = await pane.open();
    expect([resultOf(app).outdated, fixable(app)]).toEqual([true, cells]);
  },
);

test("it goes with the conversation that it ran in, in every pane", async () => {
  const pane = await reviewedPane();
  const [a, b] = [pane.app, await pane.open()];
  const { conversations } = a.assistant;
  expect(conversations.list.get()).toMatchObject([{ title: "Review of the workbook" }]);
  await conversations.delete(conversations.currentId.get());
  await until(b.assistant.findings.review.result, (result) => !result);
  expect([resultOf(a), await pane.storage.keys("review:")]).toEqual([undefined, []]);
});
