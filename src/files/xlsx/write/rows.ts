import { cellPosition, rowIndex } from "../addresses.ts";
import type { XmlElement } from "../xml/element.ts";

export function rowsOf(sheetData: XmlElement): Map<number, XmlElement> {
  let row = -1;
  return new Map(
    sheetData.children("row").map((target) => {
      row = rowIndex(target.get("r"), row);
      return [row, target];
    }),
  );
}

export function cellsOf(target: XmlElement, row: number): Map<number, XmlElement> {
  let at = { row, column: -1 };
  return new Map(
    target.children("c").map((cell) => {
      at = cellPosition(cell.get("r"), at);
      return [at.column, cell];
    }),
  );
}

/** Puts the children in order. Each gets its address, which some writers leave out and an insertion would shift. */
export function arrange(
  parent: XmlElement,
  children: Map<number, XmlElement>,
  address: (index: number) => string,
): void {
  const sorted = [...children].sort(([a], [b]) => a - b).map(([index, child]) => child.set({ r: address(index) }));
  parent.setContent([...sorted, ...parent.children("extLst")]);
}
