import { escapeUTF8 } from "entities/escape";

export interface Html {
  readonly markup: string;
}

type Hole = Html | string | number | false | undefined | readonly Html[];

function render(hole: Hole): string {
  if (hole === undefined || hole === false) return "";
  if (typeof hole !== "object") return escapeUTF8(String(hole));
  return "markup" in hole ? hole.markup : hole.map(render).join("");
}

/** A template in which every value is escaped, unless it is itself made by this tag. */
export const html = (parts: TemplateStringsArray, ...holes: readonly Hole[]): Html => ({
  markup: parts.map((part, index) => part + render(holes[index])).join(""),
});
