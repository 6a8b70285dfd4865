import { readdirSync, readFileSync } from "node:fs";
import { parseAst } from "vite";
import { expect, test } from "vitest";
import { RULES } from "../../src/checks/rules.ts";
import { built, examinedBuild, examinedEdits } from "../support/examinations.ts";
import { setCells } from "../support/workbooks.ts";

/** The regular expressions of a source file: literals, and the text given to `RegExp` or `String.raw`. */
function* patternsIn(node, isPattern = false) {
  if (node === null || typeof node !== "object") return;
  if (node.regex) yield node.regex.pattern;
  else if (isPattern && node.type === "TemplateElement") yield node.value.raw;
  else if (isPattern && node.type === "Literal") yield String(node.value);
  const opens = node.callee?.name === "RegExp" || node.tag?.property?.name === "raw";
  for (const child of Object.values(node)) yield* patternsIn(child, isPattern || opens);
}

/** Names of functions and errors are in capitals, and flags such as "giu" stand alone. */
const hasWord = (pattern) =>
  !/^[gimsu]+$/.test(pattern) && /[a-z]{3}/.test(pattern.replace(/\\p\{[\w=]+\}|\\.|\(\?<\w+>|\[[^\]]*\]/g, " "));
const wordPatterns = (code) => [...patternsIn(parseAst(code, { lang: "ts" }))].filter(hasWord);

test("a pattern of words is told from one of symbols", () => {
  const code = String.raw`const a = /\btotal/i, b = new RegExp("net|gross", "giu"), c = /\p{L}\d+|LOOKUP/u;`;
  expect(wordPatterns(code)).toEqual([String.raw`\btotal`, "net|gross"]);
});

test("no pattern of words stands outside the lexicon", () => {
  const paths = ["src/checks", "src/analysis"]
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true }).map((path) => `${folder}/${path}`.replaceAll("\\", "/")),
    )
    // Font names and number format codes are the same in every language.
    .filter((path) => path.endsWith(".ts") && !path.includes("/lexicon/") && !/font-metrics|text-width/.test(path));
  expect(
    paths.flatMap((path) => wordPatterns(readFileSync(path, "utf8")).map((pattern) => `${path}: ${pattern}`)),
  ).toEqual([]);
});

test("each rule has a name of its own", () => {
  expect(new Set(RULES.map(({ name }) => name)).size).toBe(RULES.length);
});

const books = (label, claims, more = {}) => ({
  S: {
    A1: [
      ["Assets", 310],
      ["Claims", claims],
      [label, "=B1-B2"],
    ],
    ...more,
  },
});

test.each([
  "Balance check",
  "Balance check in USD",
  "Check amount ties",
  "Cash check out of bank",
  "Check in thousands",
])("a build that fails its %s has an error", (label) => {
  expect(examinedBuild(books(label, 300)).objections).toMatchObject([
    { rule: "failing-check", severity: "error", cells: ["S!B3"] },
  ]);
});

test("an equity check is a test if nothing reads it, and an amount if something does", () => {
  const failing = (severity) => [{ rule: "failing-check", severity, cells: ["S!B3"] }];
  expect(examinedBuild(books("Equity check", 300)).objections).toMatchObject(failing("warning"));
  expect(examinedEdits(built(books("Equity check", 310)), [setCells("S!B2", [[300]])]).objections).toMatchObject(
    failing("error"),
  );
  expect(examinedBuild(books("Equity check", 300, { A4: ["Multiple", "=B1/B3"] })).objections).toEqual([]);
});

test.each([
  ["Price rise", "warning"],
  ["Expected price rise", "note"],
  ["Industry levy", "note"],
])("an unused input called %s is a %s, and is never dropped", (label, severity) => {
  const S = {
    A1: [
      ["Units", 540],
      ["Price", 20],
      [label, 0.04],
    ],
    A5: ["Revenue", "=B1*B2"],
  };
  expect(examinedBuild({ S }).findings).toMatchObject([{ rule: "dead-input", severity, cells: ["S!B3"] }]);
});

test.each([
  ["Revenue", 111, "warning"],
  ["Revenue", 100, "note"],
  ["Revenue", 12, "note"],
  ["Term in months", 111, "note"],
])("%s with %i tacked on is a %s", (label, amount, severity) => {
  const S = {
    A1: [
      ["Base", 540],
      ["Growth", 0.04],
      [label, `=B1*(1+B2)+${amount}`],
    ],
  };
  expect(examinedBuild({ S }).findings).toMatchObject([{ rule: "plug", severity, cells: ["S!B3"] }]);
});
