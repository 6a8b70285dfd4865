import { expect, test } from "vitest";
import { createAssistant } from "../../../src/assistant/create.ts";
import { memoryStorage } from "../../../src/assistant/storage/storage.ts";
import { createExaminer } from "../../../src/checks/create-examiner.ts";
import { startExcel } from "../../simulated-excel/start.ts";
import { furnishedWorkbook } from "../../support/arbitrary-edits.ts";
import { readState, stateOf } from "../state.ts";

const SHEET = furnishedWorkbook().sheets[0].name;
const READS = [
  ["inspect_workbook", { scope: "workbook" }],
  ["inspect_workbook", { scope: "range", range: `'${SHEET}'!A1:F9` }],
  ["get_selection", {}],
];
const WRITES = [
  ["write_range", { range: `'${SHEET}'!N18`, cells: [[7]] }],
  ["format_range", { range: `'${SHEET}'!N18`, bold: true }],
  ["edit_structure", { action: "insert_rows", range: `'${SHEET}'!18:18` }],
  ["create_sheet", { name: "Added" }],
];

/** Without the list of sheets there is nothing to go on with. */
const LISTS_SHEETS =
  /^(Workbook\.(name|worksheets)|Worksheet\.(id|name|visibility|standard|protection)|Object\.protected)/;
/** A write of one cell needs the cells and tables, and nothing else. */
const WRITES_CELLS =
  /^(Worksheets\.getItem|Worksheet\.get|Range\.(address|value|formulas|numberFormat|hasSpill|savedAsArray|rowHidden|format)|RangeFormat\.protection|Object\.(locked|name)|Workbook\.tables|Table\.|Collection\.getItem)/;

/** What a run leaves that a user could tell apart. */
function truthOf({ snapshot }) {
  const { parts: _, ...state } = stateOf(snapshot);
  return state;
}

async function runWith(refuse = (_excel) => {}) {
  const { workbook, excel } = await startExcel(furnishedWorkbook(), { excelApi: "1.18" });
  const assistant = await createAssistant({ workbook, storage: memoryStorage(), examiner: createExaminer() });
  assistant.chat.setApproveAll(true);
  assistant.chat.setUnattended();
  // Nobody is there to approve a warning, and these cards may rightly have one.
  assistant.chat.entries.listen((entries) => {
    for (const { id, status } of entries) if (status === "waiting") assistant.chat.decide(id, { kind: "approve" });
  });
  const call = ([name, input]) => assistant.callTool({ name, arguments: JSON.stringify(input) });
  const start = truthOf(excel);
  refuse(excel);
  const [reads, writes] = [[], []];
  for (const read of READS) reads.push(await call(read));
  for (const write of WRITES) writes.push(await call(write));
  excel.stopFailing();
  const members = [...excel.members];
  const failed = assistant.chat.entries.get().filter(({ kind, status }) => kind === "card" && status === "failed");
  for (const { id } of assistant.changes.journal.get().toReversed()) {
    // A write that failed, and could not be looked at, is kept in case it landed. Undo then finds that it did not.
    await assistant.changes.undo(id).catch((error) =>
      expect(
        failed.map((card) => card.id),
        error.message,
      ).toContain(id),
    );
  }
  expect(truthOf(excel)).toEqual(start);
  expect({ ...(await readState(workbook)), parts: {} }).toEqual({ ...stateOf(excel.snapshot), parts: {} });
  await assistant.close();
  return { reads, writes, members };
}

const sound = await runWith();

test("the run is whole when nothing is refused", () => {
  expect([...sound.reads, ...sound.writes].filter(({ status }) => status !== "done")).toEqual([]);
  expect(sound.members.length).toBeGreaterThan(100);
});

test.each(sound.members)("with %s refused, reads go on and every write that landed is undone", async (member) => {
  for (const times of [1, Infinity]) {
    const { reads, writes } = await runWith((excel) => excel.refuse(member, times));
    if (times > 1 && LISTS_SHEETS.test(member)) continue;
    expect(reads.filter(({ status }) => status !== "done")).toEqual([]);
    if (!WRITES_CELLS.test(member)) expect(writes[0]).toMatchObject({ status: "done" });
  }
});

test.each([
  ["Worksheet.comments", /its comments/],
  ["Range.conditionalFormats", /its conditional formats/],
  ["Range.valueTypes", /its cells/],
  ["RangeFormat.borders", /its formats/],
])("a read without %s says so", async (member, lack) => {
  const { reads } = await runWith((excel) => {
    excel.refuse(member);
    void excel.type(`'${SHEET}'!A1`, excel.snapshot.sheets[0].rows.get(0).get(0).value);
  });
  expect(reads[1].text).toMatch(new RegExp(`Not read: .*${lack.source}, which Excel would not give`));
});
