import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { localWorkbook, openLocalWorkbook } from "../../../src/hosts/local/local-workbook.ts";
import { invertAll, Transaction } from "../../../src/workbook/transaction.ts";
import { editsFrom, furnishedWorkbook, recipes } from "../../support/arbitrary-edits.ts";
import { seed } from "../../support/seed.ts";
import { checked, unzip } from "./files.ts";
import { modelled } from "./modelled.ts";
import { richFile } from "./rich-file.ts";

const RUNS = { seed: seed(6), numRuns: 40 };

const open = (bytes) => openLocalWorkbook(bytes, "Test.xlsx");

/** A pivot table keeps the address of data that has been deleted. */
function comparable(snapshot) {
  const plain = modelled(snapshot);
  for (const object of plain.sheets.flatMap(({ objects }) => objects)) delete object.layout?.data;
  return plain;
}

async function savedFaithfully(workbook) {
  const { bytes, snapshot } = await checked(await workbook.save());
  expect(comparable(snapshot)).toEqual(comparable(await workbook.read()));
  return bytes;
}

describe.each([
  ["a file of our own", async () => (await localWorkbook(furnishedWorkbook())).save()],
  ["a file as Excel spells it", richFile],
])("in %s", (_, makeFile) => {
  test("any edits read back as they were applied, and undo leaves no trace", { timeout: 120_000 }, async () => {
    const original = await makeFile();
    const property = fc.asyncProperty(recipes(), fc.boolean(), async (drawn, reopens) => {
      const workbook = await open(original);
      const before = await workbook.read();
      const edits = editsFrom(before, drawn);
      await workbook.apply(edits);
      const bytes = await savedFaithfully(workbook);
      const [undoing, inverse] = [reopens ? await open(bytes) : workbook, invertAll(before, edits)];
      const refusal = undoing.refusal(new Transaction(await undoing.read(), inverse));
      if (reopens && refusal?.includes("saved out of this file")) return;
      await undoing.apply(inverse);
      const undone = await savedFaithfully(undoing);
      if (!reopens) expect(unzip(undone)).toEqual(unzip(original));
    });
    await fc.assert(property, RUNS);
  });
});
