import { workerExaminer } from "../../../src/assistant/worker/worker-examiner.ts";
import { Calculator } from "../../../src/calc/calculator.ts";
import { recalculate } from "../../../src/calc/recalculate.ts";
import { chainedModel } from "../../support/large-models.ts";
import { area, setCells } from "../../support/workbooks.ts";

const rest = () => new Promise((resolve) => setTimeout(resolve, 500));

/** How long the job takes, and the longest task on this thread meanwhile. Tasks under 50 ms are not reported. */
async function timed(job) {
  await rest();
  const tasks = [0];
  const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries().map(({ duration }) => duration)));
  observer.observe({ type: "longtask" });
  const start = performance.now();
  await job();
  const time = performance.now() - start;
  await rest();
  observer.disconnect();
  return { time, longest: Math.max(...tasks) };
}

globalThis.measure = async (formulas) => {
  const blank = chainedModel(formulas);
  const start = performance.now();
  const before = recalculate(blank);
  const full = performance.now() - start;
  const edits = [setCells("Model!B7", [[55], [66]])];
  const after = new Calculator(before).apply(edits);
  const examiner = workerExaminer(
    () => new Worker(new URL("../../../src/assistant/worker/examiner.worker.ts", import.meta.url), { type: "module" }),
  );
  const changed = { before, after, inverse: [], written: [edits[0].area], sections: [area("Model!A5:CX10")] };
  const steps = {
    "first card, with the transfer": await timed(() => examiner.effect(before, [setCells("Model!B3", [[1]])])),
    "next 20 cards": await timed(async () => {
      for (let row = 20; row < 40; row++) await examiner.effect(before, [setCells(`Model!B${row}`, [[1]])]);
    }),
    "card after an edit": await timed(() => examiner.effect(after, [setCells("Model!B9", [[1]])])),
    verification: await timed(() => examiner.examine(changed)),
    "audit of a file without results": await timed(() => examiner.audit(blank, { host: "local" })),
  };
  return { full, steps };
};
