import { CACHES, cachedShare } from "../support/prompt-caches.ts";
import { printFigure } from "./figure.ts";
import { withSource } from "./with-source.ts";

export async function run() {
  await withSource("/test/support/long-run.ts", async ({ longRun }) => {
    for (const provider of Object.keys(CACHES)) {
      const requests = await longRun(provider);
      printFigure(`Cached input on ${provider}, over ${requests.length} requests`, cachedShare(provider, requests), {
        atLeast: 0.9,
        unit: "%",
      });
    }
  });
}
