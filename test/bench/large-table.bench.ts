import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { recalculate } from "../../src/calc/recalculate.ts";
import { writeWorkbook } from "../../src/files/xlsx/write.ts";
import { ledger } from "../support/large-models.ts";
import { startModelServer } from "../support/model-server.ts";
import { call, calls, script, write } from "../support/script.ts";
import { printFigure } from "./figure.ts";

const COMMAND = fileURLToPath(new URL("../../dist/cli/crossfoot.js", import.meta.url));
const REPORT_MEMORY = `data:text/javascript,process.on("exit",()=>console.error("Peak",process.resourceUsage().maxRSS))`;

/** The CPU seconds of the child processes that have ended, as Linux counts them. */
function childSeconds() {
  const [user, system] = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ").slice(13, 15);
  return (Number(user) + Number(system)) / 100;
}

async function measured(work) {
  const start = childSeconds();
  const result = await work();
  return { ...result, seconds: childSeconds() - start };
}

const crossfoot = (expected, ...words) =>
  measured(async () => {
    const { stdout, stderr } = await promisify(execFile)(process.execPath, [
      "--import",
      REPORT_MEMORY,
      COMMAND,
      ...words,
    ]);
    if (!expected.test(stdout)) throw new Error(`Unexpected output: ${stdout}`);
    return { megabytes: Number(/Peak (\d+)/.exec(stderr)[1]) / 1024 };
  });

/** The ledger, with twelve more columns of figures. */
function wideLedger(records) {
  const snapshot = ledger(records);
  for (const [row, cells] of snapshot.sheets[0].rows)
    for (let column = 8; column < 20; column++)
      cells.set(column, { value: row ? (row * column * 31) % 9973 : `M${column}` });
  return snapshot;
}

const saveAs = async (file, snapshot) =>
  writeFile(file, await writeWorkbook(undefined, snapshot, recalculate(snapshot)));

async function verifiedFill(file, out) {
  await saveAs(file, ledger(50_000));
  const fill = call("write_range", { range: "Ledger!I2:I50001", fill: "=H2-G2" });
  const server = await startModelServer(script({ main: [calls(write("Ledger!I1", [["Tax"]]), fill)] }));
  const options = ["--base-url", server.choice.baseUrl, "--model", "scripted", "--approve", "all", "--out", out];
  const ours = await crossfoot(/Verdict: verified/i, "run", file, "Add the tax.", ...options).finally(server.close);
  const folder = dirname(out);
  const convert = [
    `-env:UserInstallation=${pathToFileURL(join(folder, "profile"))}`,
    "--headless",
    "--convert-to",
    "xlsx",
  ];
  const resave = (path) => promisify(execFile)("soffice", [...convert, "--outdir", join(folder, "saved"), path]);
  // LibreOffice's first start builds its profile, which is no part of opening a file.
  await resave(file);
  const theirs = await measured(() => resave(out));
  printFigure("A verified fill of 50,000 rows, CPU", ours.seconds, { unit: "s" });
  printFigure("  in times LibreOffice's opening and saving", ours.seconds / theirs.seconds, { atMost: 3 });
  printFigure("  memory", ours.megabytes, { unit: "MB", atMost: 500 });
}

async function fillAndSort(file, out, rows) {
  await saveAs(file, wideLedger(rows));
  const tool = (name, input) =>
    crossfoot(/Applied:/, "tool", file, name, JSON.stringify(input), "--approve", "all", "--out", out);
  return {
    fill: await tool("write_range", { range: `Ledger!U2:U${rows + 1}`, fill: "=H2-G2" }),
    sort: await tool("edit_cells", { action: "sort", range: `Ledger!A1:T${rows + 1}`, by: ["Price"] }),
  };
}

export async function run() {
  const folder = await mkdtemp(join(tmpdir(), "crossfoot-"));
  const [file, out] = [join(folder, "in.xlsx"), join(folder, "out.xlsx")];
  try {
    await verifiedFill(file, out);
    if (process.env.FILL_ONLY) return;
    const [small, large] = [await fillAndSort(file, out, 10_000), await fillAndSort(file, out, 100_000)];
    for (const job of ["fill", "sort"]) {
      printFigure(`A ${job} in 100,000 rows of 20 columns, CPU`, large[job].seconds, { unit: "s" });
      printFigure("  in times 10,000 rows", large[job].seconds / small[job].seconds, { atMost: 12 });
      printFigure("  memory", large[job].megabytes, { unit: "MB" });
    }
  } finally {
    await rm(folder, { recursive: true });
  }
}
