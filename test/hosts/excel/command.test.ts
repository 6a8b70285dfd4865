import { mkdtemp, readFile, rm, stat } from "node:fs/promises";
import { get } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { generateCertificates, getHttpsServerOptions } from "office-addin-dev-certs";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { excel } from "../../../src/cli/excel.ts";
import { addInToken } from "../../../src/cli/server/launch.ts";

// The real function would install its certificate in this computer's trust store.
vi.mock("office-addin-dev-certs", async (original) => ({ ...(await original()), getHttpsServerOptions: vi.fn() }));
vi.mock("../../../src/cli/server/site.ts", () => ({ builtSite: () => "public" }));

const [said, complained] = ["log", "error"].map((stream) => vi.spyOn(console, stream).mockImplementation(() => {}));
let home;
let certificates;

beforeAll(async () => {
  home = await mkdtemp(join(tmpdir(), "crossfoot-"));
  vi.stubEnv("HOME", home).stubEnv("USERPROFILE", home);
  const files = ["ca.crt", "localhost.crt", "localhost.key"].map((name) => join(home, name));
  await generateCertificates(...files);
  const [ca, cert, key] = await Promise.all(files.map((file) => readFile(file)));
  certificates = { ca, cert, key };
});

afterAll(() => rm(home, { recursive: true }));

test("serves over HTTPS with a manifest for its port, until interrupted", async () => {
  getHttpsServerOptions.mockResolvedValue(certificates);
  const others = process.listeners("SIGINT");
  const running = excel({ port: 0 });
  await expect.poll(() => said.mock.lastCall?.[0]).toMatch(/The add-in is at/);
  const [, site, port] = /(https:\/\/localhost:(\d+))/.exec(said.mock.lastCall[0]);
  const manifest = join(home, ".crossfoot/add-in/crossfoot-manifest.xml");
  // The next launch has the same token, so Excel's copy of the manifest goes on working.
  const pane = `${site}/pane/index.html?token=${await addInToken(home)}"`;
  expect((await readFile(manifest, "utf8")).split(pane)).toHaveLength(3);
  for (const file of process.platform === "win32" ? [] : [manifest, join(home, ".crossfoot/add-in-token")])
    expect((await stat(file)).mode & 0o777).toBe(0o600);
  const response = await new Promise((resolve, reject) =>
    get(`${site}/help.html`, { ca: certificates.ca }, resolve).on("error", reject),
  );
  expect(response.resume().statusCode).toBe(200);

  expect(await excel({ port: Number(port) })).toBe(2);
  expect(complained).toHaveBeenLastCalledWith(expect.stringContaining(`Port ${port} is in use`));
  process.listeners("SIGINT").find((listener) => !others.includes(listener))();
  expect(await running).toBe(0);
});

test("says what to do when no certificate can be trusted", async () => {
  getHttpsServerOptions.mockRejectedValue(new Error("Declined."));
  expect(await excel({ port: 0 })).toBe(2);
  expect(complained).toHaveBeenLastCalledWith(expect.stringContaining("npx office-addin-dev-certs install"));
});
