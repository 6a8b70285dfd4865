import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Calculator } from "../../src/calc/calculator.ts";
import { areUnrelated } from "../../src/compare/align/kinship.ts";
import { compare, differencesOf } from "../../src/compare/compare.ts";
import { differs } from "../../src/compare/comparison.ts";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { printFigure } from "./figure.ts";
import { revise } from "./revising.ts";

// ROUNDS revisions of each model, from SEED. MODELS is a pattern for their names, and DETAIL lists each mistake.
const { SEED = "1", ROUNDS = "8", MODELS = "", DETAIL } = process.env;

/** The rounds of each model in which its outputs are bridged too. */
const BRIDGED = 2;

function generator(seed: number) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), state | 1);
    const again = mixed ^ (mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61));
    return ((again ^ (again >>> 14)) >>> 0) / 2 ** 32;
  };
}

export async function run(dataFolder) {
  const files = ["models", "faulty"]
    .flatMap((folder) => readdirSync(join(dataFolder, folder)).map((name) => join(folder, name)))
    .filter((name) => name.endsWith(".xlsx") && new RegExp(MODELS).test(name));
  const tally = { made: 0, found: 0, reported: 0, selfDiffering: 0, disowned: 0, bridges: 0, explained: 0 };
  const models = [];
  for (const file of files) {
    const open = () => readWorkbook(readFileSync(join(dataFolder, file)), file);
    const old = await open();
    models.push(old);
    if (differs(compare(old, await open()))) tally.selfDiffering++;
    for (let round = 0; round < Number(ROUNDS); round++) {
      const { edits, deeds } = revise(old, generator(Number(SEED) * 1e6 + round * 1e3 + file.length));
      const now = new Calculator(old).apply(edits);
      if (areUnrelated(old, now)) tally.disowned++;
      const bridges = round < BRIDGED ? compare(old, now).bridges : [];
      for (const { output, from, to, unexplained, reason } of bridges) {
        if (unexplained === null || from === to) continue;
        tally.bridges++;
        if (unexplained === 0) tally.explained++;
        else if (DETAIL) console.log(`${file}, round ${round}: ${output} has ${unexplained} unexplained: ${reason}`);
      }
      const { structure, found } = differencesOf(old, now);
      const entries = new Set([...structure, ...found].map(({ change }) => change));
      tally.made += deeds.length;
      tally.reported += entries.size;
      const missed = deeds.filter(({ isReported }) => !entries.delete([...entries].find(isReported)));
      tally.found += deeds.length - missed.length;
      if (!DETAIL || missed.length + entries.size === 0) continue;
      console.log(`${file}, round ${round}: ${missed.length} missed, ${entries.size} wrong`);
      for (const { name, edit } of missed) console.log(`  missed ${name} ${JSON.stringify(edit).slice(0, 160)}`);
      for (const { description, kind, old, new: now, before, after } of [...entries].slice(0, Number(DETAIL)))
        console.log(`  wrong  ${description ?? [kind, old, now, before, after].join(" | ").slice(0, 260)}`);
    }
  }
  printFigure(`Edits made to ${files.length} models`, tally.made);
  printFigure("Edits reported, each as one entry of its kind", tally.found / tally.made, { atLeast: 0.99, unit: "%" });
  printFigure("Entries that were an edit", tally.found / tally.reported, { atLeast: 0.99, unit: "%" });
  printFigure("Outputs that moved", tally.bridges);
  printFigure("Of those, with nothing unexplained", tally.explained / tally.bridges, { unit: "%" });
  printFigure("Files that differ from themselves", tally.selfDiffering, { atMost: 0 });
  printFigure("Revisions called unrelated", tally.disowned, { atMost: 0 });
  const pairs = models.flatMap((one, index) => models.slice(index + 1).map((other) => [one, other]));
  const related = pairs.filter(([one, other]) => !areUnrelated(one, other));
  printFigure("Pairs of different models", pairs.length);
  for (const [one, other] of related) console.log(`  compared as versions: ${one.name} and ${other.name}`);
}
