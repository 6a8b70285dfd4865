import { upgraded } from "../analysis/saved/upgrade.ts";
import { comparisonPage } from "../assistant/comparison/page.ts";
import { messageOf } from "../base/wording.ts";
import { ORDER } from "../compare/bridge/groups.ts";
import { compare } from "../compare/compare.ts";
import { type Comparison, differs } from "../compare/comparison.ts";
import { sectionsOf, summaryOf } from "../compare/describe.ts";
import { WorkbookError } from "../workbook/errors.ts";
import { printLine } from "./audit.ts";
import { print, UsageError } from "./terminal.ts";
import { openFile, requireReportPath, writeFile } from "./workbook-file.ts";

export interface CompareOptions {
  readonly output?: readonly string[];
  readonly key?: readonly string[];
  readonly json?: boolean;
  readonly report?: string;
}

const fieldsOf = (comparison: Comparison) => ({
  ...comparison,
  summary: summaryOf(comparison),
  order: ORDER,
  changes: comparison.changes.map(({ revert: _revert, ...change }) => change),
});

function printComparison(comparison: Comparison): void {
  printLine(`${comparison.old} → ${comparison.new}`, "bold");
  printLine(summaryOf(comparison));
  for (const { title, lines } of sectionsOf(comparison)) {
    print(`\n${title}`, "bold");
    for (const line of lines) printLine(`  ${line}`);
  }
}

/** Returns the exit status, as diff does: 0 if nothing differs, and 1 if something does. */
export async function compareFiles(oldFile: string, newFile: string, options: CompareOptions): Promise<number> {
  if (options.report !== undefined) await requireReportPath(options.report);
  const open = async (file: string) => ({ ...upgraded((await openFile(file)).snapshot), name: file });
  const [old, now] = [await open(oldFile), await open(newFile)];
  let comparison: Comparison;
  try {
    comparison = compare(old, now, { outputs: options.output, keys: options.key });
  } catch (error) {
    // Any other failure would exit with 1, and pass for a difference.
    throw new UsageError(error instanceof WorkbookError ? error.message : `Cannot compare them: ${messageOf(error)}`);
  }
  if (options.json) print(JSON.stringify(fieldsOf(comparison)));
  else printComparison(comparison);
  if (options.report) await writeFile(options.report, new TextEncoder().encode(comparisonPage(comparison)));
  return differs(comparison) ? 1 : 0;
}
