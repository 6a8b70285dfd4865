import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { partition } from "es-toolkit";
import { workInNonsense } from "../support/wrong-builds/nonsense.ts";
import { INNOCENTS, MODELS } from "../support/wrong-builds.ts";
import { printFigure } from "./figure.ts";
import { withSource } from "./with-source.ts";

export async function run() {
  const { BUILDS, INIT_CWD = "." } = process.env;
  await withSource("/test/support/verified-builds.ts", (builds) =>
    BUILDS ? measureSet(builds, resolve(INIT_CWD, BUILDS)) : measure(builds),
  );
}

/** Prints totals only, so that the rules cannot be fitted to single builds. LIST=1 names them, which spends the set. */
async function measureSet({ objectionsOf, runRecordedBuild }, path) {
  const { LIST, NONSENSE } = process.env;
  const builds = JSON.parse(readFileSync(path, "utf8"));
  const passes = [["As written"], ...(NONSENSE === "0" ? [] : [["With every label in nonsense", workInNonsense]])];
  for (const [title, disguise] of passes) {
    const outcomes = [];
    for (const build of builds) {
      const verdict = await runRecordedBuild(build, disguise);
      outcomes.push({ ...build, verdict, stopped: verdict !== undefined && verdict.kind !== "verified" });
    }
    const [wrong, correct] = partition(outcomes, (outcome) => outcome.wrong);
    const [meaning, findable] = partition(wrong, ({ kind }) => kind === "meaning");
    console.log(title);
    printStopped("wrong builds", findable, { atLeast: 0.9 });
    printStopped("correct builds", correct, { atMost: 0.05 });
    printStopped("that only meaning can tell", meaning);
    if (LIST !== "1") continue;
    for (const { id, kind, why } of findable.filter(({ stopped }) => !stopped))
      console.log(`  got through: ${id} (${kind}): ${why}`);
    for (const { id, verdict } of correct.filter(({ stopped }) => stopped))
      console.log(`  wrongly stopped: ${id}: ${objectionsOf(verdict).join(" ")}`);
  }
}

function printStopped(name, outcomes, target = {}) {
  const count = outcomes.filter(({ stopped }) => stopped).length;
  if (outcomes.length > 0)
    printFigure(`  stopped, ${count} of ${outcomes.length} ${name}`, count / outcomes.length, { unit: "%", ...target });
}

async function measure({ objectionsOf, runBuild, runFaultyBuild }) {
  const [outcomes, twinsStopped] = [[], []];
  const runRight = async (name, model) => {
    const right = await runBuild(model);
    if (right.verdict.kind !== "verified") twinsStopped.push(`${name}: ${objectionsOf(right.verdict).join(" ")}`);
    return right.snapshot;
  };
  for (const [name, model] of Object.entries(MODELS)) {
    const right = await runRight(name, model);
    for (const [kind, what, fault] of model.faults) {
      const { verdict } = await runFaultyBuild(model, fault, right);
      outcomes.push({ kind, name: `${name}, ${what}`, stopped: verdict.kind !== "verified" });
    }
  }
  for (const [name, sheets] of Object.entries(INNOCENTS)) await runRight(name, { sheets });

  const share = (some) => some.filter(({ stopped }) => stopped).length / some.length;
  printFigure(`stopped, of ${outcomes.length} wrong builds`, share(outcomes), { unit: "%", atLeast: 0.9 });
  for (const kind of new Set(outcomes.map((outcome) => outcome.kind))) {
    const some = outcomes.filter((outcome) => outcome.kind === kind);
    printFigure(`  ${kind}, of ${some.length}`, share(some), { unit: "%" });
  }
  const rights = `${Object.keys(MODELS).length} correct twins and ${Object.keys(INNOCENTS).length} other correct builds`;
  printFigure(`stopped, of ${rights}`, twinsStopped.length, { atMost: 0 });
  for (const { name } of outcomes.filter(({ stopped }) => !stopped)) console.log(`  got through: ${name}`);
  for (const line of twinsStopped) console.log(`  wrongly stopped: ${line}`);
}
