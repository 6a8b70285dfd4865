import { mkdtemp, rm, truncate, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { attach } from "../../src/agent/attachment.ts";
import { writeWorkbook } from "../../src/files/xlsx/write.ts";
import { startModelServer } from "../support/model-server.ts";
import { call, calls, script, write } from "../support/script.ts";
import { snapshotOf } from "../support/workbooks.ts";
import { command } from "./command.ts";
import { printFigure } from "./figure.ts";

/** Twenty columns, of ten kinds. */
function table(rows: number): Buffer {
  const kinds = (row: number) => [
    row,
    new Date(Date.UTC(2020, 0, row % 2000)).toISOString().slice(0, 10),
    `${1 + (row % 28)}/${1 + (row % 12)}/2025`,
    `Customer ${row % 5003}`,
    String(row % 99_991).padStart(5, "0"),
    `"$${((row * 37) / 100).toLocaleString("en-US", { minimumFractionDigits: 2 })}"`,
    ((row * 7919) % 1_000_003) / 100,
    `${row % 100}%`,
    row % 7 === 0 ? "" : row % 50,
    ["North", "South", "East", "West"][row % 4],
  ];
  const header = Array.from({ length: 20 }, (_, column) => `Field ${column}`);
  const body = Array.from({ length: rows }, (_, row) => [...kinds(row + 1), ...kinds(3 * row + 2)]);
  return Buffer.from([header, ...body].map((fields) => fields.join(",")).join("\r\n"));
}

async function measure(folder: string, rows: number) {
  const [file, bytes] = [join(folder, "rows.csv"), table(rows)];
  await writeFile(file, bytes);
  const start = process.cpuUsage();
  await attach({ name: "rows.csv", bytes });
  const { user, system } = process.cpuUsage(start);
  const call = ["import_attachment", JSON.stringify({ name: "rows.csv", to: "Data!A1" })];
  const options = ["--attach", file, "--approve", "all", "--out", join(folder, "out.xlsx")];
  const run = await command(["tool", join(folder, "blank.xlsx"), ...call, ...options]);
  if (!run.output.includes("Applied:")) throw new Error(`Nothing was imported: ${run.output}`);
  return { attaching: (user + system) / 1e6, ...run };
}

/** One request that imports the rows, adds a column of formulas and sorts them, and is then verified. */
async function wholeJob(folder: string, rows: number) {
  const file = join(folder, "rows.csv");
  await writeFile(file, table(rows));
  const main = [
    calls(call("import_attachment", { name: "rows.csv", to: "Data!A1" })),
    calls(write("Data!U1", [["Total"]]), call("write_range", { range: `Data!U2:U${rows + 1}`, fill: "=F2*H2" })),
    calls(call("edit_cells", { action: "sort", range: `Data!A1:U${rows + 1}`, by: ["Field 6"] })),
  ];
  const server = await startModelServer(script({ main }));
  const model = ["--base-url", server.choice.baseUrl, "--model", "scripted"];
  const options = ["--attach", file, "--approve", "all", "--out", join(folder, "out.xlsx")];
  const words = ["run", join(folder, "blank.xlsx"), "Import, add a total and sort.", ...model, ...options];
  const run = await command(words).finally(server.close);
  if (!run.output.includes("Verdict: verified") || run.output.match(/: applied/g)?.length !== main.length)
    throw new Error(`The job did not finish: ${run.output}`);
  return run;
}

export async function run() {
  const folder = await mkdtemp(join(tmpdir(), "crossfoot-"));
  try {
    const [blank, huge] = [snapshotOf({ Data: {} }), join(folder, "huge.csv")];
    await writeFile(join(folder, "blank.xlsx"), await writeWorkbook(undefined, blank, blank));
    await writeFile(huge, "");
    await truncate(huge, 1900 * 2 ** 20);
    const refusal = await command(["audit", huge], ["--max-old-space-size=128"]);
    if (!refusal.output.includes("the limit is")) throw new Error(`It was not refused: ${refusal.output}`);
    printFigure("Refusing a file of 1,900 MB, memory", refusal.megabytes, { unit: "MB", atMost: 200 });

    await attach({ name: "warm.csv", bytes: table(2_000) });
    const [small, large] = [await measure(folder, 10_000), await measure(folder, 100_000)];
    printFigure("Attaching 100,000 rows of 20 columns, CPU", large.attaching, { unit: "s" });
    printFigure("  in times 10,000 rows", large.attaching / small.attaching, { atMost: 12 });
    printFigure("Attaching, importing and saving them, CPU", large.seconds, { unit: "s" });
    printFigure("  in times 10,000 rows", large.seconds / small.seconds, { atMost: 12 });
    printFigure("  memory", large.megabytes, { unit: "MB" });

    const [smallJob, largeJob] = [await wholeJob(folder, 10_000), await wholeJob(folder, 100_000)];
    printFigure("Importing, filling, sorting and verifying them, CPU", largeJob.seconds, { unit: "s" });
    printFigure("  in times 10,000 rows", largeJob.seconds / smallJob.seconds, { atMost: 12 });
    printFigure("  memory", largeJob.megabytes, { unit: "MB" });
  } finally {
    await rm(folder, { recursive: true });
  }
}
