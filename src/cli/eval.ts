import { costOf } from "../agent/cost.ts";
import { entriesOf } from "../agent/entries.ts";
import { createAssistant } from "../assistant/create.ts";
import { memoryStorage } from "../assistant/storage/storage.ts";
import { messageOf } from "../base/wording.ts";
import { calculateMissing } from "../calc/recalculate.ts";
import { createExaminer } from "../checks/create-examiner.ts";
import { compare } from "../compare/compare.ts";
import { openLocalWorkbook } from "../hosts/local/local-workbook.ts";
import { ModelError } from "../model/model.ts";
import { answerCards } from "./approver.ts";
import { appendResult, describeResults, type Result, readResults } from "./evaluation/results.ts";
import { firstMiss } from "./evaluation/score.ts";
import { filesOf, promptFor, readTasks, type Task } from "./evaluation/tasks.ts";
import { type ModelOptions, requireModels } from "./open-assistant.ts";
import { print, report, UsageError } from "./terminal.ts";
import { openFile, openWith, requireWritable } from "./workbook-file.ts";

export interface EvalOptions extends ModelOptions {
  readonly verification: "on" | "off";
  readonly results: string;
  readonly only?: readonly string[];
}

/** These say nothing about the model's skill, and the next task would meet them too. */
const ENDPOINT_FAILURES = new Set(["key", "credit", "unreachable", "unknown-model", "rate-limit", "server"]);

async function attempt(folder: string, task: Task, options: EvalOptions): Promise<Omit<Result, "version" | "setup">> {
  const { input, golden } = await filesOf(folder, task);
  const workbook = await openWith(input, openLocalWorkbook);
  const skipsVerification = options.verification === "off";
  const assistant = await createAssistant({
    workbook,
    storage: memoryStorage(),
    examiner: createExaminer(),
    compare: async (...given) => compare(...given),
    skipsVerification,
  });
  const { chat, setup } = assistant;
  await setup.save({ ...setup.settings.get(), ...requireModels(options) });
  answerCards(chat, "all", false);
  chat.send({ text: promptFor(task) });
  await chat.idle();
  await assistant.close();
  const entries = chat.entries.get();
  for (const { failure, text } of entriesOf(entries, "notice")) {
    if (failure && ENDPOINT_FAILURES.has(failure)) throw new ModelError(failure, text);
  }
  await workbook.calculate();
  const miss = firstMiss(task, await workbook.read(), calculateMissing((await openFile(golden)).snapshot));
  return {
    id: task.id,
    passed: miss === undefined,
    miss,
    verdict: entriesOf(entries, "summary").at(-1)?.verdict.kind,
    cost: costOf(entries),
  };
}

function describeSetup(options: EvalOptions): string {
  const { model, subagentModel } = requireModels(options);
  const { origin, pathname } = new URL(model.baseUrl);
  return [
    origin + pathname,
    model.model,
    `sub-agents ${subagentModel?.model ?? "inherit"}`,
    `effort ${model.effort ?? "default"}`,
    `verification ${options.verification}`,
  ].join(", ");
}

/** Runs SpreadsheetBench tasks, skipping those that the results file already has for this set-up. */
export async function evaluate(folder: string, options: EvalOptions): Promise<number> {
  const setup = describeSetup(options);
  const all = await readTasks(folder);
  const unknown = options.only?.find((id) => !all.some((task) => task.id === id));
  if (unknown !== undefined) throw new UsageError(`There is no task ${unknown} in ${folder}.`);
  const tasks = all.filter(({ id }) => options.only?.includes(id) ?? true);
  await requireWritable(options.results);
  const results = (await readResults(options.results, setup)).filter(({ id }) => tasks.some((task) => task.id === id));
  if (results.length > 0) report(`Taking up ${options.results}, which has ${results.length} of these tasks.`);
  for (const task of tasks.filter(({ id }) => !results.some((result) => result.id === id))) {
    report(`[${results.length + 1}/${tasks.length}] ${task.id}`);
    try {
      const result: Result = { version: 1, setup, ...(await attempt(folder, task, options)) };
      await appendResult(options.results, result);
      results.push(result);
      report(
        `  ${result.passed ? "passed" : `failed at ${result.miss}`}${result.verdict ? `, ${result.verdict}` : ""}`,
        result.passed ? "green" : "red",
      );
    } catch (error) {
      report(`  not scored: ${messageOf(error)}`, "yellow");
      if (error instanceof ModelError) break;
    }
  }
  print(`${setup}\n${describeResults(results, tasks.length, options.verification === "on")}`);
  return results.length === tasks.length ? 0 : 1;
}
