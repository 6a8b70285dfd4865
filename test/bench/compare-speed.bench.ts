import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { recalculate } from "../../src/calc/recalculate.ts";
import { writeWorkbook } from "../../src/files/xlsx/write.ts";
import { applyAll } from "../../src/workbook/apply.ts";
import { buildForTests } from "../support/build.ts";
import { chainedModel, lookupModel } from "../support/large-models.ts";
import { deleteRows, insertColumns, insertRows } from "../support/versions.ts";
import { setCells } from "../support/workbooks.ts";
import { printFigure } from "./figure.ts";

// SMALL_ONLY leaves out the million formulas. KEEP names a folder to leave the files in.
const { SMALL_ONLY, KEEP } = process.env;

/** Seconds on the clock, and of processor time, which a busy machine disturbs less. */
function timed(...command) {
  const script = 'TIMEFORMAT="took %R %U %S"; time "$@" >/dev/null';
  const { status, stderr } = spawnSync("bash", ["-c", script, "-", ...command], { encoding: "utf8" });
  // A comparison that finds a difference exits with 1.
  if (status !== (command[0] === "soffice" ? 0 : 1)) throw new Error(`${command[0]} failed: ${stderr}`);
  const [clock, user, system] = /took (.*)/.exec(stderr)[1].split(" ").map(Number);
  return { clock, processor: user + system };
}

/** Moves nearly every formula, and changes an input that all of them read. */
const CHAIN_EDITS = [
  insertRows("Model", 5, 6),
  deleteRows("Model", 50),
  insertColumns("Model", 2),
  { kind: "rename_sheet", sheet: "Inputs", name: "Drivers" },
  setCells("Drivers!B1", [[0.011]]),
  setCells("Model!C20", [[500], [600]]),
  setCells("Model!M30", [[1]]),
];
const LOOKUP_EDITS = [insertRows("Ledger", 5), deleteRows("Report", 50), setCells("Ledger!D20", [[5], [6]])];

/** With a total of every line, to bridge. */
const totalled = (formulas) =>
  applyAll(chainedModel(formulas), [setCells("Inputs!A3", [["Net income", `=SUM(Model!CX1:CX${formulas / 100})`]])]);

export async function run(dataFolder) {
  const folder = KEEP ?? mkdtempSync(join(tmpdir(), "crossfoot-compare-"));
  let cli;
  const removeBuild = buildForTests({ provide: (_, built) => (cli = join(built, "crossfoot.js")) }, "cli");
  const save = async (name, model) => {
    const [snapshot, path] = [recalculate(model), join(folder, `${name}.xlsx`)];
    writeFileSync(path, await writeWorkbook(undefined, snapshot, snapshot));
    return path;
  };
  const versions = async (name, model, edits) => [
    await save(`${name}-old`, model),
    await save(`${name}-new`, applyAll(model, edits)),
  ];
  const compare = (files) => timed(process.execPath, cli, "compare", ...files, "--json");
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, "profile"))}`;
  const resave = (files) =>
    timed("soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", join(folder, "saved"), ...files);
  const race = (name, files) => {
    const [ours, theirs] = [compare(files), resave(files)];
    printFigure(`${name}: crossfoot compare, processor time`, ours.processor, { unit: "s" });
    printFigure(`${name}: over LibreOffice, processor time`, ours.processor / theirs.processor, { unit: "times" });
    printFigure(`${name}: over LibreOffice, on the clock`, ours.clock / theirs.clock, { atMost: 1, unit: "times" });
    return ours;
  };
  try {
    // LibreOffice's first start builds its profile, which is no part of opening a file.
    resave([await save("small", chainedModel(100))]);
    const real = join(dataFolder, "versions", "life_savings");
    race(
      "life_savings",
      readdirSync(real).map((name) => join(real, name)),
    );
    race("Lookups, 100,000", await versions("lookups", lookupModel(100_000), LOOKUP_EDITS));
    const small = race("Chains, 100,000", await versions("chains", totalled(100_000), CHAIN_EDITS));
    if (SMALL_ONLY) return;
    const large = compare(await versions("large", totalled(1_000_000), CHAIN_EDITS));
    printFigure("Chains, 1,000,000: processor time over that for 100,000", large.processor / small.processor, {
      atMost: 15,
      unit: "times",
    });
  } finally {
    removeBuild();
    if (!KEEP) rmSync(folder, { recursive: true, force: true });
  }
}
