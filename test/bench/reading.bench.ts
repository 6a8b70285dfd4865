import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { describeArea } from "../../src/analysis/reading/area.ts";
import { paginate } from "../../src/analysis/reading/pages.ts";
import { describeWorkbook } from "../../src/analysis/reading/workbook.ts";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { WHOLE_SHEET } from "../../src/formula/rect.ts";
import { missingFacts } from "../support/reading.ts";
import { printFigure } from "./figure.ts";

function allPages(lines) {
  const first = paginate(lines);
  const count = Number(/\[page 1 of (\d+)\.[^\n]*$/.exec(first)?.[1] ?? 1);
  return Array.from({ length: count }, (_, index) => paginate(lines, index + 1)).join("\n");
}

function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

async function readIndex(folder) {
  const lines = (await readFile(join(folder, "index.tsv"), "utf8")).trim().split(/\r?\n/);
  const [header, ...rows] = lines.map((line) => line.split("\t"));
  return rows.map((row) => Object.fromEntries(header.map((name, index) => [name, row[index]])));
}

export async function run(dataFolder) {
  const folder = join(dataFolder, "models");
  const [ratios, overviews, missing] = [[], [], []];
  for (const { file, busiest_sheet: busiest, peer_tokens: peerTokens } of await readIndex(folder)) {
    const snapshot = await readWorkbook(await readFile(join(folder, file)), file);
    const read = (sheet) => allPages(describeArea(snapshot, { sheet, ...WHOLE_SHEET }));
    const tokens = countTokens(read(busiest));
    ratios.push(Number(peerTokens) / tokens);
    printFigure(`${file}, ${tokens} tokens`, ratios.at(-1), { unit: "times fewer" });
    overviews.push(countTokens(allPages(describeWorkbook(snapshot))));
    for (const sheet of snapshot.sheets) {
      missing.push(
        ...missingFacts(sheet, read(sheet.name), snapshot.date1904).map((cell) => `${file} ${sheet.name}!${cell}`),
      );
    }
  }
  printFigure("Median, against the cheaper peer", median(ratios), { atLeast: 10, unit: "times fewer" });
  printFigure("Texts, inputs and formulas missing, on all sheets", missing.length, { atMost: 0 });
  for (const place of missing.slice(0, 20)) console.log(`  missing: ${place}`);
  printFigure("Overview, median", median(overviews), { unit: "tokens" });
  printFigure("Overview, largest", Math.max(...overviews), { unit: "tokens" });
}
