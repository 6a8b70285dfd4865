import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { messageOf } from "../../base/wording.ts";
import { UsageError } from "../terminal.ts";

const taskSchema = z.object({
  id: z.coerce.string(),
  instruction: z.string(),
  spreadsheet_path: z.string(),
  answer_position: z.string(),
  answer_sheet: z.string().optional(),
});

export type Task = z.infer<typeof taskSchema>;

/** The tasks of a SpreadsheetBench folder. */
export async function readTasks(folder: string): Promise<Task[]> {
  const path = join(folder, "dataset.json");
  try {
    return z.array(taskSchema).parse(JSON.parse(await readFile(path, "utf8")));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new UsageError(
      `Cannot read the tasks in ${path}: ${cause}\nGive a SpreadsheetBench folder, which holds dataset.json and spreadsheet/.`,
    );
  }
}

export async function filesOf(folder: string, task: Task): Promise<{ input: string; golden: string }> {
  const home = join(folder, task.spreadsheet_path);
  const names = (await readdir(home)).sort();
  const find = (pattern: RegExp, what: string) => {
    const name = names.find((other) => pattern.test(other));
    if (!name) throw new Error(`${home} has no ${what} workbook.`);
    return join(home, name);
  };
  return { input: find(/(init(ial)?|input)\.xlsx$/i, "input"), golden: find(/(golden|answer)\.xlsx$/i, "golden") };
}

export function promptFor({ instruction, answer_position: position, answer_sheet: sheet }: Task): string {
  const place = sheet && !position.includes("!") ? `${position} on the sheet ${sheet}` : position;
  return `${instruction}\n\nMake the change in this workbook. The answer belongs in ${place}.`;
}
