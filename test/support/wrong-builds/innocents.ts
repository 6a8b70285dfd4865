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
  "variances against a budget": {
    Var: {
      A1: [
        ["Line", "Budget", "Actual", "Variance", "%"],
        ["Sales", 1200, 1260],
        ["Materials", -480, -504],
        ["Labour", -300, -290],
        ["Total"],
      ],
      "B5:D5": "=SUM(B2:B4)",
      "D2:D4": "=C2-B2",
      "E2:E5": "=D2/B2",
    },
  },
  "subtotals and a grand total": {
    Opex: {
      A1: [
        ["Salaries", 400],
        ["Pensions", 40],
        ["People", "=SUM(B1:B2)"],
        ["Rent", 120],
        ["Rates", 30],
        ["Premises", "=SUM(B4:B5)"],
        ["Depreciation", 60],
        ["Total cash costs", "=B3+B6"],
        ["Total costs", "=B8+B7"],
      ],
    },
  },
  "scenarios side by side": {
    Case: {
      A1: [
        ["Scenario", 2],
        [null],
        ["", "Live", "Low", "Base", "High"],
        ["Volume", null, 800, 1000, 1200],
        ["Price", null, 9, 10, 11],
        [null],
        ["Revenue", "=B4*B5"],
      ],
      "B4:B5": "=INDEX(C4:E4,$B$1)",
    },
  },
  "assumptions with a formula among them": {
    In: {
      A1: [
        ["Purchase price", 2_000_000],
        ["Deposit %", 0.25],
        ["Deposit", "=B1*B2"],
        ["Legal fees", 5000],
        ["Loan", "=B1-B3"],
        ["Annual rent", 120_000],
        ["Gross yield", "=B6/B1"],
        ["Cash needed", "=B3+B4"],
      ],
    },
  },
  "net debt typed into a valuation": {
    Val: {
      A1: [
        ["EBITDA", 4210],
        ["Multiple", 7.5],
        ["Enterprise value", "=B1*B2"],
        ["Net debt", 12_345.6],
        ["Equity value", "=B3-B4"],
        ["Shares", 1500],
        ["Value per share", "=B5/B6"],
      ],
    },
  },
  "a comparison with last year": {
    Kpi: {
      A1: [
        ["Units", 540],
        ["Price", 20],
        ["Revenue", "=B1*B2"],
        ["Last year's revenue", 9900],
        ["Revenue target", 12_000],
        ["Currency", "GBP"],
        ["Model version", 3],
      ],
    },
  },
  "an allocation checked against its budget": {
    Spend: {
      A1: [
        ["Budget", 900],
        [null],
        ["Print", 200],
        ["Radio", 450],
        ["Online", 250],
        ["Allocated budget", "=SUM(B3:B5)"],
        ["Check", "=B6-B1"],
      ],
    },
  },
  "a running total": {
    Run: {
      A1: [
        ["Month", "Spend", "To date"],
        ["Jan", 110],
        ["Feb", 95],
        ["Mar", 130],
        ["Apr", 120],
        ["First quarter", "=SUM(B2:B4)"],
      ],
      "C2:C5": "=SUM(B$2:B2)",
    },
  },
  "a sum checked against its parts": {
    Sum: {
      A1: [
        ["North", 31],
        ["South", 44],
        ["East", 27],
        ["Total", "=SUM(B1:B3)"],
        ["Check", "=B4-(B1+B2+B3)"],
      ],
    },
  },
  "a margin between the lines": {
    PL: {
      A1: [
        ["Revenue", 900],
        ["Cost of sales", 540],
        ["Gross profit", "=B1-B2"],
        ["Gross margin", "=B3/B1"],
        ["Overheads", 200],
        ["Depreciation", 35],
        ["EBITDA", "=B3-B5"],
        ["EBIT", "=B7-B6"],
        ["Tax rate", 0.2],
        ["Net profit", "=B8*(1-B9)"],
      ],
    },
  },
};
