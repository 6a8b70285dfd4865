import variant from "@jitl/quickjs-singlefile-browser-release-sync";
import { newQuickJSWASMModuleFromVariant, newVariant } from "quickjs-emscripten-core";
import { groupBy } from "../../base/lists.ts";
import { coalesce } from "../../formula/rect.ts";
import { type SetCells, setCellsOf, writtenCells } from "../../workbook/edit.ts";
import { refuse } from "../../workbook/errors.ts";
import type { Snapshot } from "../../workbook/snapshot.ts";
import { Bridge } from "./bridge.ts";
import prelude from "./prelude.txt?raw";
import { SCRIPT_LIMITS, type ScriptRequest, type ScriptResult } from "./script.ts";

const PAGES_PER_MEGABYTE = 16;
const STACK_BYTES = 256 * 1024;

function describeFailure(thrown: unknown, timedOut: boolean): string {
  if (timedOut) return "It ran past its time limit. Use a Map in place of nested loops, or work on less at once.";
  // With no memory left, QuickJS cannot even make the error.
  const {
    name = "Error",
    message = String(thrown),
    stack = "",
  } = Object(thrown ?? { message: "out of memory" }) as Partial<Error>;
  if (/out of memory|string too long/i.test(message) || message === "")
    return `It needs more than its ${SCRIPT_LIMITS.megabytes} MB of memory. Work on less at once.`;
  const line = /script\.js:(\d+)/.exec(stack)?.[1];
  return `${name}: ${message}${line ? ` (line ${line})` : ""}`;
}

/** The same writes in few edits, the later winning. A script may well write one cell at a time. */
function joinWrites(edits: readonly SetCells[]): SetCells[] {
  const cells = edits.flatMap((edit) => [...writtenCells(edit)]);
  return [...groupBy(cells, ({ sheet }) => sheet)].flatMap(([sheet, written]) => {
    const contents = new Map(written.map(({ row, column, content }) => [`${row},${column}`, content]));
    const contentAt = (row: number, column: number) => contents.get(`${row},${column}`) ?? null;
    return coalesce(written).map((rect) => setCellsOf({ sheet, ...rect }, contentAt));
  });
}

/** Runs JavaScript in QuickJS, which has no network, timers or DOM. The whole engine is thrown away afterwards. */
export async function runScript(
  snapshot: Snapshot,
  { code, attachments }: ScriptRequest,
  seconds = SCRIPT_LIMITS.seconds,
): Promise<ScriptResult> {
  // The engine's own memory limit does not count every allocation, so the WebAssembly memory is capped instead.
  const wasmMemory = new WebAssembly.Memory({
    initial: 16 * PAGES_PER_MEGABYTE,
    maximum: SCRIPT_LIMITS.megabytes * PAGES_PER_MEGABYTE,
  });
  const engine = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }));
  const deadline = performance.now() + seconds * 1000;
  const isLate = () => performance.now() > deadline;
  const runtime = engine.newRuntime({ interruptHandler: isLate, maxStackSizeBytes: STACK_BYTES });
  const context = runtime.newContext();
  const bridge = new Bridge(snapshot, attachments);
  const host = context.newFunction("host", (json) =>
    context.newString(isLate() ? '{"error":"late"}' : bridge.answer(context.getString(json))),
  );
  context.setProp(context.global, "host", host);
  context.unwrapResult(context.evalCode(prelude));
  let failure: string | undefined;
  try {
    // In a function, so that a script can return early, or return what it wants logged.
    const outcome = context.evalCode(
      `{ const result = (() => { ${code}\n})(); if (result !== undefined) log(result); }`,
      "script.js",
    );
    if (outcome.error) failure = describeFailure(context.dump(outcome.error), isLate());
    else if (runtime.hasPendingJob())
      failure = "It uses promises. Write it without async or await: every call returns at once.";
  } catch (error) {
    failure = describeFailure(error, isLate());
  }
  const { edits, output } = bridge.result;
  if (failure)
    refuse(`The script failed, so nothing was written. ${failure}${output && `\nIt had logged:\n${output}`}`);
  return { edits: joinWrites(edits), output };
}
