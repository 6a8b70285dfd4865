import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { compare } from "../../src/compare/compare.ts";
import { summaryOf } from "../../src/compare/describe.ts";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { valueIn } from "../support/workbooks.ts";
import { printFigure } from "./figure.ts";

// Every pair of versions of each model, in both directions. MODELS is a pattern for their folders' names.
const { MODELS = "" } = process.env;

export async function run(dataFolder) {
  const root = join(dataFolder, "versions");
  const tally = { pairs: 0, unrelated: 0, bridges: 0, explained: 0, wrong: 0 };
  for (const model of readdirSync(root).filter((name) => new RegExp(MODELS).test(name))) {
    const names = readdirSync(join(root, model));
    const versions = await Promise.all(names.map((name) => readWorkbook(readFileSync(join(root, model, name)), name)));
    for (const old of versions) {
      for (const now of versions.filter((other) => other !== old)) {
        const comparison = compare(old, now);
        console.log(`${model}, ${old.name} to ${now.name}: ${summaryOf(comparison)}`);
        tally.pairs++;
        if (comparison.unrelated) tally.unrelated++;
        for (const { output, old: was, from, to, steps, unexplained, reason } of comparison.bridges) {
          const saved = [valueIn(old, was), valueIn(now, output)].map((value) => value?.error ?? value);
          const end = steps.reduce((sum, { delta }) => sum + delta, from) + unexplained;
          const addsUp = unexplained === null || Math.abs(end - to) <= 1e-10 * Math.max(1, Math.abs(to));
          const isExplained = unexplained === 0 || (unexplained === null && from === to);
          tally.bridges++;
          if (isExplained) tally.explained++;
          else console.log(`  ${output}: ${unexplained} of ${from} to ${to} is unexplained, since ${reason}`);
          if (saved[0] !== from || saved[1] !== to || !addsUp || !(isExplained || reason)) tally.wrong++;
        }
      }
    }
  }
  printFigure("Pairs compared", tally.pairs);
  printFigure("Pairs called unrelated", tally.unrelated, { atMost: 0 });
  printFigure("Bridges", tally.bridges);
  printFigure("Bridges with nothing unexplained", tally.explained / tally.bridges, { unit: "%" });
  printFigure("Bridges that neither tie to both files nor say why", tally.wrong, { atMost: 0 });
}
