import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Parser } from "saxen";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { manifest, manifestFor } from "../../../src/cli/manifest.ts";
import { sideload, unload } from "../../../src/cli/sideload.ts";

const ORDER =
  "Id Version ProviderName DefaultLocale DisplayName Description IconUrl HighResolutionIconUrl SupportUrl AppDomains Hosts Requirements DefaultSettings Permissions VersionOverrides".split(
    " ",
  );
const OPTIONAL = ["AppDomains"];

/** Every element in document order, with its parent's name. */
function elementsOf(xml) {
  const [elements, open] = [[], []];
  const parser = new Parser();
  parser.on("openTag", (name, attributes, decode) => {
    const decoded = Object.entries(attributes()).map(([key, value]) => [key, decode(value)]);
    open.push({ name, parent: open.at(-1)?.name, text: "", ...Object.fromEntries(decoded) });
    elements.push(open.at(-1));
  });
  parser.on("text", (text) => open.length > 0 && Object.assign(open.at(-1), { text: text.trim() }));
  parser.on("closeTag", () => open.pop());
  parser.parse(xml);
  return elements;
}

async function temporaryFolder() {
  const folder = await mkdtemp(join(tmpdir(), "crossfoot-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  return folder;
}

describe.each(["https://localhost:3000", "https://tools.example.com/r&d"])("the manifest for %s", (site) => {
  const elements = elementsOf(manifestFor(`${site}/`));
  const all = (name, parent = undefined) =>
    elements.filter((one) => one.name === name && (!parent || one.parent === parent));
  const first = (name) => all(name)[0];

  test("has its elements in the enforced order", () => {
    const names = elements.filter(({ parent }) => parent === "OfficeApp").map(({ name }) => name);
    expect(names).toEqual(ORDER.filter((name) => names.includes(name) || !OPTIONAL.includes(name)));
  });

  test("has values that Excel accepts", () => {
    expect(first("Id").text).toMatch(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/);
    expect(first("Version").text).toMatch(/^[1-9]\d{0,4}(\.\d{1,5}){3}$/);
    expect(first("Permissions").text).toBe("ReadWriteDocument");
    expect(first("Set")).toMatchObject({ Name: "ExcelApi", MinVersion: "1.14" });
    expect(first("VersionOverrides")["xsi:type"]).toBe("VersionOverridesV1_0");
    const longest = (texts) => Math.max(...texts.map(({ DefaultValue }) => DefaultValue.length));
    expect(longest([first("DisplayName"), ...all("bt:String", "bt:ShortStrings")])).toBeLessThanOrEqual(125);
    expect(longest([first("Description"), ...all("bt:String", "bt:LongStrings")])).toBeLessThanOrEqual(250);
  });

  test("defines each resource that it uses, in the right list", () => {
    const LISTS = {
      Label: "bt:ShortStrings",
      Title: "bt:ShortStrings",
      Description: "bt:LongStrings",
      SourceLocation: "bt:Urls",
      "bt:Image": "bt:Images",
    };
    const uses = elements.filter(({ resid }) => resid);
    expect(uses.map(({ resid }) => elements.find(({ id }) => id === resid)?.parent)).toEqual(
      uses.map(({ name }) => LISTS[name]),
    );
    expect(Math.max(...uses.map(({ resid }) => resid.length))).toBeLessThanOrEqual(32);
  });

  test("has a button that opens the pane, and every address is on the site", () => {
    expect(first("Action")["xsi:type"]).toBe("ShowTaskpane");
    expect([first("SourceLocation"), first("bt:Url")].map(({ DefaultValue }) => DefaultValue)).toEqual(
      Array(2).fill(`${site}/pane/index.html`),
    );
    const addresses = elements.map(({ DefaultValue }) => DefaultValue).filter((value) => value?.includes("://"));
    expect(addresses.filter((address) => !address.startsWith(`${site}/`))).toEqual([]);
  });

  test("has icons of the sizes that it says", async () => {
    const ribbon = all("bt:Image", "Icon");
    expect(ribbon.map(({ size }) => size)).toEqual(["16", "32", "80", "16", "32", "80"]);
    const icons = ribbon.map(({ size, resid }) => [Number(size), elements.find(({ id }) => id === resid)]);
    for (const [size, { DefaultValue }] of [...icons, [32, first("IconUrl")], [64, first("HighResolutionIconUrl")]]) {
      const png = await readFile(`public${DefaultValue.slice(site.length)}`);
      expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([size, size]);
    }
  });
});

test("each site has its own id, the same every time", () => {
  const sites = ["https://a.example", "https://a.example/", "https://b.example", "https://localhost:3000"];
  expect(new Set(sites.map((site) => /<Id>(.*)</.exec(manifestFor(site))[1])).size).toBe(3);
});

test("the command writes a manifest, and refuses an address that Excel would", async () => {
  const out = join(await temporaryFolder(), "manifest.xml");
  const [said, complained] = ["log", "error"].map((stream) => vi.spyOn(console, stream).mockImplementation(() => {}));
  onTestFinished(() => vi.restoreAllMocks());
  expect(await manifest("https://a.example", { out })).toBe(0);
  expect(said).toHaveBeenCalledWith(expect.stringContaining(out));
  for (const address of ["http://a.example", "a.example", "https://a.example/?x", "https://*.example"]) {
    expect(await manifest(address, { out })).toBe(2);
  }
  expect(complained).toHaveBeenCalledWith(expect.stringContaining("over HTTPS only"));
  expect(await readFile(out, "utf8")).toBe(manifestFor("https://a.example"));
});

describe("sideloading", () => {
  test("on a Mac is a copy into Excel's folder", async () => {
    const home = await temporaryFolder();
    expect(await sideload("<xml/>", "darwin", home)).toMatch(/Restart Excel/);
    const copy = join(home, "Library/Containers/com.microsoft.Excel/Data/Documents/wef/crossfoot-manifest.xml");
    expect(await readFile(copy, "utf8")).toBe("<xml/>");
  });

  test("on a Mac that refuses the copy, says what to copy where", async () => {
    const home = await temporaryFolder();
    await mkdir(join(home, "Library"));
    await writeFile(join(home, "Library/Containers"), "");
    expect(await sideload("<xml/>", "darwin", home)).toMatch(/1\. Copy .*crossfoot-manifest\.xml into .*wef/);
  });

  test("elsewhere is a list of steps, with a file that exists", async () => {
    const text = await sideload("<xml/>", "linux", await temporaryFolder());
    expect(text).toMatch(/^In Excel on the web/);
    expect(await readFile(/2\. Upload (.*)/.exec(text)[1], "utf8")).toBe("<xml/>");
  });

  test("on a Mac is taken back", async () => {
    const home = await temporaryFolder();
    await sideload("<xml/>", "darwin", home);
    expect(await unload("darwin", home)).toMatch(/is removed/);
    expect((await readdir(home, { recursive: true })).filter((name) => name.endsWith(".xml"))).toEqual([]);
    expect(await unload("darwin", home)).toMatch(/was not installed/);
  });
});

describe.skipIf(process.platform === "win32")("sideloading on Windows", () => {
  const KEY = "HKCU\\SOFTWARE\\Microsoft\\Office\\16.0\\Wef\\Developer";
  const idOf = (xml) => /<Id>(.*)<\/Id>/.exec(xml)[1];

  /** A `reg` on the path that keeps its values in a file, and is as strict about its arguments as the real one. */
  async function standIn() {
    const folder = await temporaryFolder();
    const registry = join(folder, "registry.json");
    await writeFile(registry, "{}");
    const source = `#!${process.execPath}
      const fs = require("node:fs");
      const values = JSON.parse(fs.readFileSync(${JSON.stringify(registry)}));
      const [verb, key, flag, name, ...rest] = process.argv.slice(2);
      const path = key + " " + name;
      if (flag !== "/v" || (verb !== "add" && !(path in values))) process.exit(1);
      if (verb !== "query" && rest.pop() !== "/f") process.exit(1);
      if (verb === "add" && rest.slice(0, 3).join() === "/t,REG_SZ,/d") values[path] = rest[3];
      if (verb === "delete") delete values[path];
      fs.writeFileSync(${JSON.stringify(registry)}, JSON.stringify(values));`;
    await writeFile(join(folder, "reg"), source, { mode: 0o755 });
    vi.stubEnv("PATH", folder);
    return async () => JSON.parse(await readFile(registry, "utf8"));
  }

  test("registers the manifest under its id, once whatever the port, and takes that back", async () => {
    const [values, home] = [await standIn(), join(await temporaryFolder(), "A & B's home")];
    const [first, second] = [manifestFor("https://localhost:3000"), manifestFor("https://localhost:4000")];
    await sideload(first, "win32", home);
    expect(await sideload(second, "win32", home)).toMatch(/^The add-in is registered/);
    expect(await values()).toEqual({
      [`${KEY} ${idOf(second)}`]: join(home, ".crossfoot/add-in/crossfoot-manifest.xml"),
    });
    await unload("win32", home);
    expect(await values()).toEqual({});
  });

  test("falls back on a shared folder where the registry is closed", async () => {
    vi.stubEnv("PATH", await temporaryFolder());
    const steps = await sideload(manifestFor("https://localhost:3000"), "win32", await temporaryFolder());
    expect(steps).toMatch(/could not be registered.*Trusted Add-in Catalogs/s);
  });
});
