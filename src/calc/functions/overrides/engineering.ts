import { isError } from "../../../workbook/snapshot.ts";
import type { Implementation } from "../../formulas/operand.ts";
import { NUMBER_ERROR, toText } from "../../values/coercion.ts";
import { Matrix } from "../../values/matrix.ts";
import { around } from "./define.ts";

/** A complex number is text even when it is real, and a blank one is 0. */
export const complex = (name: string, givesText: boolean): Implementation =>
  around(name, (operands, original) => {
    const result = original(
      ...operands.map((given, index) => (given !== "" ? given : name === "COMPLEX" && index === 2 ? "i" : "0")),
    );
    return givesText && !(result instanceof Matrix) && !isError(result) ? toText(result) : result;
  });

/** BIN2HEX and its kin: a blank is 0, and the places are checked even for a negative number, which ignores them. */
export const changeOfBase = (name: string): Implementation =>
  around(name, ([given, ...places], original) => {
    const isRefused = places.some((count) => typeof count === "number" && (count < 1 || count >= 11));
    return isRefused ? NUMBER_ERROR : original(given === "" ? "0" : given, ...places);
  });

/** The library takes a negative number for a small one. */
export const besselI = around("BESSELI", ([x, order], original) => {
  const result = original(Math.abs(Number(x)), order);
  return typeof result === "number" && Number(x) < 0 && Math.trunc(Number(order)) % 2 === 1 ? -result : result;
});
