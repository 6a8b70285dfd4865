import { expect, test } from "vitest";
import { formatArea } from "../../src/formula/address.ts";
import { localWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { Cursor } from "../../src/workbench/grid/cursor.ts";
import { layoutOf } from "../../src/workbench/grid/sheet-data.ts";
import { followRename } from "../../src/workbench/typing/draft.ts";
import { applyAll } from "../../src/workbook/apply.ts";
import { area, snapshotOf } from "../support/workbooks.ts";

const BOOK = snapshotOf({ One: { A1: 1 }, Two: { A1: [[1], [2]] }, Three: {} });

/** Where the grid and the host each say the user is, after Crossfoot has made the edits with Two!B2 selected. */
async function placesAfter(...edits) {
  const workbook = await localWorkbook(BOOK);
  const cursor = new Cursor(workbook, { show() {}, reveal() {} }, await workbook.read(), () => {});
  const following = [];
  workbook.subscribe((event) => following.push(cursor.follow(event)));
  await workbook.select(area("Two!B2"));
  await Promise.all(following);
  await workbook.apply(edits);
  await Promise.all(following);
  return [cursor.area, ...(await workbook.selection())].map(formatArea);
}

test.each([
  ["renamed", { kind: "rename_sheet", sheet: "Two", name: "Plan" }, "Plan!B2"],
  ["moved", { kind: "set_sheet", sheet: "Two", change: { position: 2 } }, "Two!B2"],
  ["hidden", { kind: "set_sheet", sheet: "Two", change: { visibility: "hidden" } }, "One!A1"],
  ["deleted", { kind: "remove_sheet", sheet: "Two" }, "One!A1"],
])("when the open sheet is %s, the grid and the host agree on the selection", async (_what, edit, place) => {
  expect(await placesAfter(edit)).toEqual([place, place]);
});

test("typing under way follows its sheet's new name", () => {
  const draft = { cell: { sheet: "Two", row: 0, column: 0 }, text: "5", keepsArrows: false };
  const renamed = applyAll(BOOK, [{ kind: "rename_sheet", sheet: "Two", name: "Plan" }]);
  expect(followRename(draft, BOOK, renamed).cell.sheet).toBe("Plan");
});

function layoutAfter(edits, clientWidth = 900) {
  const snapshot = applyAll(BOOK, edits);
  return layoutOf(snapshot, snapshot.sheets[1], {
    selected: { row: 0, column: 0 },
    container: { clientWidth, clientHeight: 600 },
  });
}

test("the layout follows hidden and resized rows through an insert", () => {
  const rows = (first, last = first) => ({ sheet: "Two", axis: "rows", first, last });
  const { rowData } = layoutAfter([
    { kind: "set_lines", ...rows(1), change: { hidden: true } },
    { kind: "set_lines", ...rows(2), change: { height: 30 } },
    { kind: "insert_lines", ...rows(1, 3) },
  ]);
  expect(rowData).toEqual({ 4: { hd: 1 }, 5: { h: 40, ia: 0 } });
});

test("frozen columns are let go where they would leave no room to scroll", () => {
  const freeze = [{ kind: "set_sheet", sheet: "Two", change: { frozen: { rows: 2, columns: 5 } } }];
  expect(layoutAfter(freeze).freeze).toMatchObject({ ySplit: 2, xSplit: 5 });
  expect(layoutAfter(freeze, 360).freeze).toMatchObject({ ySplit: 2, xSplit: 0 });
});
