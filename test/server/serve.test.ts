import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { serve } from "../../src/cli/serve.ts";

vi.mock("../../src/cli/server/site.ts", () => ({ builtSite: () => "public" }));

let errors;
let log;

beforeEach(() => {
  vi.stubEnv("CROSSFOOT_MODEL", "");
  errors = vi.spyOn(console, "error").mockImplementation(() => {});
  log = vi.spyOn(console, "log").mockImplementation(() => {});
});

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

/** Serves until the test ends, and gives the port that was printed. */
async function started(options) {
  log.mockClear();
  const status = serve(options);
  await vi.waitUntil(() => log.mock.calls.length, 30_000);
  const interrupt = process.listeners("SIGINT").at(-1);
  onTestFinished(async () => {
    interrupt();
    expect(await status).toBe(0);
  });
  return Number(/localhost:(\d+)/.exec(log.mock.calls[0][0])[1]);
}

test("a busy default port moves on, and says so", async () => {
  const first = await started({});
  expect(await started({})).toBeGreaterThan(first);
  expect(errors).toHaveBeenLastCalledWith(expect.stringContaining("is in use, so this is"));
});

test("a busy port that was asked for is an error", async () => {
  const port = await started({ port: 0 });
  expect(await serve({ port })).toBe(2);
  expect(errors).toHaveBeenLastCalledWith(expect.stringMatching(`Port ${port} is in use.*--port`));
});

test.each([Number.NaN, -1, 70_000])("%d is no port", async (port) => {
  expect(await serve({ port })).toBe(2);
  expect(errors).toHaveBeenLastCalledWith(expect.stringContaining("whole number"));
});
