import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { recalculate } from "../../src/calc/recalculate.ts";
import { writeWorkbook } from "../../src/files/xlsx/write.ts";
import { buildForTests } from "../support/build.ts";
import { chainedModel, lookupModel } from "../support/large-models.ts";
import { printFigure } from "./figure.ts";

const REPEATS = Number(process.env.REPEATS ?? 3);
const REPORT_MEMORY =
  "data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))";

function timed(command, args) {
  const start = performance.now();
  const { status, stderr, error } = spawnSync(command, args, { encoding: "utf8", stdio: ["ignore", "ignore", "pipe"] });
  // An audit that finds an error exits with 1.
  if (status !== 0 && !(command === process.execPath && status === 1))
    throw new Error(`${command} failed: ${error?.message ?? stderr}`);
  return { seconds: (performance.now() - start) / 1000, gigabytes: Number(/peak (\d+)/.exec(stderr)?.[1]) / 2 ** 20 };
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

async function save(folder, name, model) {
  const snapshot = recalculate(model);
  const path = join(folder, `${name}.xlsx`);
  writeFileSync(path, await writeWorkbook(undefined, snapshot, snapshot));
  return path;
}

export async function run(dataFolder) {
  const folder = mkdtempSync(join(tmpdir(), "crossfoot-audit-"));
  let cli;
  const removeBuild = buildForTests({ provide: (_, built) => (cli = join(built, "crossfoot.js")) }, "cli");
  const audit = (file) => timed(process.execPath, ["--import", REPORT_MEMORY, cli, "audit", file, "--json"]);
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, "profile"))}`;
  const resave = (file) =>
    timed("soffice", [profile, "--headless", "--convert-to", "xlsx", "--outdir", join(folder, "saved"), file]);
  const compare = (name, file, atMost) => {
    // In turn, so that both meet the same load on the machine.
    const rounds = Array.from({ length: REPEATS }, () => [audit(file), resave(file)]);
    const [ours, theirs] = [0, 1].map((side) => median(rounds.map((round) => round[side].seconds)));
    printFigure(`${name}: crossfoot audit`, ours, { unit: "s" });
    printFigure(`${name}: LibreOffice opening and saving`, theirs, { unit: "s" });
    printFigure(`${name}: audit over LibreOffice`, ours / theirs, { atMost, unit: "times" });
    printFigure(`${name}: peak memory`, rounds[0][0].gigabytes, { atMost: 2, unit: "GB" });
    return ours;
  };
  try {
    // LibreOffice's first start builds its profile, which is no part of opening a file.
    resave(await save(folder, "small", chainedModel(100)));
    for (const file of readdirSync(join(dataFolder, "large"))) compare(file, join(dataFolder, "large", file), 1);
    if (process.env.REAL_ONLY) return;
    compare("Lookups, 100,000 formulas", await save(folder, "lookups", lookupModel(100_000)), 1.5);
    const seconds = compare("Chains, 100,000 formulas", await save(folder, "chains", chainedModel(100_000)), 1.5);
    const large = audit(await save(folder, "large", chainedModel(1_000_000)));
    printFigure("Chains, 1,000,000 formulas: time over that for 100,000", large.seconds / seconds, {
      atMost: 12,
      unit: "times",
    });
    printFigure("Chains, 1,000,000 formulas: peak memory", large.gigabytes, { atMost: 2, unit: "GB" });
  } finally {
    removeBuild();
    rmSync(folder, { recursive: true, force: true });
  }
}
