import { findSheet } from "../../../workbook/snapshot.ts";
import { connectExcel } from "../connect.ts";
import { ExcelFailure, unlessRefused } from "../failure.ts";
import { Link, noResult } from "../link.ts";
import { Bench } from "./bench.ts";
import { CONTRACT } from "./contract.ts";
import { OBJECT_CONTRACT } from "./object-contract.ts";
import { PROBES } from "./probes.ts";
import { REPORTED, TIMED } from "./reported.ts";
import { Mismatch, Scratch } from "./scratch.ts";

export interface DiagnosticCheck {
  readonly name: string;
  /** `observed`: Excel differs from what the tests assume, which the host may well cope with. */
  readonly outcome: "passed" | "failed" | "observed";
  readonly detail: string;
}

export interface DiagnosticsReport {
  readonly checks: readonly DiagnosticCheck[];
  /** To copy. It holds nothing of the user's workbook. */
  readonly text: string;
}

const REQUIREMENT_SETS = ["ExcelApi", "ExcelApiDesktop", "ExcelApiOnline"];
const MINOR_VERSIONS = Array.from({ length: 40 }, (_, index) => `1.${index + 1}`);

/** Only a Mismatch is quoted, since any other message could name the user's sheets or cells. */
function reasonOf(error: unknown): string {
  if (error instanceof Mismatch) return error.message;
  if (error instanceof ExcelFailure) return `Excel answered ${error.code}`;
  return error instanceof Error ? error.name : "an unknown failure";
}

async function check(name: string, run: () => Promise<unknown>): Promise<DiagnosticCheck> {
  try {
    const difference = await run();
    return typeof difference === "string"
      ? { name, outcome: "observed", detail: difference }
      : { name, outcome: "passed", detail: "" };
  } catch (error) {
    return { name, outcome: "failed", detail: reasonOf(error) };
  }
}

async function timeCalls(bench: Bench): Promise<string[]> {
  const lines: string[] = [];
  for (const [name, call] of Object.entries(TIMED)) {
    const start = performance.now();
    const outcome = await call(bench).then(() => `${Math.round(performance.now() - start)} ms`, reasonOf);
    lines.push(`timed: ${name} (${outcome})`);
  }
  return lines;
}

async function runChecks(bench: Bench): Promise<DiagnosticCheck[]> {
  const { scratch } = bench;
  const checks: DiagnosticCheck[] = [];
  for (const [name, run] of Object.entries({ ...CONTRACT, ...OBJECT_CONTRACT }))
    checks.push(await check(name, () => run(scratch)));
  for (const [name, { assumed, observe }] of Object.entries({ ...PROBES, ...REPORTED })) {
    const compare = async () => {
      const [found, due] = [JSON.stringify(await observe(bench)), JSON.stringify(assumed)];
      return found === due || `assumed ${due}, found ${found}`;
    };
    checks.push(await check(name, compare));
  }
  return checks;
}

/** Tries twice, and first looks whether the sheet is there, since a refused batch may still have done its work. */
async function removeSheet({ workbook, name }: Scratch): Promise<void> {
  const remove = async () => {
    if (findSheet(await workbook.read(), name)) await workbook.apply([{ kind: "remove_sheet", sheet: name }]);
  };
  await remove().catch(remove);
}

function describeExcel(): string[] {
  const { diagnostics, requirements } = Office.context;
  const sets = REQUIREMENT_SETS.map(
    (set) => `${set} ${MINOR_VERSIONS.findLast((version) => requirements.isSetSupported(set, version)) ?? "none"}`,
  );
  return [`Platform: ${diagnostics.platform} ${diagnostics.version}`, `Requirement sets: ${sets.join(", ")}`];
}

/** Runs the host contract and the probes on a sheet that it adds and removes. Ask first: Excel's undo history is lost. */
export async function runDiagnostics(): Promise<DiagnosticsReport> {
  const workbook = await connectExcel();
  const before = await workbook.read();
  const [selected] = await workbook.selection();
  let name = "Crossfoot check";
  for (let number = 2; findSheet(before, name); number++) name = `Crossfoot check ${number}`;
  const scratch = new Scratch(workbook, name);

  const added = await check("a sheet can be added", () => workbook.apply([{ kind: "add_sheet", sheet: name }]));
  const bench = added.outcome === "passed" && new Bench(new Link(noResult), scratch);
  const checks = [added, ...(bench ? await runChecks(bench) : [])];
  const timings = bench ? await timeCalls(bench) : [];
  checks.push(await check(`the sheet "${name}" is removed (if not, delete it)`, () => removeSheet(scratch)));
  if (selected) await unlessRefused(workbook.select(selected));

  const lines = checks.map(({ name, outcome, detail }) => `${outcome}: ${name}${detail && ` (${detail})`}`);
  const heading = ["Crossfoot diagnostics", ...describeExcel(), `Calculation: ${before.calculation.mode}`];
  return { checks, text: [...heading, "", ...lines, ...timings].join("\n") };
}
