import { describe, expect, test } from "vitest";
import { Calculator } from "../../src/calc/calculator.ts";
import { recalculate } from "../../src/calc/recalculate.ts";
import { calculated, resultOf } from "../support/calculated.ts";
import { area, setCells, snapshotOf, valueIn } from "../support/workbooks.ts";

const CELLS = {
  A1: [
    [10, "x", "7"],
    [20, "y", true],
    [30, "X", null],
    [40, "z", 2],
  ],
  E1: "=SEQUENCE(1,2)",
  E2: "=SEQUENCE(1,2,10)",
};
const NAMES = {
  names: [
    { name: "Factorial", formula: "=LAMBDA(n,IF(n<2,1,n*Factorial(n-1)))" },
    { name: "Endless", formula: "=LAMBDA(n,Endless(n+1))" },
    { name: "Amounts", formula: "=S!$A$1:$A$4" },
  ],
};

function table(title, cases) {
  describe(title, () =>
    test.each(cases)("%s", (formula, expected) => {
      const isFraction = typeof expected === "number" && !Number.isInteger(expected);
      expect(resultOf(formula, CELLS, NAMES)).toEqual(isFraction ? expect.closeTo(expected, 8) : expected);
    }),
  );
}

table("operators", [
  ["=-2^2+50%", 4.5],
  ["=0.1+0.2=0.3", true],
  ["=0.5-0.4-0.1", 0],
  ["=1+1E-13=1", false],
  ['="1,200"+"5%"+TRUE', 1201.05],
  ['=""+1', "#VALUE!"],
  ["=TRUE&1/3&C3&1E+21&0.00001", "TRUE0.3333333333333331E+210.00001"],
  ['=AND("a"="A",9<"1","z"<FALSE,C3=0,C3="",C1<>7)', true],
  ["=(-8)^(1/3)", -2],
  ['=ISTEXT("#N/A")', true],
  [
    "={1;2}*{10,20}",
    [
      [10, 20],
      [20, 40],
    ],
  ],
  ["={1,2,3}+{1,2}", [[2, 4, "#N/A"]]],
]);

table("references", [
  ["=SUM(A1:A4 A2:B3)+SUM((A1,A4))", 100],
  ["=SUM(A2:INDEX(Amounts,3))", 50],
  ["=SUM(E1#:E2#)+SUM(-E1#)", 21],
  ['=SUM(INDIRECT("Amounts"))+INDIRECT("R2C1",FALSE)', 120],
  ["=SUM(OFFSET(A4,0,0,-2))", 70],
  ["=OFFSET(A1,-1,0)", "#REF!"],
  ['=SUMPRODUCT(SUMIF(INDIRECT({"A1:A2","A3:A4"}),">15"))', 90],
  ['=SUMPRODUCT(--(A:A=""))', 1_048_572],
  ['=SUM(FILTER(A:A,B:B="x"))', 40],
  ["=ROWS(TRIMRANGE(A:A))", 4],
  ['=FORMULATEXT(E1)&CELL("address",B2)', "=SEQUENCE(1,2)$B$2"],
]);

table("lookups and criteria", [
  ["=VLOOKUP(25,A:B,2)&VLOOKUP(30,A:B,2,FALSE)", "yX"],
  ["=VLOOKUP(10,A1:B4,3,FALSE)", "#REF!"],
  ['=MATCH("?",B1:B4,0)+MATCH(6,{9,7,1},-1)', 3],
  ["=MATCH(7,C1:C4,0)", "#N/A"],
  ['=LOOKUP(2,1/(B1:B4="x"),A1:A4)', 30],
  ['=XLOOKUP("x",B1:B4,A1:A4,,0,-1)+XLOOKUP(21,A1:A4,A1:A4,,1)+XLOOKUP(21,A1:A4,A1:A4,,-1,2)', 80],
  ["=XLOOKUP(20,A1:A4,A1:B4)", [[20, "y"]]],
  ['=SUMIFS(A:A,B:B,"x",A:A,">10")+SUMIF(B1:B4,"<>x",A1)', 90],
  ["=COUNTIF(C1:C4,7)", 1],
  ['=COUNTIF(B:B,"<>x")', 1_048_574],
  ["=RANK(30,Amounts)", 2],
  ["=SUM(C1:C4)+SUM(C1)+COUNTA(C1:C4)", 5],
  ["=AGGREGATE(14,6,A1:A4/(A1:A4<40),1)", 30],
]);

table("lambdas and arrays", [
  ["=CONCAT(SORT(A1:B4,{2,1},{1,-1}))", "30X10x20y40z"],
  ["=CONCAT(CHOOSEROWS(A1:A4,{1,-1}),TAKE(A1:B4,-1),DROP(A1:B4,3,1))", "104040zz"],
  ["=SUM(A2:TAKE(A1:A3,-1))+ROWS(DROP(A:A,1))", 1_048_625],
  ["=CONCAT(SORTBY(A1:A4,C1:C4,-1),SORT(E1:F1,,-1,TRUE))", "2010403021"],
  ["=Factorial(10)", 3_628_800],
  ["=LET(r,2,c,r*3,f,LAMBDA(x,[y],IF(ISOMITTED(y),x*c,y)),f(2))", 12],
  ["=SCAN(0,A1:A3,LAMBDA(sum,x,sum+x))", [[10], [30], [60]]],
  ["=REDUCE(1,{2,3},LAMBDA(list,x,HSTACK(list,x*x)))", [[1, 4, 9]]],
  ["=MAP({1,2},{3,4},LAMBDA(a,b,a*b))", [[3, 8]]],
  ["=BYCOL(E1:F2,SUM)", [[11, 13]]],
  ["=MAKEARRAY(1,2,LAMBDA(r,c,r+c))", [[2, 3]]],
  ["=DAY(EOMONTH(DATE(2024,1,15),{0,1}))", [[31, 29]]],
  ['=IFERROR(IF({1,0},"a",1/0),"b")', [["a", "b"]]],
  ['=SWITCH(2,1,"a",2,"b")&IFS(FALSE,1,TRUE,2)&CHOOSE(2,1,3)', "b23"],
  [
    "=GROUPBY(B1:B4,A1:A4,SUM)",
    [
      ["x", 40],
      ["y", 20],
      ["z", 40],
      ["Total", 100],
    ],
  ],
  ["=Endless(1)", { uncalculated: expect.stringContaining("too deeply nested") }],
  ["=SUM(SEQUENCE(1000000,16000))", { uncalculated: expect.stringContaining("too large") }],
  ["=ROUND(1)", { uncalculated: "gives ROUND 1 argument where it takes 2" }],
]);

table("corrections to the library, against closed forms", [
  ["=NPV(0.1,C1:C4)", 2 / 1.1],
  ['=IRR({-100,"50",120})', 0.2],
  ["=XIRR({-100,50},{43831,44196},-0.2)", -0.5],
  ["=DB(1000000,100000,6,7,7)", 1e6 * (1 - (0.319 * 7) / 12) * 0.681 ** 5 * 0.319 * (5 / 12)],
  ["=YEARFRAC(DATE(2021,2,28),DATE(2021,3,31))", 31 / 360],
  ["=YEARFRAC(DATE(2020,12,31),DATE(2021,6,30),1)", 181 / 365],
  ["=YEARFRAC(DATE(2019,1,1),DATE(2021,1,1),1)", 731 / (1096 / 3)],
  ['=EDATE("2020-01-15",1)-DATE(2020,1,15)', 31],
  ["=AVERAGEA(C1:C4)", 1],
  ["=TRUNC(-4.35*100)+POWER(-8,1/3)", -437],
  ['=CODE("€ 5")&" "&CODE("A")&" "&CODE(CHAR(150))', "128 65 150"],
  ['=LEN(1/3)&TYPE(B1)&CHAR(149)&TEXT(5,"")', "172•"],
]);

test("the 1904 date system counts from its own start", () => {
  const formula = '=DATE(2000,1,1)&" "&YEAR(0)&" "&TEXT(0,"yyyy")&" "&("2000-01-01"+0)&" "&DAY(EOMONTH(0,1))';
  expect(resultOf(formula, {}, { date1904: true })).toBe("35064 1904 1904 35064 29");
});

test("an ordinary saved formula intersects, and a Ctrl+Shift+Enter array keeps its size", () => {
  const ordinary = (formula) => ({ formula, mode: "intersect" });
  const array = { formula: "=A1:A2*2", mode: "array", span: { rows: 3, columns: 1 } };
  const row = ["=Amounts+1", "=SUM(A1:A4*2)", "=SUMPRODUCT(ABS(A1:A4)*2)", "=PMT(0,1,Amounts)", "={1,2}"].map(ordinary);
  const snapshot = calculated({ S: { ...CELLS, H2: row, H9: ordinary("=Amounts"), N1: array } }, NAMES);
  const values = ["H2", "I2", "J2", "K2", "L2", "M2", "H9", "N2", "N3"].map((address) =>
    valueIn(snapshot, `S!${address}`),
  );
  expect(values).toEqual([21, 40, 200, -20, 1, null, { error: "#VALUE!" }, 40, { error: "#N/A" }]);
});

test("a formula outside the only table does not decide what the same formula means inside it", () => {
  const snapshot = snapshotOf({
    S: {
      B1: "=[@Price]*2",
      A3: [
        ["Price", "Twice"],
        [4, "=[@Price]*2"],
      ],
    },
  });
  snapshot.sheets[0].tables = [
    { name: "Sales", rect: area("S!A3:B4"), columns: ["Price", "Twice"], hasHeader: true, hasTotals: false },
  ];
  const result = recalculate(snapshot);
  expect([valueIn(result, "S!B1"), valueIn(result, "S!B4")]).toEqual([{ error: "#REF!" }, 8]);
});

test("tables, 3D references and hidden rows", () => {
  const snapshot = snapshotOf({
    S: {
      A1: [
        ["Price", "Twice"],
        [1, "=[@Price]*2"],
        [2, "=Sales[@Price]*2"],
      ],
      D5: ["=SUM(Sales[Twice])", "=SUM(Jan:Feb!A1)"],
    },
    Jan: { A1: [[1], [2], ["=SUBTOTAL(9,A1:A2)"], ["=SUBTOTAL(109,A1:A3)"]] },
    Feb: { A1: 10 },
  });
  snapshot.sheets[0].tables = [
    { name: "Sales", rect: area("S!A1:B3"), columns: ["Price", "Twice"], hasHeader: true, hasTotals: false },
  ];
  snapshot.sheets[1].rowLines = new Map([[1, { hidden: true }]]);
  const result = recalculate(snapshot);
  expect(["S!D5", "S!E5", "Jan!A3", "Jan!A4"].map((address) => valueIn(result, address))).toEqual([6, 11, 3, 1]);
  snapshot.sheets[1].filter = { rect: area("Jan!A1:A2"), columns: [{ offset: 0, values: ["1"] }] };
  expect(valueIn(recalculate(snapshot), "Jan!A3")).toBe(1);
});

test("indexed totals and lookups over a long table agree with a plain count, before and after an edit", () => {
  const data = Array.from({ length: 300 }, (_, row) => [`k${row % 7}`, (row * 13) % 50, row]);
  const report = data
    .slice(0, 40)
    .map(([key, day], row) => [
      `=SUMIFS(C:C,A:A,"${key}",B:B,">="&${day},B:B,"<"&${day + 9})`,
      `=MATCH(${day},B:B,0)`,
      `=SUM(C$1:C${row * 7 + 1})`,
    ]);
  const calculator = new Calculator(calculated({ S: { A1: data, E1: report } }));
  for (const day of [0, 26]) {
    data[0][1] = day;
    const snapshot = calculator.apply([setCells("S!B1", [[day]])]);
    for (let row = 0; row < 40; row++) {
      const from = (row * 13) % 50;
      const sum = data
        .filter(([key, other]) => key === `k${row % 7}` && other >= from && other < from + 9)
        .reduce((total, line) => total + line[2], 0);
      const expected = [sum, data.findIndex((line) => line[1] === from) + 1, (row * 7 * (row * 7 + 1)) / 2];
      expect(["E", "F", "G"].map((column) => valueIn(snapshot, `S!${column}${row + 1}`))).toEqual(expected);
    }
  }
});
