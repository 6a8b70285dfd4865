import { sum, sumBy } from "es-toolkit";
import { isError } from "../../../workbook/snapshot.ts";
import { errorIn, type Implementation, matrixOf, type Operand } from "../../formulas/operand.ts";
import { DIVISION_ERROR, finite, NUMBER_ERROR, VALUE_ERROR } from "../../values/coercion.ts";
import { around, except, numbersIn, numeric } from "./define.ts";

const GUESSES = [0.1, 0, 1];

/** The library stops while the present value is still 1e-7, which a check on it would show. One step of Newton's ends that. */
function polished(rate: number, flows: readonly number[]): number {
  const terms = flows.map((flow, time) => flow / (1 + rate) ** time);
  const step = (sum(terms) * (1 + rate)) / sum(terms.map((term, time) => term * time));
  return Math.abs(step) < 1e-6 ? rate + step : rate;
}

/** The library refuses XIRR a negative guess, and its search can end below -100%, where no rate has a meaning. */
export const rateOfReturn = (name: "IRR" | "XIRR"): Implementation =>
  around(name, (operands, original, frame) => {
    const data = operands.slice(0, name === "IRR" ? 1 : 2);
    const given = Number(operands[data.length] ?? 0.1);
    if (given <= -1) return name === "IRR" ? VALUE_ERROR : NUMBER_ERROR;
    const solve = (guess: number) => original(...data, guess);
    const isSound = (rate: Operand) => typeof rate === "number" && rate > -1;
    const first = solve(given);
    const rate = isSound(first) ? first : GUESSES.map(solve).find(isSound);
    if (typeof rate !== "number")
      return errorIn(first) ?? frame.refuse(`uses ${name} on flows whose rate Crossfoot cannot find`);
    return name === "IRR" ? polished(rate, numbersIn(data, frame)) : rate;
  });

/** The library refuses flows that are all payments, which Excel calls a loss of everything. */
export const modifiedReturn: Implementation = ([given, finance, reinvest], frame) => {
  const flows = [...numbersIn([given], frame).entries()];
  const last = flows.length - 1;
  const cost = sumBy(flows, ([time, flow]) => (flow < 0 ? -flow / (1 + Number(finance)) ** time : 0));
  const gain = sumBy(flows, ([time, flow]) => (flow > 0 ? flow * (1 + Number(reinvest)) ** (last - time) : 0));
  return cost === 0 || last < 1 ? DIVISION_ERROR : finite((gain / cost) ** (1 / last) - 1);
};

/** What is no number among the flows or dates is #NUM!. */
export const datedPresentValue = around("XNPV", (operands, original, frame) => {
  const values = operands.slice(1).flatMap((operand) => matrixOf(operand, frame).items());
  return values.every((value) => typeof value === "number" || isError(value)) ? original(...operands) : NUMBER_ERROR;
});

/** The library refuses an asset that cost nothing, and the part year after its life when its first year was short. */
export const fixedDecliningBalance = except("DB", (cost, salvage, life, period, months = 12) => {
  if (months < 1 || cost < 0 || salvage < 0 || life <= 0 || period <= 0) return NUMBER_ERROR;
  if (cost === 0) return 0;
  if (period !== life + 1 || months >= 12) return undefined;
  const rate = Math.round((1 - (salvage / cost) ** (1 / life)) * 1000) / 1000;
  const share = Math.trunc(months) / 12;
  return cost * (1 - rate * share) * (1 - rate) ** (life - 1) * rate * (1 - share);
});

/** DOLLARDE and DOLLARFR, whose results the library rounds. */
export const fractionalDollars = (direction: 1 | -1): Implementation =>
  numeric((dollars, fraction) => {
    const parts = Math.trunc(fraction);
    if (fraction < 1) return fraction < 0 ? NUMBER_ERROR : DIVISION_ERROR;
    return Math.trunc(dollars) + (dollars % 1) * (10 ** Math.ceil(Math.log10(parts)) / parts) ** direction;
  });

const MOST_STEPS = 100;

/** The library gives up on ordinary loans at high rates, and on long ones returns the step at which it stopped. */
export const annuityRate = around("RATE", (operands, original) => {
  const [periods = 0, payment = 0, present = 0, future = 0, due = 0, guess = 0.1] = operands.map((given) =>
    given === undefined ? given : Number(given),
  );
  const balance = (rate: number) => {
    const discount = (1 + rate) ** -periods;
    return (
      present + future * discount + payment * (rate === 0 ? periods : ((due ? 1 + rate : 1) * (1 - discount)) / rate)
    );
  };
  const stepFrom = (rate: number) => (balance(rate) * 2e-6) / (balance(rate + 1e-6) - balance(rate - 1e-6));
  const found = original(...operands);
  if (periods <= 0 || (typeof found === "number" && Math.abs(stepFrom(found)) < 1e-7)) return found;
  for (let [rate, count] = [guess, 0]; count < MOST_STEPS && rate > -1; count++) {
    const step = stepFrom(rate);
    if (Math.abs(step) < 1e-12) return rate;
    rate = Math.max(rate - step, (rate - 1) / 2);
  }
  return NUMBER_ERROR;
});
