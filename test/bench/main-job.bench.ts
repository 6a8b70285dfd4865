import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { printFigure } from "./figure.ts";
import { withSource } from "./with-source.ts";

export async function run(dataFolder) {
  const folder = join(dataFolder, "models");
  const names = readdirSync(folder).filter((name) => name.endsWith(".xlsx") && name.includes(process.env.MODEL ?? ""));
  await withSource("/test/support/main-job.ts", async ({ runMainJob }) => {
    for (const host of ["local", "excel"]) {
      let done = 0;
      for (const name of names) {
        const missing = await runMainJob(host, readFileSync(join(folder, name)), name).catch(({ message }) => [
          message,
        ]);
        if (missing.length > 0) console.log(`  ${name}: ${missing.join("; ")}`);
        else done++;
      }
      printFigure(`Built, reviewed and undone on the ${host} host, of ${names.length}`, done, {
        atLeast: names.length,
      });
    }
  });
}
