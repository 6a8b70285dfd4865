import { DAYS, line, MONEY, type ModelSheet, PERCENT, PRICE, TONNES, YEAR } from "./lines.ts";

export const assumptions: ModelSheet = {
  name: "Assumptions",
  title: "Assumptions",
  sections: {
    Sales: [
      line("baseVolume", "Coffee sold in the base year", TONNES, { base: 800 }),
      line("basePrice", "Average price in the base year", PRICE, { base: 18 }),
      line("volumeGrowth", "Volume growth", PERCENT, { years: [0.12, 0.1, 0.08, 0.06, 0.05] }),
      line("priceGrowth", "Price increase", PERCENT, { years: [0.03, 0.03, 0.025, 0.025, 0.02] }),
    ],
    Costs: [
      line("goodsShare", "Cost of goods, share of revenue", PERCENT, { years: [0.58, 0.575, 0.57, 0.57, 0.57] }),
      line("marketingShare", "Marketing, share of revenue", PERCENT, { years: [0.09, 0.09, 0.085, 0.085, 0.08] }),
      line("baseOverheads", "Overheads in the base year", MONEY, { base: 2700 }),
      line("overheadGrowth", "Overhead growth", PERCENT, { years: [0.09, 0.08, 0.07, 0.06, 0.05] }),
      line("taxRate", "Tax rate", PERCENT, { base: 0.25, name: "TaxRate" }),
    ],
    "Investment and working capital": [
      line("capexShare", "Capital expenditure, share of revenue", PERCENT, {
        years: [0.06, 0.055, 0.05, 0.045, 0.045],
      }),
      line("depreciationRate", "Depreciation, share of opening plant", PERCENT, { base: 0.14 }),
      line("receivableDays", "Receivable days", DAYS, { base: 32 }),
      line("inventoryDays", "Inventory days", DAYS, { base: 55 }),
      line("payableDays", "Payable days", DAYS, { base: 38 }),
    ],
    "Financing and valuation": [
      line("interestRate", "Interest rate on the opening loan", PERCENT, { base: 0.07 }),
      line("instalment", "Yearly loan repayment", MONEY, { base: 600 }),
      line("payout", "Dividend payout", PERCENT, { base: 0.3 }),
      line("discountRate", "Discount rate", PERCENT, { base: 0.11, name: "DiscountRate" }),
      line("terminalGrowth", "Terminal growth", PERCENT, { base: 0.025, name: "TerminalGrowth" }),
    ],
    "Balances at the end of the base year": [
      line("baseCash", "Cash", MONEY, { base: 900 }),
      line("baseReceivables", "Receivables", MONEY, { base: 1260 }),
      line("baseInventory", "Inventory", MONEY, { base: 1270 }),
      line("basePlant", "Plant and equipment", MONEY, { base: 5200 }),
      line("basePayables", "Payables", MONEY, { base: 880 }),
      line("baseLoan", "Term loan", MONEY, { base: 4000 }),
      line("baseCapital", "Share capital", MONEY, { base: 2000 }),
      line("baseRetained", "Retained earnings", MONEY, { base: 1750 }),
    ],
    General: [
      line("baseYear", "Base year", YEAR, { base: 2026 }),
      line("yearDays", "Days in a year", DAYS, { base: 365 }),
      line("tolerance", "Tolerance of the checks", { ...MONEY, numberFormat: "0.000_)" }, { base: 0.001 }),
    ],
  },
};
