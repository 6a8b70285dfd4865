import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

const LAYERS = [
  "base",
  "formula",
  "workbook",
  "analysis",
  "calc",
  "checks",
  "compare",
  "render",
  "files",
  "hosts/excel",
  "hosts/local",
  "model",
  "agent",
  "tools",
  "assistant",
  "pane",
  "workbench",
  "cli",
];

const sources = readdirSync("src", { recursive: true })
  .map((path) => String(path).replaceAll("\\", "/"))
  .filter((path) => /\.(ts|tsx|mjs)$/.test(path))
  .map((path) => {
    const text = readFileSync(`src/${path}`, "utf8");
    return { path, text, imports: [...text.matchAll(/(?:from|import)\s*\(?\s*"([^"]+)"/g)].map((match) => match[1]) };
  });

const layerOf = (path) => LAYERS.findIndex((layer) => path.startsWith(`${layer}/`));
const outside = (folders) => sources.filter(({ path }) => !folders.some((folder) => path.startsWith(`${folder}/`)));

test("every source file is in a layer", () => {
  expect(sources.filter(({ path }) => layerOf(path) < 0).map(({ path }) => path)).toEqual([]);
});

test("imports point only to earlier layers", () => {
  const wrong = sources.flatMap(({ path, imports }) =>
    imports
      .filter((target) => target.startsWith("."))
      .map((target) => posix.join(posix.dirname(path), target))
      .filter((target) => layerOf(target) > layerOf(path) || target.startsWith("../test/"))
      .map((target) => `${path} imports ${target}`),
  );
  expect(wrong).toEqual([]);
});

test.each([
  [/^(openai|ollama|@anthropic-ai)/, ["model"]],
  [/^(react|@fluentui)/, ["pane", "workbench"]],
  [/^@univerjs/, ["calc", "workbench"]],
])("%s is imported only in %s", (library, folders) => {
  const users = outside(folders).filter(({ imports }) => imports.some((target) => library.test(target)));
  expect(users.map(({ path }) => path)).toEqual([]);
});

test("only the Excel host uses Office.js", () => {
  const users = outside(["hosts/excel"]).filter(({ text }) =>
    /\b(Excel\.run|Office\.(context|onReady)|OfficeExtension)\b/.test(text),
  );
  expect(users.map(({ path }) => path)).toEqual([]);
});
