import { expect, test } from "vitest";
import { Calculator } from "../../src/calc/calculator.ts";
import { cornerOf } from "../../src/formula/address.ts";
import { calculated, ITERATING } from "../support/calculated.ts";
import { area, setCells, valueIn } from "../support/workbooks.ts";

// The expected figures were worked out apart from any spreadsheet.

const predicted = (scenario, address) => scenario.value(cornerOf(area(`S!${address}`)));

/** Each line is its opening value and a formula in which `{name}` is that line this year and `{name-}` last year. */
function threeStatements() {
  const lines = {
    revenue: [1000, "{revenue-}*1.08"],
    cost: [0, "{revenue}*(1-$H$1)"],
    capex: [0, "CHOOSE(COLUMN()-1,150,120,60,60,60)"],
    depreciation: [0, "{plant-}*0.1"],
    interest: [0, "IF($H$2,{loan-}*6%+{revolver-}*8%,AVERAGE({loan-}:{loan})*6%+AVERAGE({revolver-}:{revolver})*8%)"],
    profit: [0, "{revenue}*0.78-{cost}-{depreciation}-{interest}"],
    income: [0, "{profit}-MAX({profit},0)*25%"],
    working: [140, "({revenue}*45+{cost}*(60-50))/365"],
    plant: [500, "{plant-}+{capex}-{depreciation}"],
    loan: [400, "{loan-}-40"],
    available: [0, "{cash-}+{income}+{depreciation}-{working}+{working-}-{capex}-40"],
    revolver: [0, "{revolver-}+MAX(50-{available},0)-MIN({revolver-},MAX({available}-50,0))"],
    cash: [50, "{available}+{revolver}-{revolver-}"],
    equity: [290, "{equity-}+{income}"],
    check: [0, "{cash}+{working}+{plant}-{loan}-{revolver}-{equity}"],
  };
  const names = Object.keys(lines);
  const inYear = (formula, year) =>
    `=${formula.replace(/{(\w+)(-?)}/g, (_, name, last) => `${"ABCDEF"[year - last.length]}${names.indexOf(name) + 1}`)}`;
  const rows = Object.values(lines).map(([opening, formula]) => [
    opening,
    ...[1, 2, 3, 4, 5].map((year) => inYear(formula, year)),
  ]);
  return calculated({ S: { A1: rows, H1: [[0.4], [false]] } }, ITERATING);
}

test("a three-statement model with a revolver and interest on average balances converges", () => {
  const model = threeStatements();
  const line = (row) => [..."BCDEF"].map((column) => valueIn(model, `S!${column}${row}`));
  const near = (figures, digits = 2) => figures.map((figure) => expect.closeTo(figure, digits));
  expect(line(7)).toEqual(near([89.35, 92.9, 103.92, 122.2, 139.81]));
  expect(line(12)).toEqual(near([61.55, 80.73, 23.84, 0, 0]));
  expect(line(15)).toEqual(near([0, 0, 0, 0, 0], 8));
  expect(line(13).at(-1)).toBeCloseTo(189.14, 2);

  const calculator = new Calculator(model);
  const stressed = calculator.whatIf([setCells("S!H1", [[0.3]])]);
  expect(predicted(stressed, "F12")).toBeCloseTo(410.72, 2);
  expect(predicted(stressed, "F15")).toBeCloseTo(0, 8);
  expect(predicted(calculator.whatIf([setCells("S!H2", [[true]])]), "F13")).toBeCloseTo(184.63, 2);
});

test("a property's loan, return and sensitivity", () => {
  const model = calculated({
    S: {
      A1: [0.03, 0.0625, 0.065, 20_000_000],
      A2: "=1200000*(1+A1)^SEQUENCE(1,6,0)",
      A3: ["=MIN(D1*65%,PV(C1/12,360,-A2/1.25/12),A2/9%)", "=PMT(C1/12,360,-A3)", "=FV(C1/12,60,B3,-A3)"],
      A4: ["=A3-D1*1.02", "=A2:E2-12*B3+(SEQUENCE(1,5)=5)*(F2/B1*98%-C3)"],
      A5: "=IRR(A4:F4)",
    },
  });
  expect([valueIn(model, "S!A3"), valueIn(model, "S!C3")].map(Math.round)).toEqual([12_656_866, 11_848_216]);
  const calculator = new Calculator(model);
  const percent = (inputs) => (predicted(calculator.whatIf([setCells("S!A1", [inputs])]), "A5") * 100).toFixed(2);
  expect([0.0575, 0.0625, 0.0675].map((cap) => [0.02, 0.03, 0.04].map((growth) => percent([growth, cap])))).toEqual([
    ["10.00", "12.27", "14.46"],
    ["6.38", "8.79", "11.09"],
    ["2.85", "5.41", "7.84"],
  ]);
  expect(percent([0.03, 0.0625, 0.055])).toBe("10.40");
});
