import { DateSystem, LocaleType, type Nullable } from "@univerjs/core";
import {
  ALL_IMPLEMENTED_FUNCTIONS,
  ArrayValueObject,
  type BaseFunction,
  BaseValueObject,
  BooleanValueObject,
  ErrorType,
  ErrorValueObject,
  NullValueObject,
  NumberValueObject,
  StringValueObject,
} from "@univerjs/engine-formula";
import { LAST_COLUMN, LAST_ROW } from "../../formula/rect.ts";
import { parameterOf } from "../../formula/signatures.ts";
import { isError, type Value } from "../../workbook/snapshot.ts";
import { type Frame, matricesOf, type Operand, Reference, valuesOf } from "../formulas/operand.ts";
import { CALC_ERROR, finite } from "../values/coercion.ts";
import { largest, Matrix, requireRoom, type Size, type Values } from "../values/matrix.ts";

/** The library has these, and Excel does not. */
const NOT_IN_EXCEL = new Set(
  `ARRAY_CONSTRAIN AVERAGE.WEIGHTED COMPARE CUBE DIVIDED EPOCHTODATE FLATTEN ISBETWEEN ISDATE ISEMAIL ISURL MARGINOFERROR
  MINUS MULTIPLY PLUS REGEXMATCH ROUNDBANK TO_DATE`.split(/\s+/),
);

/** One copy of a whole column's unused rows tells these as much as a million. */
const IGNORE_REPEATS = new Set(["AND", "OR", "FILTER"]);

const classes = new Map(ALL_IMPLEMENTED_FUNCTIONS.map(([Executor, name]) => [String(name), () => new Executor(name)]));
const executors = new Map<string, BaseFunction>();

export function executorOf(name: string): BaseFunction | undefined {
  const known = executors.get(name);
  const executor = known ?? (NOT_IN_EXCEL.has(name) ? undefined : classes.get(name)?.());
  if (executor && !known) {
    executor.setLocale(LocaleType.EN_US);
    executor.setSheetRowColumnCount(LAST_ROW + 1, LAST_COLUMN + 1);
    executors.set(name, executor);
  }
  return executor;
}

type Arguments = readonly (Values | undefined)[];

/** Calls one of Univer's functions on values of ours. */
export function libraryFunction(name: string): (operands: readonly Operand[], frame: Frame) => Values {
  let last: { operands: Arguments; date1904: boolean; result: Values } | undefined;
  return (given, frame) => {
    const operands = given.map((operand, index) =>
      operand === undefined
        ? operand
        : parameterOf(name, index) === "value"
          ? valuesOf(operand, frame)
          : whole(operand, frame),
    );
    const { date1904 } = frame.cells.snapshot;
    // A filled formula often asks the same of the same long range.
    const isRepeat =
      last?.date1904 === date1904 &&
      last.operands.length === operands.length &&
      last.operands.every((operand, index) => operand === operands[index]);
    if (last && isRepeat) return last.result;
    try {
      const result = execute(name, operands, date1904);
      if (operands.some((operand) => operand instanceof Matrix)) last = { operands, date1904, result };
      return result;
    } catch (error) {
      if (error instanceof RangeError) throw error;
      return frame.refuse(`gives ${name} arguments that Crossfoot cannot calculate with`);
    }
  };
}

/** Even one cell stays an array, because functions skip text in a range but not text that is given outright. */
function whole(operand: Operand, frame: Frame): Values {
  if (!(operand instanceof Reference)) return operand instanceof Matrix ? operand : valuesOf(operand, frame);
  const matrices = matricesOf(operand, frame);
  if (matrices.length === 1 && matrices[0]) return matrices[0];
  return Matrix.column(matrices.flatMap((matrix) => matrix.items()));
}

function execute(name: string, operands: Arguments, date1904: boolean): Values {
  const executor = executorOf(name);
  const system = date1904 ? DateSystem.Date1904 : DateSystem.Date1900;
  executor?.setDateSystem(system);
  // More than one row asks for array results.
  executor?.setRefInfo("", "", 0, 0, 2, 2);
  const cut = cutSize(name, operands);
  const boxed = operands.map((operand) =>
    operand === undefined
      ? operand
      : operand instanceof Matrix
        ? boxMatrix(operand, cut, system)
        : box(operand, system),
  );
  // Its functions take undefined for an argument that was not given, though their common type does not say so.
  const result = executor?.calculate(...(boxed as BaseValueObject[]));
  if (!(result instanceof BaseValueObject)) throw new TypeError(`${name} gave no value`);
  if (!(result instanceof ArrayValueObject)) return unbox(result);
  const size = { height: result.getRowCount(), width: result.getColumnCount() };
  if (size.height * size.width === 1) return unbox(result);
  return size.height * size.width > 0
    ? Matrix.build(size, (row, column) => unbox(result.get(row, column)))
    : CALC_ERROR;
}

/** Where whole columns and rows may be cut off: after the cells in use, unless what repeats there is a number. */
function cutSize(name: string, operands: Arguments): Size | undefined {
  const long = operands.filter((operand) => operand instanceof Matrix).filter((matrix) => matrix.repeats);
  const counts = (matrix: Matrix) => typeof matrix.get(matrix.height, matrix.width) === "number";
  if (long.length === 0 || (long.some(counts) && !IGNORE_REPEATS.has(name))) return undefined;
  return largest(operands.flatMap((operand) => (operand instanceof Matrix ? [operand.stored] : [])));
}

function boxMatrix(matrix: Matrix, cut: Size | undefined, system: DateSystem): ArrayValueObject {
  const rowCount = Math.min(matrix.height, cut?.height ?? Infinity);
  const columnCount = Math.min(matrix.width, cut?.width ?? Infinity);
  requireRoom({ height: rowCount, width: columnCount });
  const calculateValueList: BaseValueObject[][] = [];
  for (let row = 0; row < rowCount; row++) {
    const boxes: BaseValueObject[] = [];
    for (let column = 0; column < columnCount; column++) boxes.push(box(matrix.get(row, column), system));
    calculateValueList.push(boxes);
  }
  return ArrayValueObject.create(
    { calculateValueList, rowCount, columnCount, unitId: "", sheetId: "", row: -1, column: -1 },
    system,
  );
}

const ERROR_TYPES = new Map(Object.values(ErrorType).map((type) => [String(type), type]));

/** The library's own factory would turn the text "1" into a number. */
function box(value: Value, system: DateSystem): BaseValueObject {
  if (typeof value === "number") return new NumberValueObject(value, system);
  if (typeof value === "string") return new StringValueObject(value, system);
  if (typeof value === "boolean") return BooleanValueObject.create(value);
  return isError(value)
    ? ErrorValueObject.create(ERROR_TYPES.get(value.error) ?? ErrorType.VALUE)
    : NullValueObject.create();
}

function unbox(boxed: Nullable<BaseValueObject>): Value {
  if (!boxed || boxed.isNull()) return null;
  if (boxed instanceof ArrayValueObject) return unbox(boxed.get(0, 0));
  const value = boxed.getValue();
  if (boxed.isError()) return { error: String(value) };
  return typeof value === "number" ? finite(value) : value;
}
