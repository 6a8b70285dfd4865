import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { partition } from "es-toolkit";
import { audit } from "../../src/checks/audit.ts";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { areasOverlap, parseArea } from "../../src/formula/address.ts";
import { sizeOf } from "../../src/formula/rect.ts";
import { printFigure } from "./figure.ts";

/** A finding of more cells than this points at no fault in particular. */
const MOST_CELLS = 200;

const areasOf = ({ cells }) => [cells].flat().flatMap((address) => parseArea(address) ?? []);
const overlap = (a, b) => areasOf(a).some((one) => areasOf(b).some((other) => areasOverlap(one, other)));
const finds = (finding, fault) =>
  areasOf(finding).reduce((size, area) => size + sizeOf(area), 0) <= MOST_CELLS && overlap(finding, fault);

/** Editions of one model, known by their names. */
const NEAR_COPIES = [/^course_retirement_/, /^packt_(?:3stmt|wazobia|workings)_/];

/** By file name, even places are for study and odd ones are held out. Near-copies follow the first of them. */
export function halvesOf(files) {
  const names = files.map((file) => basename(file)).sort();
  const isStudied = (file) => {
    const copies = NEAR_COPIES.find((pattern) => pattern.test(basename(file)));
    return names.indexOf(names.find((name) => copies?.test(name)) ?? basename(file)) % 2 === 0;
  };
  const [study, heldOut] = partition(files, isStudied);
  return { study, "held-out": heldOut };
}

async function score(dataFolder, file, { faults, sound }) {
  const report = audit(await readWorkbook(readFileSync(join(dataFolder, file)), file));
  const findings = report.findings.filter(({ severity }) => severity !== "note");
  return {
    known: faults.map((fault) => ({ ...fault, isFound: findings.some((finding) => finds(finding, fault)) })),
    raised: findings.map((finding) => ({
      isRight: faults.some((fault) => finds(finding, fault)),
      isHarmful: finding.fix !== undefined && sound.some((cells) => cells.harmful_fix && overlap(finding, cells)),
    })),
  };
}

function printTotals(half, scores) {
  const [known, raised] = ["known", "raised"].map((key) => scores.flatMap((each) => each[key]));
  const printShare = (name, items, key, atLeast) => {
    const count = items.filter((item) => item[key]).length;
    printFigure(`${half}: ${name}, ${count} of ${items.length}`, count / items.length, { atLeast, unit: "%" });
  };
  const material = known.filter((fault) => fault.material);
  printShare("faults found", known, "isFound", 0.4);
  printShare("material faults found", material, "isFound");
  printShare("errors and warnings on a fault", raised, "isRight", 0.7);
  printFigure(`${half}: harmful fixes`, raised.filter(({ isHarmful }) => isHarmful).length, { atMost: 0 });
}

/** Prints totals only, so that no rule can be fitted to the held-out half. `HALF=study` leaves that half unopened. */
export async function run(dataFolder) {
  const models = JSON.parse(readFileSync(join(dataFolder, "faults.json"), "utf8"));
  for (const [half, files] of Object.entries(halvesOf(Object.keys(models)))) {
    if ((process.env.HALF ?? half) !== half) continue;
    const scores = [];
    for (const file of files) if (models[file].read_in_full) scores.push(await score(dataFolder, file, models[file]));
    printTotals(half, scores);
  }
}
