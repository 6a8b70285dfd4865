import type { CallExpression, ReferenceIdentifier } from "@borgar/fx";
import { targetOf } from "./references.ts";
import { isOneLine } from "./region.ts";
import { intersectsInside, parameterOf } from "./signatures.ts";
import { type Expression, functionName, parseFormula } from "./syntax.ts";

interface Named {
  readonly name: string;
  readonly formula: string;
}

/** Whether an expression may come to several rows, and to several columns. */
interface Shape {
  readonly tall: boolean;
  readonly wide: boolean;
}

const SINGLE: Shape = { tall: false, wide: false };
const ANY: Shape = { tall: true, wide: true };
const isMany = ({ tall, wide }: Shape): boolean => tall || wide;
const widest = (shapes: readonly Shape[]): Shape => ({
  tall: shapes.some(({ tall }) => tall),
  wide: shapes.some(({ wide }) => wide),
});

const ARRAY_RESULTS = new Set(
  `ANCHORARRAY BYCOL BYROW CHOOSECOLS CHOOSEROWS DROP EXPAND FILTER FILTERXML FREQUENCY GROUPBY GROWTH HSTACK INDIRECT LINEST
  LOGEST MAKEARRAY MAP MINVERSE MMULT MODE.MULT MUNIT PIVOTBY RANDARRAY REDUCE REGEXEXTRACT SCAN SEQUENCE SORT SORTBY
  STOCKHISTORY TAKE TEXTSPLIT TOCOL TOROW TRANSPOSE TREND TRIMRANGE UNIQUE VSTACK WRAPCOLS WRAPROWS`.split(/\s+/),
);

/**
 * Whether a formula without a mode may spill, or would calculate differently if saved as an ordinary formula.
 * In doubt it says yes, which is always safe.
 */
export function needsArrayEvaluation(formula: string, names: readonly Named[]): boolean {
  const tree = parseFormula(formula);
  const inference = new ShapeInference(names);
  return tree !== undefined && (isMany(inference.shapeOf(tree, true)) || inference.wouldIntersect);
}

class ShapeInference {
  wouldIntersect = false;

  constructor(private readonly names: readonly Named[]) {}

  shapeOf(node: Expression | null, intersecting: boolean): Shape {
    switch (node?.type) {
      case "ReferenceIdentifier":
        return this.referenceShape(node);
      case "ArrayExpression":
        return { tall: node.elements.length > 1, wide: node.elements.some((row) => row.length > 1) };
      case "UnaryExpression":
      case "BinaryExpression": {
        const shapes = node.arguments.map((child) => this.shapeOf(child, intersecting));
        if (node.operator === "@") return SINGLE;
        return "#:, ".includes(node.operator) ? ANY : this.asValues(shapes, intersecting);
      }
      case "CallExpression":
        return this.callShape(node, intersecting);
      case "LambdaExpression":
      case "LetExpression":
        this.wouldIntersect = true;
        return ANY;
      default:
        return SINGLE;
    }
  }

  private asValues(shapes: readonly Shape[], intersecting: boolean): Shape {
    const shape = widest(shapes);
    this.wouldIntersect ||= intersecting && isMany(shape);
    return shape;
  }

  private definitionsOf(name: string): Named[] {
    return this.names.filter((defined) => defined.name.toUpperCase() === name.toUpperCase());
  }

  private referenceShape(node: ReferenceIdentifier): Shape {
    const target = targetOf(node, { row: 0, column: 0 });
    // Cells that share a pattern should get the same answer.
    if (target.kind === "cells")
      return { tall: !isOneLine(target.region.rows), wide: !isOneLine(target.region.columns) };
    if (target.kind === "external") return /![$A-Z]+\d+$/i.test(target.text) ? SINGLE : ANY;
    if (target.kind === "table") {
      const isOneRow = target.sections.length === 1 && !["all", "data"].includes(target.sections[0] ?? "");
      return { tall: !isOneRow, wide: target.columns.length !== 1 };
    }
    const definitions = this.definitionsOf(target.name);
    // Leaving the name out ends a definition that refers to itself.
    const inner = new ShapeInference(this.names.filter((defined) => !definitions.includes(defined)));
    const shapes = definitions.map(({ formula }) => inner.shapeOf(parseFormula(formula) ?? null, false));
    return shapes.length > 0 ? widest(shapes) : ANY;
  }

  private callShape(call: CallExpression, intersecting: boolean): Shape {
    const name = functionName(call);
    if (name === undefined || this.definitionsOf(name).length > 0) return ANY;
    const shapes = call.arguments.map((child, index) =>
      this.shapeOf(child, intersectsInside(call, index, intersecting, true)),
    );
    const lifted = shapes.map((shape, index) => {
      const parameter = parameterOf(name, index);
      if (parameter === "value" || (parameter === "branch" && name !== "XLOOKUP")) {
        return this.asValues([shape], intersectsInside(call, index, intersecting, true) && parameter === "value");
      }
      return SINGLE;
    });
    return name === "SINGLE" ? SINGLE : widest([...lifted, ownShape(name, call.arguments, shapes)]);
  }
}

/** What a function returns when each of its value arguments is a single value. */
function ownShape(name: string, nodes: readonly (Expression | null)[], shapes: readonly Shape[]): Shape {
  const [first = SINGLE, second = SINGLE, third = SINGLE] = shapes;
  const is = (index: number, value: number) => nodes[index]?.type === "Literal" && nodes[index].value === value;
  const takesAll = (index: number) => !nodes[index] || is(index, 0);
  const sized = (index: number, own: boolean) => (nodes[index] ? !is(index, 1) : own);
  switch (name) {
    case "INDEX":
      if (nodes.length === 2 && !(first.tall && first.wide)) return takesAll(1) ? first : SINGLE;
      return { tall: first.tall && takesAll(1), wide: first.wide && takesAll(2) };
    case "OFFSET":
      return { tall: sized(3, first.tall), wide: sized(4, first.wide) };
    case "XLOOKUP":
      return { tall: third.tall && !second.tall, wide: third.wide && !second.wide };
    case "ROW":
      return { tall: first.tall, wide: false };
    case "COLUMN":
      return { tall: false, wide: first.wide };
    case "ISFORMULA":
    case "FORMULATEXT":
      return first;
    default:
      return ARRAY_RESULTS.has(name) ? ANY : SINGLE;
  }
}
