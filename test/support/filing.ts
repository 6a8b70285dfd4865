import { pdfOf, statement } from "./pdf.ts";
import { call } from "./script.ts";

const INCOME = [
  ["Statement of income"],
  ["(in thousands, except per share amounts)"],
  ["", "2024", "2023"],
  ["Net sales", "48,215", "44,870"],
  ["Cost of sales", "29,634", "27,912"],
  ["Gross profit", "18,581", "16,958"],
  ["Selling and administrative expenses", "9,347", "8,805"],
  ["Restructuring", "412", "—"],
  ["Gain on disposals", "(268)", "(731)"],
  ["Operating income", "9,090", "8,884"],
  ["Earnings per share", "2.50", "2.41"],
];

const ASSETS = [
  ["Balance sheet"],
  ["(in thousands)", "2024", "2023"],
  ["Cash", "3,120", "2,764"],
  ["Receivables", "6,458", "5,937"],
  ["Prepaid expenses", "741", "683"],
  ["Other current assets", "349", "266"],
  ["Total current assets", "10,668", "9,650"],
];

/** An invented company's report: income on page 1, assets on page 2, and prose on page 3. */
export const filing = async ({ income = INCOME, assets = ASSETS } = {}) => ({
  name: "report.pdf",
  bytes: await pdfOf([
    statement(income),
    statement(assets),
    [[50, 80, "The term loan of $12.5 million bears interest at 6.25% and is repayable in 2029."]],
  ]),
});

export const misprinted = (from, to) =>
  filing({ assets: ASSETS.map((row) => row.map((text) => (text === from ? to : text))) });

/** Page 1 as an analyst would type it, with `changes` by address, as in `{ B2: 48125 }`. */
export function spread(changes = {}, source = {}) {
  const cells = [
    ["$000", "FY24", "FY23"],
    ["Net sales", 48215, 44870],
    ["Cost of sales", 29634, 27912],
    ["Gross profit", "=B2-B3", "=C2-C3"],
    ["Selling and administrative expenses", 9347, 8805],
    ["Restructuring", 412, 0],
    ["Gain on disposals", -268, -731],
    ["Operating income", "=B4-SUM(B5:B7)", "=C4-SUM(C5:C7)"],
  ].map((row, down) => row.map((own, across) => changes[`${"ABC"[across]}${down + 1}`] ?? own));
  return call("write_range", { range: "Model!A1", cells, source_page: "Page 1", ...source });
}
