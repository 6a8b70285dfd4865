import { expect, test } from "vitest";
import { firstMiss } from "../../src/cli/evaluation/score.ts";
import { commandLine } from "../support/command-line.ts";
import { calls, script, speakerOf, textOf, write } from "../support/script.ts";
import { snapshotOf } from "../support/workbooks.ts";

const dated = (value) => ({ value, style: { numberFormat: "yyyy-mm-dd" } });

test.each([
  [1.004, 1, true],
  [1.01, 1, false],
  ["12.00", 12, true],
  ["", null, true],
  [0, null, false],
  [null, "x", false],
  [dated(46_000.2), dated(46_000), true],
  [{ error: "#N/A" }, 0, false],
])("%j against the golden %j passes: %s", (given, golden, passes) => {
  const miss = firstMiss(
    { answer_position: "A1:A2" },
    snapshotOf({ Data: { A1: given } }),
    snapshotOf({ Data: { A1: golden } }),
  );
  expect(miss).toBe(passes ? undefined : "Data!A1");
});

test("an evaluation stops when the endpoint fails, resumes, and counts a wrong answer that was called verified", async () => {
  const shell = commandLine();
  const tasks = ["double", "triple"].map((id) => ({
    id,
    instruction: `Please ${id} it.`,
    spreadsheet_path: `spreadsheet/${id}`,
    answer_position: "B1:B2",
  }));
  shell.put("tasks/dataset.json", JSON.stringify(tasks));
  for (const [index, { id }] of tasks.entries()) {
    await shell.putWorkbook(`tasks/spreadsheet/${id}/1_${id}_init.xlsx`, snapshotOf({ Data: { A1: [[1], [2]] } }));
    await shell.putWorkbook(
      `tasks/spreadsheet/${id}/1_${id}_golden.xlsx`,
      snapshotOf({
        Data: {
          A1: [
            [1, index + 2],
            [2, 2 * index + 4],
          ],
        },
      }),
    );
  }
  let hasCredit = false;
  const alwaysDoubles = script({
    main: ({ messages }) => (messages.length > 2 ? "Done." : calls(write("Data!B1", [["=A1*2"], ["=A2*2"]]))),
  });
  const server = await shell.useModel((request) =>
    !hasCredit && textOf(request.messages[1]).includes("triple") ? { status: 402 } : alwaysDoubles(request),
  );

  expect(await shell.run("eval", "tasks")).toMatchObject({
    status: 1,
    out: expect.stringMatching(/Passed: 1 of 1.*Not run to the end: 1 of 2/s),
  });
  hasCredit = true;
  const before = server.requests.length;
  expect(await shell.run("eval", "tasks")).toMatchObject({
    status: 0,
    out: expect.stringMatching(/Passed: 1 of 2 \(50\.0%\)\nCalled verified, but wrong: 1 of 2/),
  });
  expect(server.requests.slice(before).map(speakerOf)).toEqual(["main", "main", "look", "reviewer"]);

  expect((await shell.run("eval", "tasks", "--verification", "off")).out).toContain("Verification was off.");
  expect(server.requests.slice(before + 4).map(speakerOf)).toEqual(["main", "main", "main", "main"]);
});
