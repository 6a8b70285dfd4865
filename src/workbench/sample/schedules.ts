import { FACTOR, line, MONEY, type ModelSheet, MULTIPLE, PERCENT, RATIO, SUBTOTAL, TEST, TOTAL } from "./lines.ts";

export const debt: ModelSheet = {
  name: "Debt",
  title: "Debt schedule",
  sections: {
    "Term loan": [
      line("openingLoan", "Opening balance", MONEY, { years: "={closingLoan:prior}" }),
      line("repayment", "Repayment", MONEY, { years: "=-MIN({instalment},{openingLoan})" }),
      line("closingLoan", "Closing balance", MONEY, {
        base: "={baseLoan}",
        years: "=SUM({openingLoan}:{repayment})",
        look: TOTAL,
      }),
    ],
    "Cost and leverage": [
      line("interest", "Interest", MONEY, { years: "={openingLoan}*{interestRate}" }),
      line("leverage", "Loan to EBITDA", MULTIPLE, { years: "={closingLoan}/{ebitda}", look: RATIO }),
    ],
  },
};

export const valuation: ModelSheet = {
  name: "Valuation",
  title: "Discounted cash flow valuation",
  sections: {
    "Free cash flow": [
      line("earnings", "EBITDA", MONEY, { years: "={ebitda}" }),
      line("operatingTax", "Tax on operating profit", MONEY, { years: "=-MAX({ebit},0)*{taxRate}" }),
      line("workingCapital", "Change in working capital", MONEY, {
        years: "={receivablesFlow}+{inventoryFlow}+{payablesFlow}",
      }),
      line("investment", "Capital expenditure", MONEY, { years: "={capex}" }),
      line("freeCash", "Free cash flow", MONEY, { years: "=SUM({earnings}:{investment})", look: SUBTOTAL }),
    ],
    "Discounting from each year's end": [
      line("factor", "Discount factor", FACTOR, { years: "=1/(1+{discountRate})^({year}-{baseYear})" }),
      line("presentValue", "Present value", MONEY, { years: "={freeCash}*{factor}" }),
    ],
    "Value at the end of the base year": [
      line("forecastValue", "Present value of the forecast", MONEY, { base: "=SUM({presentValue:years})" }),
      line("terminalValue", "Present value of the terminal value", MONEY, {
        base: "={presentValue:last}*(1+{terminalGrowth})/({discountRate}-{terminalGrowth})",
      }),
      line("enterprise", "Enterprise value", MONEY, {
        base: "=SUM({forecastValue}:{terminalValue})",
        look: SUBTOTAL,
        name: "EnterpriseValue",
      }),
      line("netDebt", "Less net debt", MONEY, { base: "={baseCash}-{baseLoan}" }),
      line("equity", "Equity value", MONEY, { base: "={enterprise}+{netDebt}", look: TOTAL, name: "EquityValue" }),
      line("terminalShare", "Terminal value, share of enterprise value", PERCENT, {
        base: "={terminalValue}/{enterprise}",
        look: RATIO,
      }),
    ],
  },
};

const passesIf = (condition: string) => `=IF(${condition},"OK","ERROR")`;
const balances = passesIf("ABS({assets}-{claims})<{tolerance}");

export const checks: ModelSheet = {
  name: "Checks",
  title: "Checks",
  sections: {
    "Each year": [
      line("balanced", "Balance sheet balances", TEST, { base: balances, years: balances }),
      line("solvent", "Cash is not negative", TEST, { base: passesIf("{cash}>=0"), years: passesIf("{cash}>=0") }),
    ],
    "Whole model": [
      line("discounted", "Discounting agrees with NPV", TEST, {
        base: passesIf("ABS(NPV({discountRate},{freeCash:years})-{forecastValue})<{tolerance}"),
      }),
      line("converges", "Discount rate exceeds terminal growth", TEST, {
        base: passesIf("{discountRate}>{terminalGrowth}"),
      }),
      line("allChecks", "All checks", TEST, {
        base: passesIf('AND(COUNTIF({balanced}:{solvent:last},"<>OK")=0,{discounted}="OK",{converges}="OK")'),
        look: TOTAL,
        name: "AllChecks",
      }),
    ],
  },
};
