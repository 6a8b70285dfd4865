import { decodeHTML } from "entities";
import fc from "fast-check";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { PaneContext } from "../../src/pane/context.ts";
import { Markdown } from "../../src/pane/prose/markdown.tsx";
import { seed } from "../support/seed.ts";

const html = (text) =>
  renderToStaticMarkup(createElement(PaneContext, { value: { assistant: {} } }, createElement(Markdown, { text })));
const textOf = (markup) => decodeHTML(markup.replace(/<[^>]*>/g, "")).trim();
const within = (tag, text) =>
  [...html(text).matchAll(new RegExp(`<${tag}>(.*?)</${tag}>`, "g"))].map(([, inner]) => textOf(inner));

const FORMULAS = [
  '=COUNTIF(A:A,"*Beans*")',
  'COUNTIF(A:A,"*Beans*")',
  '= A1 & "*x*" & B1',
  "=B4*C4*D4",
  "=(A1+B1)*(C1-D1)*-E1",
  "=_rate_*__base__x",
  '=IF(A1<>B1,"<b>","&amp;")',
  "=IF(A1<B1,C1>D1)",
  '=SUBSTITUTE(A1,"~~","~~*")',
  '=TEXTJOIN("|",TRUE,A1:A9)',
  "=SUM(Sales[[#This Row],[Q_1_]:[*Q2*]])*Sales[@Rate](1)",
  '="C:\\_in\\*.csv"&"\\\\host\\"',
  "='[Plan *v2*.xlsx]_P&L_'!A1*2*3",
  '=HYPERLINK("https://example.com/_a_","[x](y)")',
  '="say ""*hi*"""',
  "={1,2;3,4}*A1#*2",
];

test.each(FORMULAS)("%s shows as written, wherever it stands", (formula) => {
  expect(textOf(html(`Use ${formula}, then ${formula}.`))).toBe(`Use ${formula}, then ${formula}.`);
  expect(within("code", `Use \`${formula}\` here.`)).toEqual([formula]);
  expect(textOf(html(`\`\`\`\n${formula}\n\`\`\``))).toBe(formula);
  expect(within("strong", `Use **${formula}** here.`)).toEqual([formula]);
  expect(within("em", `Use *${formula}* or _${formula}_ here.`)).toEqual([formula, formula]);
  expect(within("td", `| a | b |\n|-|-|\n| ${formula} | \`${formula}\` |`)).toEqual([formula, formula]);
});

test("any text in a formula's string shows as written", () => {
  const unit = fc.constantFrom(..."*_~|[]()<>\\`&#!'\"=a ");
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      const line = `Try =LEN("${text.replaceAll('"', '""')}") now.`;
      expect(textOf(html(line))).toBe(line);
    }),
    { seed: seed(1) },
  );
});

test("Markdown around an equals sign is still Markdown", () => {
  expect(within("strong", "Total = **5**, margin = (**40%**), and =SUM(A1 is **unclosed**")).toEqual([
    "5",
    "40%",
    "unclosed",
  ]);
  expect(within("em", "x = 5 *roughly*, y = _about_ 6")).toEqual(["roughly", "about"]);
  expect(html("[a](https://example.com/?q=a_b&r=1)")).toContain('href="https://example.com/?q=a_b&amp;r=1"');
  expect(textOf(html("=A1\\*B1\\*C1"))).toBe("=A1*B1*C1");
  expect(within("td", '| a |\n|-|\n| `=A1&"\\|"` |')).toEqual(['=A1&"|"']);
});
