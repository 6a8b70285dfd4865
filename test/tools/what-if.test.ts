import { expect, test } from "vitest";
import { calculated } from "../support/calculated.ts";
import { built } from "../support/examinations.ts";
import { call, calls, spawn, write } from "../support/script.ts";
import { harness } from "../support/test-harness.ts";

const shop = () =>
  built({
    Shop: {
      A1: [
        ["Price", 40],
        ["Unit cost", 25],
        ["Volume", 1000],
        ["Fixed costs", 9000],
        ["Notes", 7],
      ],
      A7: [
        ["Net profit", "=(B1-B2)*B3-B4"],
        ["Break-even volume", "=B4/(B1-B2)"],
        ["Bonus", "=MIN(500,MAX(0,B7)*0.1)"],
      ],
    },
    Other: {},
  });
const onShop = (speakers = {}) => harness(speakers, { snapshot: shop() });

test("scenarios report the key outputs and new errors, and change nothing", async () => {
  const run = await onShop();
  const before = await run.workbook.read();
  const { text } = await run.tool("what_if", {
    inputs: ["Shop!B1", "Shop!B3"],
    scenarios: [
      [50, null],
      [25, 2000],
    ],
  });
  expect(text).toContain('Outputs: Shop!B7 ("Net profit") | Shop!B8 ("Break-even volume")\nNow: 6000 | 600');
  expect(text).toContain('With Shop!B1 ("Price") = 50: 16000 | 360');
  expect(text).toContain("-9000 | #DIV/0!\n  New errors: #DIV/0! in Shop!B8.");
  expect(await run.workbook.read()).toBe(before);
});

test("an empty text blanks an input", async () => {
  const { text } = await (await onShop()).tool("what_if", { inputs: ["Shop!B4"], scenarios: [[""]] });
  expect(text).toContain("= blank: 15000 | 0");
});

test("one-way and two-way sensitivities", async () => {
  const run = await onShop();
  const oneWay = { output: "Shop!B7", down_input: "Shop!B1", down_values: [30, 40] };
  expect((await run.tool("what_if", { sensitivity: oneWay })).text).toContain("30: -4000\n40: 6000");
  const twoWay = { ...oneWay, across_input: "Shop!B3", across_values: [1000, 2000] };
  expect((await run.tool("what_if", { sensitivity: twoWay })).text).toContain("30: -4000 | 1000\n40: 6000 | 21000");
});

test.each([
  ["Shop!B1", "Shop!B7", 0, /is 0 with Shop!B1 \("Price"\) = 34\./],
  ["Shop!B1", "Shop!B8", 4500, /"Price"\) = 27\./],
  ["Shop!B3", "Shop!B9", 150, /"Volume"\) = 700\./],
  ["Shop!B3", "Shop!B9", 900, /No value was found that reaches 900\. At the nearest, .* is 500/],
  ["Shop!B5", "Shop!B7", 0, /Shop!B7 does not respond to Shop!B5/],
])("goal seek on %s for %s at %d", async (input, output, goal, expected) => {
  const run = await onShop();
  expect((await run.tool("what_if", { inputs: [input], outputs: [output], goal })).text).toMatch(expected);
});

test.each([
  [{}, "Give inputs with scenarios"],
  [{ inputs: ["Shop!B1"], scenarios: [[1, 2]] }, "one value per input"],
  [{ inputs: ["Shop!B1"], scenarios: [["5%"]] }, "looks like a number"],
  [{ inputs: ["Shop!B:B"], scenarios: [[1]] }, "at most 1000 cells"],
  [{ inputs: ["Shop!B1"], goal: 1 }, "exactly one"],
  [
    { sensitivity: { output: "Shop!B7", down_input: "Shop!B1", down_values: [1], across_input: "Shop!B2" } },
    "Give both across_input",
  ],
])("what_if refuses %j", async (input, message) => {
  expect(await (await onShop()).tool("what_if", input)).toMatchObject({
    status: "failed",
    text: expect.stringContaining(message),
  });
});

test("what the copy cannot reproduce is not predicted, and makes no table", async () => {
  const snapshot = calculated({ S: { A1: ["Rate", 2] } });
  const [sheet] = snapshot.sheets;
  const rows = new Map([
    ...sheet.rows,
    [
      1,
      new Map([
        [0, { value: "NPV" }],
        [1, { formula: "=VENDOR.PRICE(B1)", value: 17 }],
      ]),
    ],
  ]);
  const run = await harness({}, { snapshot: { ...snapshot, sheets: [{ ...sheet, rows }] } });
  expect((await run.tool("what_if", { inputs: ["B1"], scenarios: [[3]] })).text).toContain("= 3: cannot predict");
  const table = await run.tool("write_range", {
    range: "D1",
    sensitivity: { output: "B2", down_input: "B1", down_values: [1, 3] },
  });
  expect(table).toMatchObject({ status: "failed", text: expect.stringContaining("Cannot predict S!B2") });
});

test("a one-way table names its input and output, and keeps off the cells that it is made from", async () => {
  const run = await onShop();
  const sensitivity = { output: "Shop!B8", down_input: "Shop!B1", down_values: [25, 35] };
  expect((await run.tool("write_range", { range: "Shop!A6", sensitivity })).text).toContain("over Shop!B8");
  expect((await run.tool("write_range", { range: "Shop!D1:E2", sensitivity })).text).toContain("fills Shop!D1:E4");
  await run.tool("write_range", { range: "Shop!D1", sensitivity });
  expect(await Promise.all(["D2", "E2", "E3", "E4"].map((cell) => run.value(`Shop!${cell}`)))).toEqual([
    "Price",
    "Break-even volume",
    "n/a",
    900,
  ]);
  expect((await run.tool("run_checks")).text).not.toContain("snapshot");
});

test("a saved check is shown on cards, run by run_checks, and outranks a clean review", async () => {
  const run = await onShop({ main: [calls(write("Shop!B1", [[30], [26]])), "Done."] });
  const saved = await run.tool("save_checks", { checks: [{ name: "Profitable", formula: "Shop!B7>0" }] });
  expect(saved.text).toContain('"Profitable", =Shop!B7>0, holds now.');
  await run.ask("Cut the price.");
  expect(run.entries("card").at(-1).effect.failingChecks).toEqual([{ cell: "Shop!B7", label: "Profitable" }]);
  expect(run.verdict()).toMatchObject({
    kind: "problems-remain",
    problems: [{ issue: expect.stringContaining('"Profitable" fails') }],
  });
  expect((await run.tool("run_checks")).text).toContain('FAILS "Profitable" [saved]');
});

test("an agent that removes the check in its way is not verified", async () => {
  const removal = call("save_checks", { checks: [{ name: "profitable", formula: "" }] });
  const run = await onShop({ main: [calls(write("Shop!B1", [[30], [26]])), "Done."], fix: [calls(removal), "Fixed."] });
  await run.tool("save_checks", { checks: [{ name: "Profitable", formula: "=Shop!B7>0" }] });
  await run.ask("Cut the price.");
  expect(run.verdict().kind).not.toBe("verified");
});

test.each([
  ["=B7>0", "needs one, as in Shop!B7"],
  ["=Shop!B7-Shop!B8", "must come to TRUE or FALSE"],
  ["=Nowhere!A1>0", "does not exist"],
  ["", "No saved check is named"],
])("save_checks refuses %j", async (formula, message) => {
  const outcome = await (await onShop()).tool("save_checks", { checks: [{ name: "One", formula }] });
  expect(outcome).toMatchObject({ status: "failed", text: expect.stringContaining(message) });
});

test("saved checks and snapshots follow their cells when the user inserts a row", async () => {
  const run = await onShop();
  await run.tool("save_checks", { checks: [{ name: "Profitable", formula: "=Shop!B7>5000" }] });
  await run.tool("write_range", {
    range: "Shop!A12",
    sensitivity: { output: "Shop!B7", down_input: "Shop!B3", down_values: [900, 1100] },
  });
  const moved = await harness({}, { snapshot: await run.workbook.read() });
  await moved.workbook.apply([{ kind: "insert_lines", sheet: "Shop", axis: "rows", first: 1, last: 1 }]);
  const unfollowed = await harness(
    {},
    { snapshot: { ...(await moved.workbook.read()), parts: (await run.workbook.read()).parts } },
  );
  const { text } = await unfollowed.tool("run_checks");
  expect(text).toContain('passes "Profitable" [saved] =Shop!B8>5000');
  expect(text).not.toContain("snapshot");
});

test("the test role has the read set, run_checks and what_if, and cannot write", async () => {
  const run = await onShop({
    main: [calls(spawn(["test", "Test it."])), "Done."],
    test: [calls(write("Shop!B1", [[1]])), "FAIL"],
  });
  await run.ask("Test the model.");
  const names = run.requestsOf("test")[0].tools.map((tool) => tool.function.name);
  expect(names.slice(8)).toEqual(["run_checks", "what_if"]);
  expect(await run.value("Shop!B1")).toBe(40);
});

test("under manual calculation, the answer says that it may be out of date", async () => {
  const snapshot = shop();
  const run = await harness(
    {},
    { snapshot: { ...snapshot, calculation: { ...snapshot.calculation, mode: "manual" } } },
  );
  const { text } = await run.tool("what_if", { inputs: ["Shop!B1"], scenarios: [[50]] });
  expect(text).toMatch(/^Calculation is manual/);
});
