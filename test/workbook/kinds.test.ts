import { expect, test } from "vitest";
import { tablesLacking } from "../support/dummy-variant.ts";

test("a new kind of edit does not compile until every layer has it", async () => {
  expect(await tablesLacking("src/workbook/edit.ts", "Edit")).toEqual([
    "src/analysis/network/feeding.ts",
    "src/analysis/preview/actions.ts",
    "src/hosts/excel/edits.ts",
    "src/hosts/local/refusals.ts",
    "src/workbook/edit.ts",
  ]);
});
