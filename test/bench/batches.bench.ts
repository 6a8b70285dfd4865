import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { recalculate } from "../../src/calc/recalculate.ts";
import { writeWorkbook } from "../../src/files/xlsx/write.ts";
import { ledger } from "../support/large-models.ts";
import { printFigure } from "./figure.ts";

const COMMAND = fileURLToPath(new URL("../../dist/cli/crossfoot.js", import.meta.url));
/** Has the command report its own CPU time, which other work on the machine disturbs less than it does the clock. */
const REPORT_CPU = `data:text/javascript,process.on("exit",()=>{const t=process.cpuUsage();console.error("CPU",t.user+t.system)})`;

const script = (code: string) => ["run_script", { code }];

const jobsFor = (rows: number) => ({
  "A script that writes one column as a block": script(
    `write("Ledger!F2", Array.from({ length: ${rows} }, (_, row) => [row + 0.5]))`,
  ),
  "A sort": ["edit_cells", { action: "sort", range: `Ledger!A1:H${rows + 1}`, header: true, by: ["Price"] }],
  "A filter": ["edit_cells", { action: "filter", range: `Ledger!A1:H${rows + 1}`, by: ["Side"], values: ["Buy"] }],
  "A script that writes every other row": script(
    `for (let row = 0; row < ${rows}; row += 2) write("Ledger!F" + (row + 2), [[row + 0.5]])`,
  ),
});

/** The seconds that each job takes as a whole command, from opening the file to saving it. */
async function measure(folder: string, rows: number) {
  const [file, snapshot] = [join(folder, `${rows}.xlsx`), ledger(rows)];
  await writeFile(file, await writeWorkbook(undefined, snapshot, recalculate(snapshot)));
  const seconds = [];
  for (const [job, [tool, input]] of Object.entries(jobsFor(rows))) {
    const words = ["tool", file, tool, JSON.stringify(input), "--approve", "all", "--out", join(folder, "out.xlsx")];
    const start = performance.now();
    const { stdout, stderr } = await promisify(execFile)(process.execPath, ["--import", REPORT_CPU, COMMAND, ...words]);
    if (!stdout.includes("Applied:")) throw new Error(`${job} changed nothing: ${stdout}`);
    seconds.push({ job, clock: (performance.now() - start) / 1e3, CPU: Number(/CPU (\d+)/.exec(stderr)[1]) / 1e6 });
  }
  return seconds;
}

export async function run() {
  const folder = await mkdtemp(join(tmpdir(), "crossfoot-"));
  try {
    const [block, ...others] = await measure(folder, 3_000);
    const [small, large] = [await measure(folder, 5_000), await measure(folder, 50_000)];
    for (const by of ["clock", "CPU"]) {
      printFigure(`${block.job}, 3,000 rows, ${by}`, block[by], { unit: "s" });
      for (const other of others) printFigure(`${other.job}, in blocks`, other[by] / block[by], { atMost: 2.5 });
      for (const [index, run] of large.entries()) {
        printFigure(`${run.job}, 50,000 rows, ${by}`, run[by], { unit: "s" });
        printFigure("  in times 5,000 rows", run[by] / small[index][by], { atMost: 12 });
      }
    }
  } finally {
    await rm(folder, { recursive: true });
  }
}
