import { sensitivityTables } from "../analysis/sensitivities.ts";
import { messageOf } from "../base/errors.ts";
import { counted } from "../base/wording.ts";
import { audit } from "../checks/audit.ts";
import { listed } from "../checks/fault.ts";
import type { AuditReport, Finding } from "../checks/finding.ts";
import type { Snapshot } from "../workbook/snapshot.ts";
import { print, report } from "./terminal.ts";
import { openFile } from "./workbook-file.ts";

const MOST_FORMULAS_FOR_EFFECTS = 50_000;
const COLOURS = { error: "red", warning: "yellow", note: "cyan" } as const;

/** Audits each file in turn, and returns the exit status: 2 if one was unreadable, else 1 if one has an error. */
export async function auditFiles(files: readonly string[], { json }: { json?: boolean }): Promise<number> {
  let status = 0;
  for (const [index, file] of files.entries()) {
    report(`Auditing ${file}${files.length > 1 ? ` (${index + 1} of ${files.length})` : ""}`, "dim");
    try {
      const result = await auditFully(await withResults((await openFile(file)).snapshot));
      if (json) print(JSON.stringify({ file, findings: result.findings.map(withoutEdits), coverage: result.coverage }));
      else printReport(file, result);
      if (result.findings.some(({ severity }) => severity === "error")) status = Math.max(status, 1);
    } catch (error) {
      report(messageOf(error), "red");
      status = 2;
    }
  }
  return status;
}

const withoutEdits = ({ edits: _edits, ...finding }: Finding) => finding;

function lacksResults({ sheets }: Snapshot): boolean {
  for (const { rows } of sheets) {
    for (const cells of rows.values()) {
      for (const { formula, value } of cells.values()) if (formula !== undefined && value === null) return true;
    }
  }
  return false;
}

/** The calculator takes a while to load, and most files have no need of it. */
async function withResults(snapshot: Snapshot): Promise<Snapshot> {
  if (!lacksResults(snapshot)) return snapshot;
  report("Calculating the formulas that have no saved result", "dim");
  return (await import("../calc/recalculate.ts")).calculateMissing(snapshot);
}

/** With what each fix would do to the key outputs, where there is a fix and calculating it keeps the command quick. */
async function auditFully(snapshot: Snapshot): Promise<AuditReport> {
  const result = audit(snapshot);
  const hasFixes = result.findings.some(({ edits }) => edits?.length);
  const isWorthIt = hasFixes && result.coverage.formulas <= MOST_FORMULAS_FOR_EFFECTS;
  if (isWorthIt || sensitivityTables(snapshot).length > 0) {
    return (await import("../checks/audit-with-effects.ts")).auditWithEffects(snapshot);
  }
  const gap = `The effects of the fixes, which are calculated for up to ${counted(MOST_FORMULAS_FOR_EFFECTS, "formula")}.`;
  return {
    ...result,
    coverage: { ...result.coverage, notScanned: [...result.coverage.notScanned, ...(hasFixes ? [gap] : [])] },
  };
}

/** A line break in a cell must not pass for a line of the report. */
const printLine = (text: string, colour?: Parameters<typeof print>[1]): void =>
  print(text.replace(/[\r\n]+/g, " "), colour);

function printFinding({ severity, rule, cells, label, message, found, fix, dependents }: Finding): void {
  printLine(`${severity}  ${rule}  ${listed(cells) || "workbook"}${label ? `  (${label})` : ""}`, COLOURS[severity]);
  printLine(`  ${message}`);
  if (found !== undefined && (fix !== undefined || severity !== "note")) printLine(`  found     ${found}`);
  if (fix !== undefined) printLine(`  expected  ${fix}`);
  if (dependents > 0) printLine(`  feeds     ${counted(dependents, "formula")}`, "dim");
  print("");
}

function printReport(file: string, { findings, coverage }: AuditReport): void {
  printLine(file, "bold");
  print("");
  for (const finding of findings) printFinding(finding);
  const tally = Object.keys(COLOURS).map((name) =>
    counted(findings.filter(({ severity }) => severity === name).length, name),
  );
  print(
    `${tally.join(", ")} in ${counted(coverage.formulas, "formula")} on ${counted(coverage.sheets, "sheet")}.`,
    "bold",
  );
  for (const gap of coverage.notScanned) printLine(`Not scanned: ${gap}`);
  print("");
}
