import { graphOf } from "../../src/analysis/graph/graph.ts";
import { Calculator } from "../../src/calc/calculator.ts";
import { recalculate } from "../../src/calc/recalculate.ts";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { writeWorkbook } from "../../src/files/xlsx/write.ts";
import { closeValue } from "../../src/workbook/snapshot.ts";
import { chainedModel, lookupModel } from "../support/large-models.ts";
import { resaveInLibreOffice } from "../support/libreoffice.ts";
import { area, setCells, valueIn } from "../support/workbooks.ts";
import { printFigure } from "./figure.ts";

const FORMULAS = 100_000;
const PREVIEWS = 200;

async function elapsed(work) {
  const start = performance.now();
  const result = await work();
  return { result, time: performance.now() - start };
}

/** Milliseconds of processor time, which other programs disturb less than the clock. */
function cost(work) {
  const start = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(start);
  return { result, time: (user + system) / 1000 };
}

function scaling(title, generate) {
  recalculate(generate(FORMULAS / 10));
  const [small, large] = [FORMULAS, FORMULAS * 10].map((formulas) => {
    const model = generate(formulas);
    return cost(() => recalculate(model)).time;
  });
  printFigure(`${title}: 100,000 formulas`, small, { unit: "ms" });
  printFigure(`${title}: ten times the formulas`, large / small, { atMost: 12, unit: "times" });
}

function previews() {
  const model = chainedModel(FORMULAS);
  const full = cost(() => recalculate(model));
  const calculator = new Calculator(full.result);
  const preview = (row) => calculator.whatIf([setCells(`Model!B${row + 1}`, [[5]])]).changed();
  printFigure("First preview, which builds the graph", cost(() => preview(0)).time, { unit: "ms" });
  const each = cost(() => Array.from({ length: PREVIEWS }, (_, row) => preview(row + 1))).time / PREVIEWS;
  printFigure("A further preview with 100 dependents", each, { unit: "ms" });
  printFigure("As a share of a full recalculation", each / full.time, { atMost: 0.01, unit: "%" });
}

async function againstLibreOffice() {
  const fileOf = (model) => writeWorkbook(undefined, model, model);
  const [tiny, bytes] = [await fileOf(chainedModel(100)), await fileOf(chainedModel(FORMULAS))];
  const start = await elapsed(() => resaveInLibreOffice([tiny]));
  const theirs = await elapsed(() => resaveInLibreOffice([bytes]));
  const ours = await elapsed(async () => {
    const saved = await readWorkbook(bytes, "Ours.xlsx");
    const calculation = await elapsed(() => recalculate(saved));
    await writeWorkbook(bytes, saved, calculation.result);
    return calculation;
  });
  const resaved = await readWorkbook(theirs.result[0], "Theirs.xlsx");
  const [expected, found] = [resaved, ours.result.result].map((snapshot) => valueIn(snapshot, "Model!CX1000"));
  if (!closeValue(expected, found)) throw new Error(`LibreOffice calculated ${expected} and Crossfoot ${found}`);
  printFigure("LibreOffice opens, calculates and saves", theirs.time, { unit: "ms" });
  printFigure("Of which it takes to start", start.time, { unit: "ms" });
  printFigure("A full recalculation, against LibreOffice", ours.result.time / theirs.time, {
    atMost: 1,
    unit: "times",
  });
  printFigure("With our own opening and saving", ours.time / theirs.time, { unit: "times" });
}

function graph() {
  const model = chainedModel(FORMULAS * 10);
  const before = process.memoryUsage().heapUsed;
  printFigure("Graph of 1,000,000 formulas", cost(() => graphOf(model).cycles()).time, { unit: "ms" });
  printFigure("Heap that it adds, garbage included", (process.memoryUsage().heapUsed - before) / 2 ** 20, {
    atMost: 1024,
    unit: "MB",
  });
  printFigure(
    "Everything downstream of its one input",
    cost(() => graphOf(model).downstream([area("Inputs!B1")])).time,
    { unit: "ms" },
  );
}

export async function run() {
  await againstLibreOffice();
  previews();
  graph();
  scaling("Chains", chainedModel);
  scaling("SUMIFS and lookups", lookupModel);
}
