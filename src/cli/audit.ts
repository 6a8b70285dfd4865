import { upgraded } from "../analysis/saved/upgrade.ts";
import { counted, messageOf } from "../base/wording.ts";
import { audit } from "../checks/audit.ts";
import { type Finding, SEVERITIES } from "../checks/finding.ts";
import { listed } from "../checks/rule.ts";
import { print, report } from "./terminal.ts";
import { openFile } from "./workbook-file.ts";

const COLOURS = { error: "red", warning: "yellow", note: "cyan" } as const;

/** Audits each file in turn, and returns the exit status: 2 if one was unreadable, else 1 if one has an error. */
export async function auditFiles(files: readonly string[], { json }: { json?: boolean }): Promise<number> {
  let status = 0;
  for (const [index, file] of files.entries()) {
    report(`Auditing ${file}${files.length > 1 ? ` (${index + 1} of ${files.length})` : ""}`, "dim");
    try {
      const result = audit(upgraded((await openFile(file)).snapshot));
      if (json) print(JSON.stringify({ file, findings: result.findings.map(fieldsOf), coverage: result.coverage }));
      else printReport(file, result);
      if (result.findings.some(({ severity }) => severity === "error")) status = Math.max(status, 1);
    } catch (error) {
      report(messageOf(error), "red");
      status = 2;
    }
  }
  return status;
}

/** A finding as JSON has it. */
export function fieldsOf({ edits: _edits, issue: _issue, proof, ...finding }: Omit<Finding, "rule">) {
  return { ...finding, proved: proof?.proved, moves: proof?.proved ? proof.moves : undefined };
}

/** A line break in a cell must not pass for a line of the report. */
export const printLine = (text: string, colour?: Parameters<typeof print>[1]): void =>
  print(text.replace(/[\r\n]+/g, " "), colour);

export function printFinding(finding: Omit<Finding, "rule">, source: string): void {
  const { severity, cells, label, message, found, fix, dependents } = finding;
  printLine(`${severity}  ${source}  ${listed(cells) || "workbook"}${label ? `  (${label})` : ""}`, COLOURS[severity]);
  printLine(`  ${message}`);
  if (found !== undefined && (fix !== undefined || severity !== "note")) printLine(`  found     ${found}`);
  if (fix !== undefined) printLine(`  expected  ${fix}`);
  if (dependents > 0) printLine(`  feeds     ${counted(dependents, "formula")}`, "dim");
  print("");
}

function printReport(file: string, { findings, dismissed, coverage }: ReturnType<typeof audit>): void {
  printLine(file, "bold");
  print("");
  for (const finding of findings) printFinding(finding, finding.rule);
  const tally = SEVERITIES.map((name) => counted(findings.filter(({ severity }) => severity === name).length, name));
  print(
    `${tally.join(", ")} in ${counted(coverage.formulas, "formula")} on ${counted(coverage.sheets, "sheet")}.`,
    "bold",
  );
  if (dismissed.length > 0) print(`Left out: ${counted(dismissed.length, "finding")} dismissed in this workbook.`);
  for (const gap of coverage.notScanned) printLine(`Not scanned: ${gap}`);
  print("");
}
