import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { expose } from "comlink";
import { expect, onTestFinished, test } from "vitest";
import { ExaminerService } from "../../src/assistant/worker/service.ts";
import { assembled, piecesOf } from "../../src/assistant/worker/transfer.ts";
import { workerExaminer } from "../../src/assistant/worker/worker-examiner.ts";
import { Calculator } from "../../src/calc/calculator.ts";
import { createExaminer } from "../../src/checks/create-examiner.ts";
import { applyAll } from "../../src/workbook/apply.ts";
import { built } from "../support/examinations.ts";
import { chainedModel } from "../support/large-models.ts";
import { area, setCells, snapshotOf, valueIn } from "../support/workbooks.ts";

const sent = (base, next) => [...piecesOf(base, next)].map((piece) => structuredClone(piece));
const cellsIn = (piece) => (piece.entries ?? []).reduce((count, [, row]) => count + (row?.size ?? 0), 0);
const model = () =>
  built({
    S: {
      A1: [
        ["Sales", 10],
        ["Units", 2],
        ["Net income", "=B1/B2"],
      ],
    },
    T: { A1: 1 },
  });

test("a snapshot crosses in small pieces, and then only its changed rows do", () => {
  const first = chainedModel(10_000);
  const pieces = sent(undefined, first);
  expect(Math.max(...pieces.map(cellsIn))).toBeLessThan(3000);
  const mirror = assembled(undefined, pieces);
  expect(mirror.sheets[1].rows.get(99)).toEqual(first.sheets[1].rows.get(99));

  const changes = sent(first, applyAll(first, [setCells("Model!B50", [[7]])]));
  expect(changes.map(cellsIn).reduce((a, b) => a + b)).toBe(102);
  const next = assembled(mirror, changes);
  expect(valueIn(next, "Model!B50")).toBe(7);
  expect(next.sheets[0]).toBe(mirror.sheets[0]);
  expect(next.sheets[1].rows.get(3)).toBe(mirror.sheets[1].rows.get(3));
  expect(next.names).toBe(mirror.names);
});

test("added, removed and reordered rows, sheets and fields all cross", () => {
  const base = snapshotOf({ S: { A2: 1, A5: 2 }, T: { A1: 1 }, U: {} });
  const edited = applyAll(base, [
    setCells("S!A1", [[0]]),
    setCells("S!A5", [[null]]),
    { kind: "add_sheet", sheet: "V" },
  ]);
  const [s, , u, v] = edited.sheets;
  const next = { ...edited, sheets: [v, { ...s, novel: new Map([["k", 1]]) }, u], unheardOf: [1] };
  const mirror = assembled(assembled(undefined, sent(undefined, base)), sent(base, next));
  expect(mirror).toStrictEqual(next);
  expect([...mirror.sheets[1].rows.keys()]).toEqual([0, 1]);
  expect(assembled(mirror, sent(next, base))).toStrictEqual(base);
});

/** A message port with the service behind it, in place of a worker. */
function workers(examiner = createExaminer()) {
  const started = [];
  const start = () => {
    const { port1, port2 } = new MessageChannel();
    expose(new ExaminerService(examiner, (progress) => port2.postMessage({ progress })), port2);
    const worker = Object.assign(port1, {
      ended: false,
      terminate: () => Object.assign(port1, { ended: true }).close(),
    });
    onTestFinished(() => port1.close());
    started.push(worker);
    return worker;
  };
  return { started, examiner: workerExaminer(start) };
}

test("the worker starts at the first call, and answers as the examiner does", async () => {
  const [{ started, examiner }, direct, before] = [workers(), createExaminer(), model()];
  expect(started).toHaveLength(0);
  const edits = [setCells("S!B2", [[0]])];
  const changed = {
    before,
    after: new Calculator(before).apply(edits),
    inverse: [],
    written: [area("S!B2")],
    sections: [],
  };
  const progress = [];
  expect(await examiner.effect(before, edits)).toEqual(await direct.effect(before, edits));
  expect(await examiner.examine(changed)).toEqual(await direct.examine(changed));
  expect(await examiner.audit(changed.after, { onProgress: (fraction) => progress.push(fraction) })).toEqual(
    await direct.audit(changed.after),
  );
  expect(progress.at(-1)).toBe(1);
  const unfilled = applyAll(before, [setCells("T!B1", [["=A1+1"]])]);
  const filled = await examiner.withMissingValues(unfilled, [area("T!B1")]);
  expect([valueIn(filled, "T!B1"), filled.sheets[0] === unfilled.sheets[0]]).toEqual([2, true]);
  const goal = { input: area("T!A1"), output: { sheet: "S", row: 2, column: 1 }, target: 1 };
  await expect(examiner.seekGoal(before, goal)).rejects.toThrow("S!B3 does not respond to T!A1");
  expect(started).toHaveLength(1);
});

test("Stop ends the worker, and a call that was waiting gets a new one", async () => {
  const stopper = new AbortController();
  const endless = () => new Promise(() => stopper.abort());
  const { started, examiner } = workers({ ...createExaminer(), audit: endless });
  const [stopped, waiting] = [
    examiner.audit(model(), { signal: stopper.signal }),
    examiner.effect(model(), [setCells("S!B1", [[20]])]),
  ];
  await expect(stopped).rejects.toMatchObject({ name: "AbortError" });
  expect((await waiting).moved).toBe(1);
  expect(started.map(({ ended }) => ended)).toEqual([true, false]);
});

test("a worker that cannot be made, or fails to load, gives a clear error", async () => {
  const forbidden = workerExaminer(() => {
    throw new Error("Blocked");
  });
  await expect(forbidden.audit(model(), { host: "local" })).rejects.toThrow(
    /could not start.*reload the pane.*Blocked/,
  );
  const unloadable = workerExaminer(() => {
    const worker = Object.assign(new EventTarget(), { postMessage() {}, terminate() {} });
    setTimeout(() => worker.dispatchEvent(new Event("error")));
    return worker;
  });
  await expect(unloadable.audit(model(), { host: "local" })).rejects.toThrow("could not start");
});

test("the pane reaches the evaluator through the worker alone", () => {
  const reached = new Set(["src/pane/main.tsx"]);
  for (const path of reached) {
    const text = readFileSync(path, "utf8").replace(/^import type [^;]*;/gm, "");
    for (const [, target] of text.matchAll(/(?:from|import)\s*\(?\s*"(\.[^"]+\.tsx?)"/g))
      reached.add(posix.join(posix.dirname(path), target));
  }
  expect(reached).toContain("src/assistant/worker/worker-examiner.ts");
  expect([...reached].filter((path) => /^src\/(calc\/(engine|functions|what-if)|checks\/rules)/.test(path))).toEqual(
    [],
  );
});
