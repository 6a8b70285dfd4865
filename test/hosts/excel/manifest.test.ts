import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Parser } from "saxen";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { manifest, manifestFor } from "../../../src/cli/manifest.ts";
import { sideload } from "../../../src/cli/sideload.ts";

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

  test.each([
    ["win32", /Trusted Add-in Catalogs/],
    ["linux", /^In Excel on the web/],
  ])("on %s is a list of steps, with a file that exists", async (platform, steps) => {
    const text = await sideload("<xml/>", platform, await temporaryFolder());
    expect(text).toMatch(steps);
    expect(await readFile(/2\. Upload (.*)/.exec(text)[1], "utf8")).toBe("<xml/>");
  });
});
