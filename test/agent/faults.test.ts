import fc from "fast-check";
import { expect, test } from "vitest";
import { localWorkbook } from "../../src/hosts/local/local-workbook.ts";
import { smallModel, startHarness } from "../support/harness.ts";
import { call, calls, concern, review, script, spawn, write } from "../support/script.ts";
import { seed } from "../support/seed.ts";

const FAULTS = {
  cut: { ...calls(write("Model!B2", [["from a cut stream"]])), fault: "cut" },
  error: { ...calls(write("Model!B2", [["from an errored stream"]])), fault: "error" },
  length: { ...calls(write("Model!B2", [["from a truncated stream"]])), fault: "length" },
  server: { status: 500 },
  "rate limit": { status: 429, headers: { "retry-after": "0" } },
  key: { status: 401 },
};

const job = () =>
  script({
    main: [
      calls(call("inspect_workbook"), spawn(["builder", "Margin"], ["explore", "Costs"])),
      calls(call("create_sheet", { name: "Notes" }), write("Notes!A1", [["Note"]])),
    ],
    builder: [
      calls(
        write("Model!A5", [["Margin", "=B3/B2", "=C3/C2"]]),
        call("format_range", { range: "Model!B5:C5", number_format: "0%" }),
      ),
    ],
    explore: [calls(call("get_selection"))],
    reviewer: [review([concern("Model!B5", "It divides costs.")])],
    fix: [calls(write("Model!B5", [["=B4/B2", "=C4/C2"]]))],
  });

/** The model fails at some request, the host after some write, or the user stops at some change to the transcript. */
const mishaps = fc.oneof(
  fc.record({ kind: fc.constantFrom(...Object.keys(FAULTS)), at: fc.nat(13), times: fc.constantFrom(1, 2) }),
  fc.record({ kind: fc.constant("stop"), at: fc.nat(90) }),
  fc.record({ kind: fc.constant("host"), at: fc.nat(2) }),
);

function failAfterWrite(workbook, at) {
  const apply = workbook.apply.bind(workbook);
  let writes = 0;
  workbook.apply = async (edits) => {
    if (writes++ !== at) return apply(edits);
    await apply(edits.slice(0, 1));
    throw new Error("The host failed halfway.");
  };
}

async function runWith({ kind, at, times = 0 }) {
  const respond = job();
  const workbook = await localWorkbook(smallModel());
  let healthy = false;
  const app = await startHarness(
    (request, index) =>
      healthy ? { text: "Still here." } : index >= at && index < at + times ? FAULTS[kind] : respond(request),
    { workbook },
  );
  const contents = async () => (await workbook.read()).sheets.map(({ name, rows }) => ({ name, rows }));
  const start = await contents();
  if (kind === "host") failAfterWrite(workbook, at);
  let changes = 0;
  const unsubscribe = app.chat.entries.listen(() => kind === "stop" && changes++ === at && app.chat.stop());
  try {
    await app.ask("Add a margin.");
    unsubscribe();
    healthy = true;
    await app.ask("Are you there?");

    expect(app.entries("reply").at(-1)).toMatchObject({ text: "Still here.", withheld: false });
    expect(app.entries("call").filter(({ outcome }) => !outcome)).toEqual([]);
    expect(app.entries("subagent").filter(({ ending }) => !ending)).toEqual([]);
    expect(await app.value("Model!B2")).toBe(100);
    const journal = app.assistant.changes.journal.get();
    expect(journal.map(({ id }) => id)).toEqual(
      app
        .entries("card")
        .filter(({ status }) => status === "applied")
        .map(({ change }) => change),
    );
    if (journal.length > 0) {
      // Work that was stopped in its verification is verified by the next run, which then has a summary too.
      const summarised = app.entries("summary").map(({ run }) => run);
      expect(summarised).toEqual([...new Set([journal[0].run, ...summarised])]);
      await app.assistant.changes.undoRun(journal[0].run);
    }
    expect(await contents()).toEqual(start);
  } finally {
    await app.close();
  }
}

test("200 runs with a fault or a Stop at a random point all end in order", { timeout: 400_000 }, async () => {
  await fc.assert(fc.asyncProperty(mishaps, runWith), {
    seed: seed(20_261),
    numRuns: 200,
    unbiased: true,
    endOnFailure: true,
  });
});
