import type { Workbook } from "../workbook/workbook.ts";
import { Waiting } from "./parts/waiting.tsx";

/** Fills its parent, inside a `FluentProvider`. */
export function Pane(_props: { workbook: Workbook }) {
  return <Waiting label="Opening Crossfoot" />;
}
