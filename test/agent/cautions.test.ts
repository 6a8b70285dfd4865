import { describe, expect, test } from "vitest";
import { createExaminer } from "../../src/checks/create-examiner.ts";
import { until } from "../support/harness.ts";
import { call, calls, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";
import { area, snapshotOf } from "../support/workbooks.ts";

const structure = (action, range, rest) => call("edit_structure", { action, range, ...rest });
const insertRow = (range) => structure("insert_rows", range);

const months = {
  Jan: { B1: 70, B2: 10 },
  Feb: { B1: 5, B2: 70 },
  Total: { A1: ["Sales", "=SUM(Jan:Feb!B2)"] },
};
const costs = {
  S: {
    A1: [
      ["Rent", 400],
      ["Staff", 800],
      ["Total", "=SUM(B1:B2)"],
    ],
  },
};

/** The first card of a message under Approve all, with someone there to ask, once it waits or has been applied. */
async function cardFor(sheets, toolCalls, options = {}) {
  const app = await harness(
    { main: [calls(...toolCalls)] },
    { snapshot: snapshotOf(sheets, options.rest), attended: true, ...options.harness },
  );
  app.chat.send({ text: "Go." });
  return until(app.chat.entries, () => app.entries("card").find(({ status }) => /waiting|applied/.test(status)));
}

describe("Approve all does not cover", () => {
  test.each([
    ["an insert under a 3D sum", months, [insertRow("Jan!1:1")], /The insert changes 1 result: Total!B1 .*80 → 140/],
    [
      "an insert under INDIRECT",
      { S: { A1: [[1], [2]], C5: '=INDIRECT("A2")' } },
      [insertRow("S!1:1")],
      /S!C6.* 2 → 1/,
    ],
    [
      "a column in a lookup's table",
      { S: { A1: ["k", 5, 9], A3: '=VLOOKUP("k",A1:C1,3,0)' } },
      [structure("insert_columns", "S!B:B")],
      /S!A3.* 9 → 5/,
    ],
    [
      "deleting an empty row under OFFSET",
      { S: { A1: [[1], [null], [3], [4]], C1: "=OFFSET(A1,2,0)" } },
      [structure("delete_rows", "S!2:2")],
      /The new layout changes 1 result: S!C1.* 3 → 4/,
    ],
    [
      "renaming a sheet that is named in text",
      { In: { A1: 3 }, Out: { A1: '=INDIRECT("In!A1")' } },
      [structure("rename_sheet", "In", { name: "Inputs" })],
      /Out!A1.* 3 → #REF!/,
    ],
    ["text typed into a sum", costs, [write("S!B2", [["1200"]])], /left out of S!B3: S!B2 "1200"/],
    ["an amount as text", costs, [write("S!B2", [[" $1,200.50"]])], /left out of S!B3/],
    ["text in a new row that the total takes in", costs, [insertRow("S!3:3"), write("S!B3", [["90"]])], /S!B4: S!B3/],
    ["a sum written over text", { S: { A1: [[1], ["2"]] } }, [write("S!A3", [["=ROUND(SUM(A1:A2),0)"]])], /S!A2 "2"/],
    [
      "text copied into what SUMIFS adds",
      {
        S: {
          A1: [
            ["a", 1],
            ["a", 2],
          ],
          D1: '=SUMIFS(B:B,A:A,"a")',
          F1: "35",
        },
      },
      [call("edit_cells", { action: "copy", range: "S!F1", to: "B2" })],
      /left out of S!D1: S!B2 "35"/,
    ],
    ["text under a 3D sum", months, [write("Feb!B2", [["70"]])], /left out of Total!B1: Feb!B2/],
  ])("%s", async (_, sheets, toolCalls, caution) => {
    expect(await cardFor(sheets, toolCalls)).toMatchObject({
      status: "waiting",
      cautions: [expect.stringMatching(caution)],
    });
  });

  test("text that a sum reaches through a name", async () => {
    const rest = { names: [{ name: "Costs", formula: "=S!$A$1:$A$2" }] };
    const card = await cardFor({ S: { A1: [[1], [2]], C1: "=SUM(Costs)" } }, [write("S!A2", [["2"]])], { rest });
    expect(card.status).toBe("waiting");
  });

  test("an insert whose effect could not be worked out", async () => {
    const examiner = { ...createExaminer(), displaced: () => Promise.reject(new Error("Out of memory.")) };
    const card = await cardFor(costs, [insertRow("S!2:2")], { harness: { examiner } });
    expect(card).toMatchObject({ status: "waiting", cautions: [expect.stringContaining("Out of memory")] });
  });

  test("a write while some cells could not be read, though a format goes ahead", async () => {
    const rest = { unread: [{ area: area("S!A900:F2000"), reason: "too many cells" }] };
    expect(await cardFor(costs, [write("S!B1", [[1]])], { rest })).toMatchObject({
      status: "waiting",
      warnings: [expect.stringMatching(/S!A900:F2000.*too many cells/)],
    });
    const bold = call("format_range", { range: "S!B1", bold: true });
    expect((await cardFor(costs, [bold], { rest })).status).toBe("applied");
  });
});

test.each([
  ["an insert that every reference follows", costs, [insertRow("S!2:2")]],
  ["an insert and a figure in it", costs, [insertRow("S!3:3"), write("S!B3", [[90]])]],
  ["an insert beside volatile formulas", { S: { A2: ["=RAND()", "=NOW()", "=A2*2"] } }, [insertRow("S!1:1")]],
  ["deleting a line of a total", costs, [structure("delete_rows", "S!1:1")]],
  [
    "inserts whose 3D sum the same card mends",
    months,
    [insertRow("Jan!1:1"), insertRow("Feb!1:1"), write("Total!B1", [["=SUM(Jan:Feb!B3)"]])],
  ],
  ["a code that no sum reads", costs, [write("S!A1", [["0042"]])]],
  ["a code among criteria", { S: { A1: ["7", 1], D1: '=SUMIFS(B:B,A:A,"7")' } }, [write("S!A2", [["8", 2]])]],
  [
    "sorting text that was in the sum already",
    {
      S: {
        A1: [
          ["b", "2"],
          ["a", 1],
        ],
        D1: "=SUM(B1:B2)",
      },
    },
    [call("edit_cells", { action: "sort", range: "S!A1:B2", by: ["A"], header: false })],
  ],
])("Approve all covers %s", async (_, sheets, toolCalls) => {
  expect(await cardFor(sheets, toolCalls)).toMatchObject({ status: "applied", cautions: [] });
});

test.each([
  ["an insert that changes a result", months, insertRow("Jan!1:1"), "The insert changes 1 result"],
  ["text in a sum", costs, write("S!B2", [["1200"]]), "Text that looks like a number is left out of S!B3"],
])("a batch run applies %s, and its result and verdict name it", async (_, sheets, toolCall, words) => {
  const app = await harness({ main: [calls(toolCall)] }, { snapshot: snapshotOf(sheets) });
  await app.ask("Go.");
  expect(app.entries("card")[0].status).toBe("applied");
  expect(app.entries("call")[0].outcome.text).toContain(words);
  expect(app.verdict().noted.map(({ issue }) => issue)).toContainEqual(expect.stringContaining(words));
});
