import "@fontsource/carlito/latin-400.css";
import "@fontsource/carlito/latin-400-italic.css";
import "@fontsource/carlito/latin-700.css";
import "@fontsource/carlito/latin-700-italic.css";
import {
  CommandType,
  CustomCommandExecutionError,
  type ICommandInfo,
  ICommandService,
  LocaleType,
  LogLevel,
  ThemeService,
  Univer,
} from "@univerjs/core";
import {
  UniverDocsPlugin,
  UniverDocsUIPlugin,
  UniverFormulaEnginePlugin,
  UniverRenderEnginePlugin,
  UniverSheetsPlugin,
  UniverSheetsUIPlugin,
  UniverUIPlugin,
} from "@univerjs/preset-sheets-core";
import english from "@univerjs/preset-sheets-core/locales/en-US";
import "@univerjs/preset-sheets-core/lib/index.css";

const ONLY_LOOKS = /scroll|zoom|select-all|(move|expand)-selection|header-(width|height)/;

/** A Univer that draws, scrolls and selects. Any command that would do more is stopped, and handed to `onRefused`. */
export function createViewer(container: HTMLElement, onRefused: (command: ICommandInfo) => void): Univer {
  const univer = new Univer({
    locale: LocaleType.EN_US,
    locales: { [LocaleType.EN_US]: english },
    logLevel: LogLevel.ERROR,
  });
  univer.registerPlugin(UniverDocsPlugin);
  univer.registerPlugin(UniverRenderEnginePlugin);
  univer.registerPlugin(UniverUIPlugin, {
    container,
    header: false,
    toolbar: false,
    footer: false,
    contextMenu: false,
  });
  univer.registerPlugin(UniverDocsUIPlugin);
  // The sheet plugins do not start without the engine, which is given no formula.
  univer.registerPlugin(UniverFormulaEnginePlugin, { notExecuteFormula: true });
  univer.registerPlugin(UniverSheetsPlugin, { notExecuteFormula: true });
  univer.registerPlugin(UniverSheetsUIPlugin, {
    formulaBar: false,
    footer: false,
    disableEdit: true,
    enableFillHandle: false,
    selectionAnimation: false,
    allowArrowKeyWrapOnSheetBoundary: false,
    disableForceStringAlert: true,
    disableForceStringMark: true,
  });
  const injector = univer.__getInjector();
  const themes = injector.get(ThemeService);
  const theme = themes.getCurrentTheme();
  themes.setTheme({ ...theme, primary: theme.green });
  injector.get(ICommandService).beforeCommandExecuted((command) => {
    if (command.type !== CommandType.COMMAND || ONLY_LOOKS.test(command.id)) return;
    onRefused(command);
    throw new CustomCommandExecutionError("The grid only shows the workbook.");
  });
  return univer;
}

/** Carlito has Calibri's widths, for machines without it. A canvas does not wait for a font, so we do. */
export async function loadFonts(): Promise<void> {
  await Promise.allSettled(
    ["", "italic", "bold", "italic bold"].map((face) => document.fonts.load(`${face} 1em Carlito`)),
  );
}
