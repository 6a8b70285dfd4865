import { z } from "zod";
import { readTool } from "../agent/tool.ts";
import { oneLine, quote } from "../analysis/reading/notation.ts";
import { paginate } from "../analysis/reading/pages.ts";
import { groupBy } from "../base/lists.ts";
import { someOf } from "../base/wording.ts";
import type { CheckResult } from "../checks/examiner.ts";
import { coalesceCells, cornerOf, formatArea, parseArea } from "../formula/address.ts";

const HEADINGS = { fails: "FAILS", unknown: "CANNOT TELL", passes: "passes" } as const;
const KINDS = {
  identity: "",
  limit: " [a limit, whose breach may be true news]",
  master: " [sums up other checks]",
  assertion: " [saved]",
} as const;

function describeRun(run: readonly [CheckResult, ...CheckResult[]]): string {
  const [{ state, label, kind, detail, place }] = run;
  const cells = run.flatMap((result) => parseArea(result.place) ?? []).map(cornerOf);
  const places = kind === "assertion" ? place : someOf(coalesceCells(cells).map(formatArea));
  const shown = state === "passes" ? "" : `: ${run.length > 1 ? `${place} ` : ""}${quote(detail)}`;
  return oneLine(`${HEADINGS[state]} ${quote(label)}${KINDS[kind]} ${places}${shown}`);
}

function describeResults(results: readonly CheckResult[]): string[] {
  if (results.length === 0) return ["The workbook has no check cells and no saved checks, so nothing was tested."];
  const [failing = [], unknown = [], passing = []] = Object.keys(HEADINGS).map((state) =>
    results.filter((result) => result.state === state),
  );
  const runs = groupBy([...failing, ...unknown, ...passing], ({ state, kind, label }) => `${state} ${kind} ${label}`);
  return [
    `Checks: ${passing.length} pass, ${failing.length} fail, ${unknown.length} cannot be calculated.`,
    ...[...runs.values()].map(describeRun),
  ];
}

export const runChecks = readTool({
  name: "run_checks",
  description: "Runs the workbook's check cells and saved checks, and finds outdated sensitivity tables.",
  input: z.object({ page: z.number().optional() }),
  label: () => "Run the checks",
  async read({ page }, { workbook, examiner, signal, contextTokens }) {
    const snapshot = await workbook.read({ fresh: true, signal });
    const { results, snapshots } = await examiner.runChecks(snapshot, [], { signal });
    const isManual = snapshot.calculation.mode === "manual";
    const caveats = isManual ? ["Calculation is manual, so these results may be out of date."] : [];
    return {
      text: paginate([...caveats, ...snapshots.map(oneLine), ...describeResults(results)], page, contextTokens),
    };
  },
});
