import type { XmlElement } from "../xml/element.ts";

/** A list of the rules that Excel 2007 could not read, such as those that refer to another sheet. */
export interface Extension {
  readonly list: XmlElement;
  /** Outermost first, down to the list. */
  readonly ancestors: readonly XmlElement[];
}

export function findExtension(worksheet: XmlElement, name: string): Extension | undefined {
  for (const holder of worksheet.child("extLst")?.children() ?? []) {
    const list = holder.child(name);
    if (list) return { list, ancestors: [worksheet, holder, list] };
  }
  return undefined;
}
