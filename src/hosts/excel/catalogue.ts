import { type Calculation, type DefinedName, emptySnapshot, type Snapshot } from "../../workbook/snapshot.ts";
import { queuePartIds } from "./parts.ts";
import { asFormula, CALCULATION_MODES, fromExcel, VISIBILITIES } from "./vocabulary.ts";

const FIRST_OF_2000_IN_1904_SYSTEM = 35_064;
/** Hidden names that Excel makes for newer functions and their parameters. They all look broken. */
const INTERNAL_NAME = /^_xl(fn|pm|eta|ws)\./i;

/** What a workbook has in it, which is all that can be asked without knowing any of its ids. */
export interface Catalogue {
  readonly book: Pick<Snapshot, "name" | "names" | "calculation" | "date1904" | "defaultFont">;
  readonly calculating: boolean;
  readonly sheets: readonly ReturnType<typeof describeSheet>[];
  readonly tables: readonly ReturnType<typeof describeTable>[];
  readonly pivots: readonly { readonly name: string; readonly sheetId: string }[];
  readonly partIds: readonly string[];
}

// A sheet's default width is in characters: seven pixels each and five of padding, at 0.75 points a pixel.
const pointsIn = (characters: number) => Math.round(characters * 7 + 5) * 0.75;
export const charactersIn = (points: number): number => (points / 0.75 - 5) / 7;

function describeSheet(sheet: Excel.Worksheet) {
  return {
    id: sheet.id,
    name: sheet.name,
    visibility: fromExcel(VISIBILITIES, sheet.visibility) ?? "visible",
    protected: sheet.protection.protected,
    gridlines: sheet.showGridlines,
    defaultRowHeight: sheet.standardHeight,
    defaultColumnWidth: pointsIn(sheet.standardWidth),
  };
}

function describeTable({ name, worksheet, showHeaders, showTotals }: Excel.Table) {
  return { name, sheetId: worksheet.id, hasHeader: showHeaders, hasTotals: showTotals };
}

export function queueNames(names: Excel.NamedItemCollection, sheet?: string): () => DefinedName[] {
  names.load("items/name,items/formula,items/visible,items/scope");
  return () =>
    names.items
      .filter(({ scope }) => (scope === "Worksheet") === (sheet !== undefined))
      .filter(({ name }) => !INTERNAL_NAME.test(name))
      .map(({ name, formula, visible }) => ({
        name,
        formula: asFormula(formula),
        ...(sheet !== undefined && { sheet }),
        ...(!visible && { hidden: true }),
      }));
}

function queueCalculation(application: Excel.Application): () => Calculation {
  const iteration = application.iterativeCalculation.load("enabled,maxIteration,maxChange");
  application.load("calculationMode,calculationState");
  return () => ({
    mode: fromExcel(CALCULATION_MODES, application.calculationMode) ?? "automatic",
    iterate: iteration.enabled,
    maxIterations: iteration.maxIteration,
    maxChange: iteration.maxChange,
  });
}

/** The property that names the date system is in preview only, so a date is calculated instead. */
function queueDateSystem({ functions }: Excel.Workbook): () => boolean {
  const date = functions.date(2000, 1, 1).load("value");
  return () => date.value === FIRST_OF_2000_IN_1904_SYSTEM;
}

/** Pass the date system if it is known: Office.js counts asking for it as a write, which can cost the user's undo. */
export function queueCatalogue(context: Excel.RequestContext, date1904: boolean | undefined): () => Catalogue {
  const { workbook } = context;
  const { application, worksheets, tables, pivotTables } = workbook.load("name");
  worksheets.load(
    "items/id,items/name,items/visibility,items/showGridlines,items/standardHeight,items/standardWidth,items/protection/protected",
  );
  tables.load("items/name,items/showHeaders,items/showTotals,items/worksheet/id");
  pivotTables.load("items/name,items/worksheet/id");
  const names = queueNames(workbook.names);
  const calculation = queueCalculation(application);
  const partIds = queuePartIds(context);
  const normal = workbook.styles.getItemOrNullObject("Normal").load("font/name,font/size");
  const isDate1904 = date1904 === undefined ? queueDateSystem(workbook) : () => date1904;
  return () => ({
    book: {
      name: workbook.name,
      names: names(),
      calculation: calculation(),
      date1904: isDate1904(),
      defaultFont: normal.isNullObject
        ? emptySnapshot("").defaultFont
        : { name: normal.font.name, size: normal.font.size },
    },
    // "Pending" is no reason to wait: a workbook with charts can say so for ever.
    calculating: application.calculationState === "Calculating",
    sheets: worksheets.items.map(describeSheet),
    tables: tables.items.map(describeTable),
    pivots: pivotTables.items.map(({ name, worksheet }) => ({ name, sheetId: worksheet.id })),
    partIds: partIds(),
  });
}
