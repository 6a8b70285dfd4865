import { existsSync, readdirSync } from "node:fs";
import { resolve } from "node:path";

const SUFFIX = ".bench.ts";
const known = readdirSync(new URL(".", import.meta.url))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length))
  .sort();

function refuse(problem: string): never {
  console.error(`${problem}\nUsage: npm run bench -- DATA_FOLDER [NAME...]\nBenchmarks: ${known.join(", ")}`);
  process.exit(2);
}

const [folder, ...chosen] = process.argv.slice(2);
if (folder === undefined) refuse("Name the folder that holds the sample workbooks.");
// npm runs scripts from the project's root, and the user typed the path from wherever they were.
const dataFolder = resolve(process.env.INIT_CWD ?? ".", folder);
if (!existsSync(dataFolder)) refuse(`There is no folder ${dataFolder}.`);
const unknown = chosen.filter((name) => !known.includes(name));
if (unknown.length > 0) refuse(`There is no benchmark named ${unknown.join(" or ")}.`);

for (const name of chosen.length > 0 ? chosen : known) {
  console.log(`\n== ${name}`);
  try {
    const { run } = await import(`./${name}${SUFFIX}`);
    await run(dataFolder);
  } catch (error) {
    console.error(`${name} could not finish:`, error);
    process.exitCode = 1;
  }
}
