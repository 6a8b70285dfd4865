import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sumBy } from "es-toolkit";
import { printFigure } from "./figure.ts";
import { withSource } from "./with-source.ts";

const CONTEXT = 16_000;

export async function run(dataFolder) {
  const folder = join(dataFolder, "models");
  const names = readdirSync(folder).filter((name) => name.endsWith(".xlsx") && name.includes(process.env.MODEL ?? ""));
  await withSource("/test/support/small-run.ts", async ({ runWithin }) => {
    const runs = [];
    for (const name of names) {
      runs.push(await runWithin(CONTEXT, readFileSync(join(folder, name)), name));
      for (const notice of runs.at(-1).notices) console.log(`  ${name}: ${notice}`);
    }
    const reviewed = runs.filter(({ isReviewed }) => isReviewed).length;
    printFigure(`Runs that reached a review in ${CONTEXT} tokens, of ${runs.length}`, reviewed, {
      atLeast: runs.length,
    });
    printFigure(
      "Requests refused as too long",
      sumBy(runs, ({ refusals }) => refusals),
      { atMost: 0 },
    );
    printFigure("Largest request", Math.max(...runs.map(({ largest }) => largest)), { unit: "tokens" });
    printFigure("Compactions a run", sumBy(runs, ({ compactions }) => compactions) / runs.length);
  });
}
