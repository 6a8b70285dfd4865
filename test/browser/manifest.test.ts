import { readFileSync } from "node:fs";
import { expect, inject, onTestFinished, test } from "vitest";
import { startServer } from "../../src/cli/server/server.ts";

test("every address in the manifest is served from the built site, and its icons may be cached", async () => {
  const server = await startServer({ port: 0, siteFolder: inject("site"), environment: {} });
  onTestFinished(() => server.close());
  const paths = [...readFileSync("manifest.xml", "utf8").matchAll(/https:\/\/localhost:3000([^"]*)/g)].map(
    ([, path]) => path,
  );
  expect(paths).toContain("/pane/index.html");
  for (const path of new Set(paths)) {
    const { status, headers } = await fetch(server.url + path);
    const isIcon = path.endsWith(".png");
    expect([path, status, headers.get("content-type")]).toEqual([
      path,
      200,
      expect.stringContaining(isIcon ? "image/png" : "text/html"),
    ]);
    if (isIcon) expect(headers.get("cache-control")).not.toMatch(/no-cache|no-store/);
  }
});
