import { memoryStorage } from "../../../src/assistant/storage/storage.ts";
import { openLocalWorkbook } from "../../../src/hosts/local/local-workbook.ts";
import { harness } from "../../support/test-harness.ts";
import { checked } from "./files.ts";

/** A file with the assistant beside it. `reopened` saves it and opens the result with the same stored journal. */
export async function sessionOn(bytes, storage = memoryStorage()) {
  const workbook = await openLocalWorkbook(bytes, "Test.xlsx");
  const app = await harness({}, { workbook, storage });
  const save = async () => checked(await workbook.save());
  return {
    ...app,
    save,
    /** Fails unless the call is applied. */
    async run(name, input) {
      const { status, text } = await app.tool(name, input);
      if (status !== "done") throw new Error(text);
      return text;
    },
    async undo() {
      const { changes } = app.assistant;
      await changes.undo(changes.journal.get().findLast(({ state, run }) => state === "applied" && run).id);
    },
    async redo() {
      const { changes } = app.assistant;
      await changes.redo(changes.journal.get().findLast(({ state }) => state === "undone").id);
    },
    async reopened() {
      await app.assistant.close();
      return sessionOn((await save()).bytes, storage);
    },
  };
}
