import { line, MONEY, type ModelSheet, PERCENT, PRICE, RATIO, SUBTOTAL, TONNES, TOTAL } from "./lines.ts";

export const income: ModelSheet = {
  name: "Income",
  title: "Income statement",
  sections: {
    Drivers: [
      line("volume", "Coffee sold", TONNES, { base: "={baseVolume}", years: "={volume:prior}*(1+{volumeGrowth})" }),
      line("price", "Average price", PRICE, { base: "={basePrice}", years: "={price:prior}*(1+{priceGrowth})" }),
      line("fixedCosts", "Overhead budget", MONEY, {
        base: "={baseOverheads}",
        years: "={fixedCosts:prior}*(1+{overheadGrowth})",
      }),
    ],
    Profit: [
      line("revenue", "Revenue", MONEY, { years: "={volume}*{price}", look: { bold: true } }),
      line("goods", "Cost of goods sold", MONEY, { years: "=-{revenue}*{goodsShare}" }),
      line("grossProfit", "Gross profit", MONEY, { years: "=SUM({revenue}:{goods})", look: SUBTOTAL }),
      line("marketing", "Marketing", MONEY, { years: "=-{revenue}*{marketingShare}" }),
      line("overheads", "Overheads", MONEY, { years: "=-{fixedCosts}" }),
      line("ebitda", "EBITDA", MONEY, { years: "=SUM({grossProfit}:{overheads})", look: SUBTOTAL }),
      line("depreciation", "Depreciation", MONEY, { years: "=-{plant:prior}*{depreciationRate}" }),
      line("ebit", "Operating profit", MONEY, { years: "=SUM({ebitda}:{depreciation})", look: SUBTOTAL }),
      line("interestCost", "Interest", MONEY, { years: "=-{interest}" }),
      line("pretax", "Profit before tax", MONEY, { years: "=SUM({ebit}:{interestCost})", look: SUBTOTAL }),
      line("tax", "Tax", MONEY, { years: "=-MAX({pretax},0)*{taxRate}" }),
      line("netIncome", "Net income", MONEY, { years: "=SUM({pretax}:{tax})", look: TOTAL }),
    ],
    Margins: [
      line("grossMargin", "Gross margin", PERCENT, { years: "={grossProfit}/{revenue}", look: RATIO }),
      line("ebitdaMargin", "EBITDA margin", PERCENT, { years: "={ebitda}/{revenue}", look: RATIO }),
      line("netMargin", "Net margin", PERCENT, { years: "={netIncome}/{revenue}", look: RATIO }),
    ],
  },
};

export const cashFlow: ModelSheet = {
  name: "Cash flow",
  title: "Cash flow statement",
  sections: {
    Operations: [
      line("profit", "Net income", MONEY, { years: "={netIncome}" }),
      line("addBack", "Depreciation", MONEY, { years: "=-{depreciation}" }),
      line("receivablesFlow", "Change in receivables", MONEY, { years: "={receivables:prior}-{receivables}" }),
      line("inventoryFlow", "Change in inventory", MONEY, { years: "={inventory:prior}-{inventory}" }),
      line("payablesFlow", "Change in payables", MONEY, { years: "={payables}-{payables:prior}" }),
      line("operating", "Cash from operations", MONEY, { years: "=SUM({profit}:{payablesFlow})", look: SUBTOTAL }),
    ],
    Investment: [line("capex", "Capital expenditure", MONEY, { years: "=-{revenue}*{capexShare}" })],
    Financing: [
      line("repaid", "Loan repayment", MONEY, { years: "={repayment}" }),
      line("dividends", "Dividends", MONEY, { years: "=-MAX({netIncome},0)*{payout}" }),
      line("financing", "Cash from financing", MONEY, { years: "=SUM({repaid}:{dividends})", look: SUBTOTAL }),
    ],
    Cash: [
      line("openingCash", "Opening cash", MONEY, { years: "={cash:prior}" }),
      line("netFlow", "Net cash flow", MONEY, { years: "={operating}+{capex}+{financing}" }),
      line("closingCash", "Closing cash", MONEY, { years: "=SUM({openingCash}:{netFlow})", look: TOTAL }),
    ],
  },
};

/** A total that the base year has too. */
const everyYear = (formula: string) => ({ base: formula, years: formula });

export const balanceSheet: ModelSheet = {
  name: "Balance sheet",
  title: "Balance sheet",
  sections: {
    Assets: [
      line("cash", "Cash", MONEY, { base: "={baseCash}", years: "={closingCash}" }),
      line("receivables", "Receivables", MONEY, {
        base: "={baseReceivables}",
        years: "={revenue}*{receivableDays}/{yearDays}",
      }),
      line("inventory", "Inventory", MONEY, {
        base: "={baseInventory}",
        years: "=-{goods}*{inventoryDays}/{yearDays}",
      }),
      line("plant", "Plant and equipment", MONEY, {
        base: "={basePlant}",
        years: "={plant:prior}-{capex}+{depreciation}",
      }),
      line("assets", "Total assets", MONEY, { ...everyYear("=SUM({cash}:{plant})"), look: TOTAL }),
    ],
    "Liabilities and equity": [
      line("payables", "Payables", MONEY, { base: "={basePayables}", years: "=-{goods}*{payableDays}/{yearDays}" }),
      line("loan", "Term loan", MONEY, everyYear("={closingLoan}")),
      line("capital", "Share capital", MONEY, { base: "={baseCapital}", years: "={capital:prior}" }),
      line("retained", "Retained earnings", MONEY, {
        base: "={baseRetained}",
        years: "={retained:prior}+{netIncome}+{dividends}",
      }),
      line("claims", "Total liabilities and equity", MONEY, {
        ...everyYear("=SUM({payables}:{retained})"),
        look: TOTAL,
      }),
    ],
  },
};
