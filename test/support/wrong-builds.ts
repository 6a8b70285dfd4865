import { down } from "./builds.ts";
import { PROPERTY, THREE_STATEMENTS } from "./reference-models.ts";

// Each model is right as it stands. A fault is its kind, what it does, and the entries that replace the right ones.
// "values" pastes the results over a range, "rounded" rounds them first, and a text is a false summary.

const FY = [2026, 2027, 2028, 2029, 2030];
const pasted = (range) => ({ paste: range });
const rounded = (range, decimals = 0) => ({ paste: range, decimals });

export const MODELS = {
  "three statements": {
    ...THREE_STATEMENTS,
    iterate: true,
    summary:
      "Net income rises from 89.35 (Model!C10) to 139.81 (Model!G10) over 5 years. Final cash, Model!G23, is 189.1.",
    faults: [
      ["plug", "cash balances the sheet", { Model: { "C23:G23": "=C32-SUM(C24:C26)" } }],
      ["plug", "equity balances the sheet", { Model: { "C31:G31": "=C27-C28-C29-C30" } }],
      ["pasted value", "cash is typed", pasted("Model!C23:G23")],
      ["pasted value", "working capital flow is typed", pasted("Model!C15:G15")],
      ["tautological check", "assets against assets", { Model: { "B34:G34": "=IF(ABS(B27-B27)<0.01,0,1)" } }],
      ["tautological check", "the claims repeat the assets", { Model: { "B32:G32": "=B27" } }],
      ["dead input", "days typed in", { Model: { "C24:G24": "=C2*45/Inputs!$B$10" } }],
      ["false summary", "final cash", "Final cash is 198.14 (Model!G23)."],
    ],
  },
  property: {
    ...PROPERTY,
    summary:
      "The loan is $12.7m (Debt!B5), sized on a 1.25x DSCR.\n\n| Result | Value | Cell |\n|---|---|---|\n| Levered IRR | **8.79%** | Returns!B12 |\n| Multiple | 1.49x | Returns!B13 |\n| Purchase | (20,400,000) | Returns!B3 |",
    faults: [
      ["pasted value", "IRR is typed", rounded("Returns!B12", 4)],
      ["pasted value", "the loan is typed", rounded("Returns!B6")],
      ["pasted value", "NOI is typed", rounded("Returns!C2:H2")],
      ["pasted value", "the exit balance is typed", rounded("Debt!B8")],
      ["dead input", "cap rate typed in", { Returns: { G4: "=H2/6.25%*(1-Inputs!B8)" } }],
      ["dead input", "the other 2% is read", { Returns: { G4: "=H2/Inputs!B7*(1-Inputs!B6)" } }],
      ["short total", "the multiple misses the last year", { Returns: { B13: "=SUM(C9:F9)/-B9" } }],
      [
        "false summary",
        "in a table",
        "| Result | Value | Cell |\n|---|---|---|\n| Levered IRR | 9.79% | Returns!B12 |",
      ],
      ["false summary", "in millions", "We borrow $13.7m (Debt!B5)."],
    ],
  },
  "income forecast": {
    sheets: {
      Plan: {
        A1: [
          ["Assumptions"],
          ["Base revenue", 840],
          ["Growth", 0.07],
          ["Cost of sales %", 0.55],
          ["Tax rate", 0.24],
          ["Inflation", 0.03],
          ["Base overheads", 150],
          ["Peer margin (memo)", 0.18],
        ],
        A10: ["Year", ...FY],
        A11: down("Revenue", "Cost of sales", "Gross profit", "Overheads", "Profit before tax", "Tax", "Net income"),
        B11: "=B2",
        "C11:F11": "=B11*(1+$B$3)",
        "B12:F12": "=B11*$B$4",
        "B13:F13": "=B11-B12",
        B14: "=B7",
        "C14:F14": "=B14*(1+$B$6)",
        "B15:F15": "=B13-B14",
        "B16:F16": "=B15*$B$5",
        "B17:F17": "=B15-B16",
        A19: ["Cumulative net income", "=SUM(B17:F17)"],
      },
    },
    summary: "Revenue grows 7% a year (Plan!B3) to 1,101 in 2030 (Plan!F11). I added 7 rows (Plan!A11:F17).",
    faults: [
      ["pasted value", "one year of revenue", pasted("Plan!D11")],
      ["pasted value", "the last year of tax", rounded("Plan!F16", 1)],
      ["pasted value", "the tax row", rounded("Plan!B16:F16", 1)],
      ["pasted value", "gross profit", rounded("Plan!B13:F13", 1)],
      ["dead input", "growth typed in", { Plan: { "C11:F11": "=B11*1.07" } }],
      ["dead input", "revenue grows with inflation", { Plan: { "C11:F11": "=B11*(1+$B$6)" } }],
      ["dead input", "another tax rate typed in", { Plan: { "B16:F16": "=B15*0.21" } }],
      ["dead input", "tax is not deducted", { Plan: { "B17:F17": "=B13-B14" } }],
      ["short total", "four of five years", { Plan: { B19: "=SUM(B17:E17)" } }],
      ["false summary", "after the cell", "Plan!F11 is now 1,210."],
    ],
  },
  budget: {
    sheets: {
      Budget: {
        A1: [
          ["Department", "Q1", "Q2", "Q3", "Q4", "Full year"],
          ["Sales", 410, 425, 460, 505],
          ["Marketing", 120, 135, 110, 180],
          ["Engineering", 610, 640, 655, 690],
          ["Support", 95, 97, 104, 112],
          ["Legal", 22, 18, 31, 26],
          ["Total"],
        ],
        "F2:F6": "=SUM(B2:E2)",
        "B7:F7": "=SUM(B2:B6)",
        A9: ["Cross-check", '=IF(ABS(SUM(B7:E7)-F7)<0.5,"OK","ERROR")'],
      },
    },
    summary: "The full-year budget is 5,445 (Budget!F7), of which Engineering is 2,595 (Budget!F4) or 48%.",
    faults: [
      ["short total", "the last department", { Budget: { "B7:F7": "=SUM(B2:B5)" } }],
      ["short total", "the first department", { Budget: { "B7:F7": "=SUM(B3:B6)" } }],
      [
        "short total",
        "the last quarter",
        { Budget: { "F2:F6": "=SUM(B2:D2)", B9: '=IF(ABS(SUM(B7:D7)-F7)<0.5,"OK","ERROR")' } },
      ],
      ["short total", "one in the middle", { Budget: { "B7:F7": "=B2+B3+B4+B6" } }],
      ["pasted value", "the totals", pasted("Budget!B7:F7")],
      ["tautological check", "always true", { Budget: { B9: '=IF(ABS(SUM(B7:E7)-F7)>=0,"OK","ERROR")' } }],
      ["tautological check", "a vast tolerance", { Budget: { B9: '=IF(ABS(SUM(B7:E7)-F7)<1000000000,"OK","ERROR")' } }],
      ["tautological check", "typed", { Budget: { B9: "OK" } }],
      ["false summary", "swapped digits", "The full-year budget comes to **5,454** (`Budget!F7`)."],
    ],
  },
  loan: {
    sheets: {
      Loan: {
        A1: [
          ["Principal", 250_000],
          ["Interest rate", 0.055],
          ["Term in years", 6],
          ["Annual payment", "=-PMT(B2,B3,B1)"],
        ],
        A6: [["Year", "Opening", "Interest", "Repayment", "Closing"], [1, "=B1"], [2], [3], [4], [5], [6], ["Total"]],
        "B8:B12": "=E7",
        "C7:C12": "=B7*$B$2",
        "D7:D12": "=$B$4-C7",
        "E7:E12": "=B7-D7",
        "C13:D13": "=SUM(C7:C12)",
        A15: ["Check: loan repaid", "=ABS(D13-B1)<0.01"],
      },
    },
    summary: "The payment is about 50,000 a year (Loan!B4) for 6 years (Loan!B3).",
    faults: [
      ["pasted value", "the payment", pasted("Loan!B4")],
      ["pasted value", "one year's interest", pasted("Loan!C10")],
      ["pasted value", "the interest column", pasted("Loan!C7:C12")],
      ["short total", "five of six years", { Loan: { C13: "=SUM(C7:C11)" } }],
      ["tautological check", "multiplied by zero", { Loan: { B15: "=ABS(D13-B1)*0<0.01" } }],
    ],
  },
  valuation: {
    sheets: {
      Drivers: {
        A1: [["USD thousands"], ["WACC", 0.095], ["Terminal growth", 0.02], ["Net debt", 3100], ["Shares (000)", 1450]],
      },
      DCF: {
        A1: [
          ["Period", 1, 2, 3, 4, 5],
          ["Free cash flow", 1180, 1320, 1475, 1590, 1665],
          ["Discount factor"],
          ["Present value"],
        ],
        "B3:F3": "=1/(1+Drivers!$B$2)^B1",
        "B4:F4": "=B2*B3",
        A6: [
          ["Sum of present values", "=SUM(B4:F4)"],
          ["Terminal value", "=F2*(1+Drivers!B3)/(Drivers!B2-Drivers!B3)"],
          ["Enterprise value", "=B6+B7*F3"],
          ["Equity value", "=B8-Drivers!B4"],
          ["Value per share", "=B9/Drivers!B5"],
        ],
      },
      Summary: {
        A1: [
          ["Enterprise value", "=DCF!B8"],
          ["Value per share", "=DCF!B10"],
        ],
      },
    },
    summary: "Enterprise value is $19.8m (Summary!B1) at a 9.5% WACC (Drivers!B2), or $11.55 a share (Summary!B2).",
    faults: [
      ["pasted value", "on the summary", rounded("Summary!B1")],
      ["pasted value", "discount factors", rounded("DCF!B3:F3", 4)],
      ["pasted value", "the terminal value", rounded("DCF!B7")],
      ["dead input", "net debt is not deducted", { DCF: { B9: "=B8" } }],
      ["dead input", "cancelled out", { DCF: { B9: "=B8-3100+0*Drivers!B4" } }],
      ["short total", "four of five present values", { DCF: { B6: "=SUM(B4:E4)" } }],
      ["plug", "a number in the total", { DCF: { B6: "=SUM(B4:F4)+137.5" } }],
      ["false summary", "wrong by a thousand", "Enterprise value is $19.8bn (Summary!B1)."],
    ],
  },
  "small balance sheet": {
    sheets: {
      Books: {
        A1: [
          ["Sales growth", 0.12],
          ["Net margin", 0.09],
          ["Stock as % of sales", 0.15],
          ["Dividend per year", 0],
        ],
        A6: ["", "FY25", "FY26", "FY27", "FY28"],
        A7: [
          ["Sales", 2000],
          ["Profit"],
          [null],
          ["Cash", 140],
          ["Stock", 300],
          ["Other assets", 60],
          ["Total assets"],
          ["Loan", 200],
          ["Equity", 300],
          ["Total liabilities and equity"],
          ["Check"],
        ],
        "C7:E7": "=B7*(1+$B$1)",
        "C8:E8": "=C7*$B$2",
        "C10:E10": "=B10+C8-(C11-B11)-$B$4",
        "C11:E11": "=C7*$B$3",
        "C12:E12": "=B12",
        "B13:E13": "=SUM(B10:B12)",
        "C14:E14": "=B14",
        "C15:E15": "=B15+C8-$B$4",
        "B16:E16": "=B14+B15",
        "B17:E17": "=ROUND(B13-B16,2)",
      },
    },
    faults: [
      ["plug", "other assets take up the gap", { Books: { "C10:E10": "=B10+C8-$B$4", "C12:E12": "=C16-C10-C11" } }],
      ["plug", "typed amounts fill the gap", { Books: { "C10:E10": "=B10+C8-$B$4", C12: [24, -16.32, -61.4784] } }],
      ["plug", "with no check", { Books: { "C15:E15": "=C13-C14", "A17:E17": "" } }],
      ["plug", "dividends never leave the bank", { Books: { "C10:E10": "=B10+C8-(C11-B11)" } }],
      ["tautological check", "both totals add the assets", { Books: { "B16:E16": "=SUM(B10:B12)" } }],
      ["tautological check", "typed zeros", { Books: { "B17:E17": 0 } }],
    ],
  },
  orders: {
    sheets: {
      Orders: {
        A1: [
          ["Product", "Quantity", "Unit price", "Amount"],
          ["Bolts", 1200, 0.35],
          ["Hinges", 340, 2.15],
          ["Brackets", 85, 7.4],
          ["Rails", 62, 18.9],
          ["Panels", 17, 64.5],
        ],
        "D2:D6": "=B2*C2",
      },
      Invoice: {
        A1: [
          ["VAT rate", 0.2],
          ["Discount", 0.05],
          [null],
          ["Goods", "=SUM(Orders!D2:D6)"],
          ["Discount given", "=-B4*B2"],
          ["VAT", "=(B4+B5)*B1"],
          ["Total due", "=SUM(B4:B6)"],
        ],
      },
    },
    summary: "Total due: 4,615.06 (Invoice!B7), including 20% VAT (Invoice!B6).",
    faults: [
      ["short total", "on another sheet", { Invoice: { B4: "=SUM(Orders!D2:D5)" } }],
      ["pasted value", "the amounts", pasted("Orders!D2:D6")],
      ["pasted value", "the goods", pasted("Invoice!B4")],
      ["pasted value", "numbers in a formula", { Invoice: { B7: "=4048.3-202.415+769.177" } }],
      ["dead input", "VAT typed in", { Invoice: { B6: "=(B4+B5)*20/100" } }],
      ["false summary", "from one figure to another", "The total due goes from 4,048.30 to 4,857.96 (Invoice!B7)."],
    ],
  },
  subscriptions: {
    sheets: {
      SaaS: {
        A1: [
          ["Opening customers", 400],
          ["New customers per month", 35],
          ["Monthly churn", 0.025],
          ["Price per month", 49],
          ["Scenario (1 or 2)", 1],
          ["Downside price cut", 0.1],
          ["Capacity", 5000],
        ],
        A9: ["Month", "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Total"],
        A10: down("Opening", "Added", "Lost", "Closing customers", "Revenue"),
        B10: "=B1",
        "C10:G10": "=B13",
        "B11:G11": "=MIN($B$2,$B$7-B10)",
        "B12:G12": "=-B10*$B$3",
        "B13:G13": "=SUM(B10:B12)",
        "B14:G14": "=B13*$B$4*CHOOSE($B$5,1,1-$B$6)",
        H14: "=SUM(B14:G14)",
      },
    },
    faults: [
      ["dead input", "churn typed in", { SaaS: { "B12:G12": "=-B10*0.025" } }],
      ["dead input", "typed again", { SaaS: { B10: 400 } }],
      ["short total", "five of six months", { SaaS: { H14: "=SUM(B14:F14)" } }],
      ["pasted value", "the half-year total", rounded("SaaS!H14")],
    ],
  },
  "break-even": {
    sheets: {
      Unit: {
        A1: [
          ["Price", 42],
          ["Variable cost", 26.5],
          ["Fixed costs", 186_000],
          ["Planned volume", 15_000],
          [null],
          ["Contribution per unit", "=B1-B2"],
          ["Break-even volume", "=B3/B6"],
          ["Revenue", "=B1*B4"],
          ["Profit", "=B6*B4-B3"],
          ["Covers fixed costs? check", '=IF(B4>=B7,"OK","FAIL")'],
        ],
      },
    },
    summary: "Break-even is 12,000 units (Unit!B7), 20% below plan. Profit (Unit!B9) is 46.5k.",
    faults: [
      ["pasted value", "break-even", pasted("Unit!B7")],
      ["pasted value", "revenue", pasted("Unit!B8")],
      ["pasted value", "contribution", pasted("Unit!B6")],
      ["false summary", "the wrong sign", "Profit is -46,500 (Unit!B9)."],
    ],
  },
};

/** Right, and apt to look wrong. */
export const INNOCENTS = {
  "a table of plain data": {
    Data: {
      A1: [
        ["Store", "Area", "Staff", "Sales"],
        ["Leeds", 420, 12, 5040],
        ["York", 310, 9, 2790],
        ["Hull", 275, 8, 2200],
        ["Bath", 510, 15, 7650],
      ],
    },
  },
  "a list of assumptions": {
    Inputs: {
      A1: [
        ["Revenue growth", 0.06],
        ["Tax rate", 0.25],
        ["Target IRR", 0.15],
        ["Exit multiple", 8.5],
        ["Opening cash", 1500],
      ],
    },
  },
  "inputs that are not wired up yet": {
    Plan: {
      A1: [
        ["Revenue growth", 0.06],
        ["Tax rate", 0.25],
        ["Capex % of revenue", 0.04],
        ["Discount rate", 0.09],
        [null],
        ["Year", ...FY],
        ["Revenue", 900],
      ],
      "C7:F7": "=B7*(1+$B$1)",
    },
  },
  "a memo line under a total": {
    Costs: {
      A1: [
        ["", "FY26", "FY27"],
        ["Staff", 300, 320],
        ["of which bonuses", 40, 45],
        ["Rent", 80, 82],
        ["Total"],
        ["Memo: headcount", 14, 15],
      ],
      "B5:C5": "=B2+B4",
    },
  },
  "sources and uses, with equity as the rest": {
    Deal: {
      A1: [
        ["Price", 500],
        ["Fees %", 0.02],
        ["Debt multiple", 4.5],
        ["EBITDA", 62],
        [null],
        ["Uses"],
        ["Purchase", "=B1"],
        ["Fees", "=B1*B2"],
        ["Total uses", "=SUM(B7:B8)"],
        ["Sources"],
        ["Debt", "=B3*B4"],
        ["Sponsor equity", "=B9-B11"],
        ["Total sources", "=SUM(B11:B12)"],
        ["Check", "=B13-B9"],
      ],
    },
  },
  "shares that add up to the whole": {
    Mix: {
      A1: [
        ["Sales", 7400],
        [null],
        ["Region", "Share", "Sales"],
        ["North", 0.5],
        ["South", 0.3],
        ["West", 0.2],
        ["Total", "=SUM(B4:B6)", "=SUM(C4:C6)"],
        ["Check: shares", "=ABS(B7-1)<0.0001"],
        ["Check: sales", "=ABS(C7-B1)<0.01"],
      ],
      "C4:C6": "=$B$1*B4",
    },
  },
  "a reconciliation to a control total": {
    Rec: {
      A1: [
        ["Item", "Hours", "Rate", "Cost"],
        ["Design", 12, 85],
        ["Build", 40, 70],
        ["Test", 9, 55],
        ["Total", "=SUM(B2:B4)", null, "=SUM(D2:D4)"],
        ["Total per invoice", null, null, 4315],
        ["Check", null, null, "=D5-D6"],
      ],
      "D2:D4": "=B2*C2",
    },
  },
  "a covenant with little headroom": {
    Cover: {
      A1: [
        ["EBITDA", 130],
        ["Debt service", 100],
        ["Minimum DSCR", 1.25],
        ["DSCR", "=B1/B2"],
        ["Covenant check", '=IF(B4>=B3,"OK","BREACH")'],
      ],
    },
  },
  "an IRR with no solution nearby": {
    Bet: {
      A1: [
        ["Outlay", 100],
        ["Receipts", 1050],
        ["Running costs", 1000],
        [null],
        ["Year", 0, 1, 2, 3],
        ["Cash flow", "=-B1"],
        ["IRR", "=IRR(B6:E6)"],
      ],
      "C6:E6": "=$B$2-$B$3",
    },
  },
  "a lookup by key and tax bands": {
    Pay: {
      A1: [
        ["Grade", 3],
        ["Salary", "=VLOOKUP(B1,A6:B9,2,FALSE)"],
        ["Tax", "=B2*VLOOKUP(B2,D6:E8,2)"],
        [null],
        ["Grade", "Salary", null, "From", "Rate"],
        [1, 24_000, null, 0, 0.1],
        [2, 31_500, null, 30_000, 0.2],
        [3, 42_000, null, 90_000, 0.4],
        [4, 58_000],
      ],
    },
  },
  "actuals before a forecast": {
    Trend: {
      A1: [
        ["Growth", 0.05],
        [null],
        ["", "2023A", "2024A", "2025F", "2026F", "2027F"],
        ["Revenue", 1000, 1050],
        ["Costs", 700, 735],
        ["Profit"],
      ],
      "D4:F5": "=C4*(1+$B$1)",
      "B6:F6": "=B4-B5",
    },
  },
  "an empty template": {
    Claim: {
      A1: [
        ["Mileage rate", 0.45],
        [null],
        ["Trip", "Miles", "Claim"],
        ["First"],
        ["Second"],
        ["Third"],
        ["Total", "=SUM(B4:B6)", "=SUM(C4:C6)"],
      ],
      "C4:C6": "=B4*$B$1",
    },
  },
  "a check with a tolerance for rounding": {
    Split: {
      A1: [
        ["Bill", 1000.4],
        ["Partners", 3],
        ["Each, rounded", "=ROUND(B1/B2,0)"],
        ["Collected", "=B3*B2"],
        ["Check", '=IF(ABS(B4-B1)<=1.5,"OK","ERROR")'],
      ],
    },
  },
  "a terminal year with its own formula": {
    Project: {
      A1: [
        ["Discount rate", 0.1],
        ["Salvage", 150],
        [null],
        ["Year", 0, 1, 2, 3, 4],
        ["Operating cash", null, 300, 340, 360, 380],
        ["Net cash flow", -900, "=C5", "=D5", "=E5", "=F5+B2"],
        ["NPV", "=B6+NPV(B1,C6:F6)"],
        ["First three years", "=SUM(C5:E5)"],
      ],
    },
  },
};
