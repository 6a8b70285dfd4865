import { expect, test } from "vitest";
import { needsArrayEvaluation } from "../../src/formula/array-evaluation.ts";

const names = [
  { name: "Rate", formula: "=Inputs!$B$2" },
  { name: "Flows", formula: "=Inputs!$B$3:$F$3" },
  { name: "Loop", formula: "=Loop" },
];

test.each([
  "=A1*Rate",
  "=NPV(Rate,Flows)+SUM(A:A)",
  "=SUMPRODUCT((A1:A9>0)*ROUND(B1:B9,0))",
  "=IFERROR(INDEX(A1:C9,MATCH(E1,A1:A9,0),2),0)",
  "=XLOOKUP(E1,A:A,B:B)",
  "=SUM(OFFSET(A1,0,0,3,1))+OFFSET(A1,1,1)",
  "=Sales[@Price]*@A1:A9",
  "=SUMIFS(A:A,B:B,C1)",
])("%s is ordinary", (formula) => expect(needsArrayEvaluation(formula, names)).toBe(false));

test.each([
  "=A1:A3",
  "=Flows*2",
  "=Loop",
  "=SUM(A1:A3*B1:B3)",
  "=MAX(IF(A1:A3>0,B1:B3))",
  "=SUMPRODUCT(IF(A1:A3>0,1,0))",
  "=MATCH(TRUE,A1:A9>0,0)",
  "=SEQUENCE(3)",
  "=INDEX(A1:C3,0,1)",
  "=XLOOKUP(E1,A:A,B:C)",
  "=SUMIF(A:A,D1:D3,B:B)",
  "=B2#",
])("%s needs arrays", (formula) => expect(needsArrayEvaluation(formula, names)).toBe(true));
