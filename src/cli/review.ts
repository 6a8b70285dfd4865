import { describeCost } from "../agent/cost.ts";
import { entriesOf } from "../agent/entries.ts";
import { reviewPage } from "../assistant/review/page.ts";
import { describeEstimate, type ReviewReport, summaryOf } from "../assistant/review/report.ts";
import { counted } from "../base/wording.ts";
import { describeFinders } from "../checks/review/describe.ts";
import { fieldsOf, printFinding, printLine } from "./audit.ts";
import { costFields } from "./events.ts";
import { type ModelOptions, openAssistantOn, reportRetries, requireModels } from "./open-assistant.ts";
import { print, report } from "./terminal.ts";
import { requireReportPath, writeFile } from "./workbook-file.ts";

export interface ReviewOptions extends ModelOptions {
  readonly json?: boolean;
  readonly report?: string;
}

function printReview(file: string, result: ReviewReport): void {
  printLine(file, "bold");
  print("");
  for (const finding of result.findings) printFinding(finding, describeFinders(finding).toLowerCase());
  print(summaryOf(result), "bold");
  if (result.dismissed.length > 0)
    print(`Left out: ${counted(result.dismissed.length, "finding")} dismissed in this workbook.`);
  for (const gap of result.coverage.notScanned) printLine(`Not read: ${gap}`);
}

/** Returns the exit status: 1 if there is an error, or a request failed, or the review was stopped. */
export async function reviewFile(file: string, options: ReviewOptions): Promise<number> {
  const models = requireModels(options);
  if (options.report !== undefined) await requireReportPath(options.report);
  const { assistant } = await openAssistantOn(file);
  const { chat, setup } = assistant;
  const { review } = assistant.findings;
  await setup.save({ ...setup.settings.get(), ...models });

  review.progress.listen((now) => {
    if (now.stage === "estimating") report(`Auditing ${file}`, "dim");
    if (now.stage === "ready") report(`Estimate: ${describeEstimate(now.estimate)}`);
    if (now.stage === "reading") report(`Sections finished: ${now.finished} of ${now.sections}`, "dim");
    if (now.stage === "proving") report("Trying each fix on a copy", "dim");
    if (now.stage === "failed") report(now.reason, "red");
  });
  reportRetries(chat);
  await review.prepare();
  process.once("SIGINT", review.stop);
  review.start();
  await chat.idle();
  await assistant.close();

  const entries = chat.entries.get();
  for (const { tone, text } of entriesOf(entries, "notice")) if (tone === "warning") report(text, "yellow");
  const result = review.result.get()?.report;
  if (!result) return 1;
  const { findings, coverage, sections } = result;
  report(`Cost: ${describeCost(result.cost)}.`);
  if (options.json) {
    report(summaryOf(result));
    print(JSON.stringify({ file, findings: findings.map(fieldsOf), coverage, sections, cost: costFields(entries) }));
  } else printReview(file, result);
  if (options.report) await writeFile(options.report, new TextEncoder().encode(reviewPage(result)));
  const isCutShort = sections.some(({ ending }) => ending === "failed" || ending === "stopped");
  return isCutShort || findings.some(({ severity }) => severity === "error") ? 1 : 0;
}
