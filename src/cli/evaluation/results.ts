import { appendFile, readFile } from "node:fs/promises";
import { z } from "zod";
import { type Cost, describeCost } from "../../agent/cost.ts";
import { parseJson } from "../../base/json.ts";

const resultSchema = z.object({
  version: z.literal(1),
  /** The endpoint, models and options. Results are only ever pooled or resumed within one set-up. */
  setup: z.string(),
  id: z.string(),
  passed: z.boolean(),
  miss: z.string().optional(),
  verdict: z.string().optional(),
  cost: z.object({
    requests: z.number(),
    inputTokens: z.number(),
    cachedTokens: z.number(),
    outputTokens: z.number(),
    dollars: z.number(),
    unpricedRequests: z.number(),
    unmeteredRequests: z.number(),
  }),
});

export type Result = z.infer<typeof resultSchema>;

/** A line that an interruption cut short gives nothing, so its task runs again. */
const parseLine = (line: string) => resultSchema.safeParse(parseJson(line)).data ?? [];

export async function readResults(path: string, setup: string): Promise<Result[]> {
  const text = await readFile(path, "utf8").catch(() => "");
  if (text !== "" && !text.endsWith("\n")) await appendFile(path, "\n");
  return text
    .split("\n")
    .flatMap(parseLine)
    .filter((result) => result.setup === setup);
}

export const appendResult = (path: string, result: Result): Promise<void> =>
  appendFile(path, `${JSON.stringify(result)}\n`);

function totalCost(results: readonly Result[]): Cost {
  const sum = (key: keyof Cost) => results.reduce((total, { cost }) => total + cost[key], 0);
  return {
    requests: sum("requests"),
    inputTokens: sum("inputTokens"),
    cachedTokens: sum("cachedTokens"),
    outputTokens: sum("outputTokens"),
    dollars: sum("dollars"),
    unpricedRequests: sum("unpricedRequests"),
    unmeteredRequests: sum("unmeteredRequests"),
  };
}

const share = (part: number, whole: number): string =>
  `${part} of ${whole}${whole > 0 ? ` (${((100 * part) / whole).toFixed(1)}%)` : ""}`;

export function describeResults(results: readonly Result[], tasks: number, verifying: boolean): string {
  const verified = results.filter(({ verdict }) => verdict === "verified");
  return [
    `Passed: ${share(results.filter(({ passed }) => passed).length, results.length)}`,
    verifying
      ? `Called verified, but wrong: ${share(verified.filter(({ passed }) => !passed).length, verified.length)}`
      : "Verification was off.",
    `Cost: ${describeCost(totalCost(results))}`,
    ...(results.length < tasks
      ? [`Not run to the end: ${tasks - results.length} of ${tasks} tasks. The same command takes them up.`]
      : []),
  ].join("\n");
}
