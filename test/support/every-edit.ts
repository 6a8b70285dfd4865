import fc from "fast-check";
import { Journal } from "../../src/agent/gate/journal.ts";
import { createExaminer } from "../../src/checks/create-examiner.ts";
import { formatArea, quoteSheet } from "../../src/formula/address.ts";
import { openLocalWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { WORKBOOK_TOOLS } from "../../src/tools/registry.ts";
import { usedRect } from "../../src/workbook/cells.ts";
import { WorkbookError } from "../../src/workbook/errors.ts";
import { CHART_TYPES } from "../../src/workbook/objects.ts";
import { Transaction } from "../../src/workbook/transaction.ts";
import { validate } from "../../src/workbook/validate.ts";
import { EDIT_KINDS, editsFrom, recipes } from "./arbitrary-edits.ts";

export const ADDED = "R&D's <plan>";
const at = (range) => `${quoteSheet(ADDED)}!${range}`;
const AWKWARD = 'A & <b> "c" _x0041_ é😀';

const PLOTTED = { series: [at("B4:D6")], categories: at("B3:D3"), title: AWKWARD, data_labels: true };
const COMBINED = { secondary_series: [2], y2_title: AWKWARD, y2_format: '0.0"x"', x_format: "0" };
const PAGE = {
  orientation: "landscape",
  paper: "A4",
  margins: "narrow",
  pages_wide: 1,
  title_rows: "1:2",
  row_breaks: [9],
  footer: `${AWKWARD} &[Page]`,
};
const LOOKS = {
  number_format: '#,##0.0" <k>"',
  bold: true,
  underline: true,
  font_color: "#0000FF",
  fill_color: "#FFF2CC",
  font_name: "Arial",
  align: "right",
  wrap: true,
  border: "all",
};
const GRID = { output: at("E6"), down_input: at("B1"), down_values: [0.1, 0.2] };
const CASES = { inputs: [at("B2")], scenarios: [[null], [3]], names: ["Base", AWKWARD], outputs: [at("E6")] };

/** Every tool that writes, on a sheet of its own. */
const BUILDING = [
  ["create_sheet", { name: ADDED }],
  [
    "write_range",
    {
      range: at("A1"),
      cells: [
        ["Growth", 0.05, " spaced\n", true, AWKWARD],
        ["Price", 2, "=1/0", '="a"&"<"', "=IFS(TRUE,B2)"],
        ["Year", 2027, 2028, 2029, "Total"],
        ["Units", 10, "=B4*(1+$B$1)", "=C4*(1+$B$1)", "=SUM(B4:D4)"],
        ["Change", -20, 5, 30, "=SUM(B5:D5)"],
        ["Sales", "=B4*$B$2", "=C4*$B$2", "=D4*$B$2", "=SUM(B6:D6)"],
        [null, "=B4:D4*2", null, null, null],
        [null, null, null, null, null],
        ["Item", "Count", null, null, null],
        ["Bolt", 3, null, null, null],
        ["Nut", 4, null, null, null],
      ],
    },
  ],
  ["format_range", { range: at("B4:E6"), ...LOOKS, column_width: 14 }],
  [
    "write_range",
    { range: at("A14"), live: true, sensitivity: { ...GRID, across_input: at("B2"), across_values: [1, 2] } },
  ],
  ["write_range", { range: at("A20"), live: true, sensitivity: GRID }],
  ["write_range", { range: at("A26"), sensitivity: GRID }],
  ["write_range", { range: at("A32"), cases: CASES }],
  ["write_range", { range: at("A44"), live: true, cases: CASES }],
  ["set_name", { name: "Added_items", refers_to: at("A9:B11"), table: true }],
  ["set_name", { name: "Added_growth", refers_to: at("B1") }],
  ["edit_cells", { action: "sort", range: at("A9:B11"), by: ["B desc"] }],
  ["edit_cells", { action: "filter", range: at("A9:B11"), by: ["B"], values: [">0"] }],
  ["edit_cells", { action: "comment", range: at("B1"), values: [AWKWARD] }],
  ["edit_cells", { action: "copy", range: at("A4:B4"), to: at("D9") }],
  ["edit_cells", { action: "move", range: at("D9:E9"), to: at("D10") }],
  ["edit_cells", { action: "dates", range: at("D11:E11"), values: ["2027-03-31"], step: "month" }],
  ["set_rule", { range: at("B5:D5"), type: "highlight", formula: "=B5<0" }],
  ["set_rule", { range: at("B4:D4"), type: "color_scale" }],
  ["set_rule", { range: at("B6:D6"), type: "data_bar" }],
  ["set_rule", { range: at("A10"), type: "list", choices: ["Nut", "A & B"], message: AWKWARD }],
  ["set_rule", { range: at("B1"), type: "decimal", min: 0, max: 1 }],
  ["edit_structure", { action: "freeze", range: at("B4") }],
  ["edit_structure", { action: "merge", range: at("F1:G1") }],
  ["edit_structure", { action: "group", range: at("9:11") }],
  ...CHART_TYPES.map((type) => ["set_chart", { name: `Added ${type}`, type, ...PLOTTED }]),
  ["set_chart", { name: "Added column", ...COMBINED }],
  ["set_chart", { name: "Added area", ...COMBINED }],
  ["set_chart", { name: "Added stackedColumn", ...COMBINED, line_series: [1] }],
  [
    "set_chart",
    { name: "Added bridge", ...PLOTTED, type: "waterfall", series: [at("B5:E5")], categories: at("B3:E3") },
  ],
  ["set_page", { sheet: ADDED, ...PAGE, print_area: "A1:G60" }],
  ["save_checks", { checks: [{ name: AWKWARD, formula: `=${at("E6")}>0` }] }],
  ["update_workbook_memory", { notes: `- ${AWKWARD}` }],
  ["set_calculation", { iterate: true }],
];

const MOST_OF_A_KIND = 4;
const CHART_CHANGES = [
  { ...COMBINED, data_labels: true, y_title: AWKWARD },
  { title: AWKWARD, y_format: "0.0", data_labels: true },
  { type: "stackedBar", data_labels: true },
  { type: "column", series: [at("B4:D6")], categories: at("B3:D3"), ...COMBINED },
];

/** The same tools on what the workbook already has. Any of these may be refused, as on a protected sheet. */
function patching({ sheets }, turn) {
  const fullest = sheets.toSorted((a, b) => b.rows.size - a.rows.size)[0];
  const { top = 0, left = 0 } = usedRect(fullest) ?? {};
  const corner = formatArea({ sheet: fullest.name, top, left, bottom: top + 4, right: left + 3 });
  const all = (list) =>
    sheets.flatMap((sheet) => list(sheet).map((item) => ({ ...item, sheet: sheet.name }))).slice(0, MOST_OF_A_KIND);
  return [
    ["set_page", { sheet: fullest.name, ...PAGE }],
    ["format_range", { range: corner, ...LOOKS }],
    ["set_rule", { range: corner, type: "data_bar" }],
    ["set_chart", { name: "Added beside", ...PLOTTED, at: corner }],
    ...all(({ objects }) => objects.filter(({ kind }) => kind === "chart")).flatMap(({ sheet, name }, index) =>
      [{ data_labels: true }, CHART_CHANGES[(turn + index) % CHART_CHANGES.length]].map((change) => [
        "set_chart",
        { name: `${quoteSheet(sheet)}!${name}`, ...change },
      ]),
    ),
    ...all(({ tables }) => tables).flatMap(({ sheet, rect }) => [
      [
        "edit_cells",
        {
          action: "sort",
          range: formatArea({ sheet, ...rect }),
          by: [formatArea({ sheet, ...rect }).replace(/.*!|\d.*/g, "")],
        },
      ],
      [
        "write_range",
        { range: formatArea({ sheet, ...rect, bottom: rect.top, right: rect.left }), cells: [[AWKWARD]] },
      ],
    ]),
    ...all(({ comments }) => comments).map(({ sheet, row, column }) => [
      "edit_cells",
      {
        action: "comment",
        range: formatArea({ sheet, top: row, bottom: row, left: column, right: column }),
        values: [AWKWARD],
      },
    ]),
  ];
}

async function opened(bytes, name, changes = []) {
  const workbook = await openLocalWorkbook(bytes, name);
  const journal = new Journal(workbook, async () => {});
  await journal.restore(changes);
  /** Returns why not, if the edits would be refused before a card. */
  async function attempt(propose) {
    const before = await workbook.read();
    let transaction;
    try {
      transaction = new Transaction(before, await propose(before));
      validate(transaction);
    } catch (error) {
      if (error instanceof WorkbookError) return error.message;
      throw error;
    }
    const refusal = workbook.refusal(transaction);
    if (!refusal && transaction.edits.length > 0) await journal.apply(transaction, "Benchmark");
    return refusal;
  }
  const context = { workbook, examiner: createExaminer(), attachments: [], signal: new AbortController().signal };
  const call = ([tool, input]) =>
    attempt(async () => (await WORKBOOK_TOOLS.find((one) => one.name === tool).propose(input, context)).edits);
  const saved = async () => ({ bytes: await workbook.save(), snapshot: await workbook.read() });
  return { journal, attempt, call, saved };
}

/**
 * The file after every tool has worked on it; after a random edit of every kind on top of that; and after undoing all
 * of it. It is saved and opened again between these. `refused` holds the calls on the added sheet that did not go through.
 */
export async function afterEveryEdit(original, name, seed) {
  const first = await opened(original, name);
  const [{ snapshot }, refused] = [await first.saved(), []];
  for (const call of BUILDING) {
    const refusal = await first.call(call);
    if (refusal) refused.push(`${call[0]}: ${refusal}`);
  }
  for (const call of patching(snapshot, seed)) await first.call(call);
  const built = await first.saved();

  const second = await opened(built.bytes, name, first.journal.changes.get());
  const [kinds] = fc.sample(fc.shuffledSubarray(EDIT_KINDS, { minLength: EDIT_KINDS.length }), { seed, numRuns: 1 });
  for (const [index, kind] of kinds.entries()) {
    const [drawn] = fc.sample(recipes([kind], 1), { seed: seed * 100 + index, numRuns: 1 });
    await second.attempt((before) => editsFrom(before, drawn));
  }
  const edited = await second.saved();

  const third = await opened(edited.bytes, name, second.journal.changes.get());
  const failure = await third.journal.undo(third.journal.changes.get()).then(() => undefined, String);
  const made = second.journal.changes.get().length;
  return { made, built, edited, undone: await third.saved(), refused, failure };
}
