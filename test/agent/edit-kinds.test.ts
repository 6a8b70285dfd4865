import { describe, expect, test } from "vitest";
import { recalculate } from "../../src/calc/recalculate.ts";
import { HOSTS } from "../hosts/hosts.ts";
import { until } from "../support/harness.ts";
import { harness } from "../support/test-harness.ts";
import { snapshotOf } from "../support/workbooks.ts";

const sales = () =>
  recalculate(
    snapshotOf({
      "My data": { A1: ["Region", "Sales"], A2: ["North", 100], A3: ["South", 60], A4: ["North", 40] },
      Report: {
        A1: ["Sales", "=SUBTOTAL(109,'My data'!B2:B4)"],
        A2: ["Net income", "=B1*0.5"],
        A3: ["First", "=SUM('My data:Report'!B2)"],
      },
      Last: { B2: 7 },
    }),
  );

describe.each(Object.keys(HOSTS))("on the %s host", (host) => {
  const opened = async (options) => harness({}, { workbook: await HOSTS[host](sales()), ...options });

  test.each([
    ["edit_cells", { action: "filter", range: "'My data'!A1:B4", by: ["Region"], values: ["North"] }, 3],
    ["edit_structure", { action: "hide", range: "'My data'!3:3" }, 3],
    ["edit_structure", { action: "move_sheet", range: "Last", number: 2 }, 1],
  ])("the card of %s %j shows its effect", async (tool, input, moved) => {
    const app = await opened({ approveAll: false });
    const outcome = app.tool(tool, input);
    const { id } = await app.waitingCard();
    const { effect } = await until(app.chat.entries, () =>
      app.entries("card").find((card) => card.effect?.state !== "working"),
    );
    expect(effect).toMatchObject({ state: "ready", moved });
    app.chat.decide(id, { kind: "deny" });
    await outcome;
  });

  test.each([
    ["write_range", { range: "Last!A1", cells: [["=ROUND(B2)"]] }, /Last!A1: .*ROUND 1 argument where it takes 2/],
    ["write_range", { range: "Last!A1", cells: [["=ROUND(B2,1)", "=SUM(1,IF(B2))"]] }, /Last!B1: .*IF 1 argument/],
    ["write_range", { range: "Last!A1", cells: [["x".repeat(32_768)]] }, /Last!A1: .*32,767 characters/],
    ["set_name", { name: "Half", refers_to: "=PI(2)" }, /name Half: .*PI 1 argument/],
    ["set_rule", { type: "highlight", range: "Last!B2", formula: "LEN()>1" }, /conditional format .*LEN 0 arguments/],
  ])("%s is refused before any card (%#)", async (tool, input, reason) => {
    const app = await opened();
    expect(await app.tool(tool, input)).toMatchObject({ status: "failed", text: expect.stringMatching(reason) });
    expect(app.entries("card")).toEqual([]);
  });

  test("a call that Excel takes is not refused for what the function library lacks", async () => {
    const app = await opened();
    const { status } = await app.tool("write_range", { range: "Last!A1", cells: [['=REGEXTEST("a","A",1)']] });
    expect(status).toBe("done");
  });
});

test.each(["My data", "'My data'", "my data!", "'My data'!"])(
  "every tool takes %s for the whole sheet",
  async (range) => {
    const app = await harness({}, { snapshot: sales() });
    for (const [tool, input] of [
      ["inspect_workbook", {}],
      ["screenshot", {}],
      ["trace_dependencies", { direction: "dependents" }],
      ["format_range", { bold: true }],
      ["set_rule", { type: "color_scale" }],
      ["edit_structure", { action: "hide_gridlines" }],
      ["edit_cells", { action: "clear" }],
    ])
      expect([tool, await app.tool(tool, { range, ...input })]).toMatchObject([tool, { status: "done" }]);
    await app.tool("set_chart", { name: "Trend", series: ["Report!B1:B2"], at: range });
    expect((await app.workbook.read()).sheets[0].objects[0].rect.bottom).toBeLessThan(30);
    const { text } = await app.tool("write_range", { range, cells: [[1]] });
    expect(text).toMatch(/give just the top-left cell/);
  },
);
