/** The fields of a header or footer, as Excel's editor shows them, by their codes. */
const FIELDS = { P: "Page", N: "Pages", D: "Date", T: "Time", A: "Tab", F: "File", Z: "Path", G: "Picture" };

/** All else is the user's text, so "R&D" does not print the date. */
export const headerCodes = (text: string): string =>
  text.replace(/&(?:\[(\w+)\])?/g, (whole, field = "") => {
    const code = Object.entries(FIELDS).find(([, name]) => name.toLowerCase() === field.toLowerCase())?.[0];
    return code && code !== "G" ? `&${code}` : `&${whole}`;
  });

/** Without its fonts, sizes and colours. */
export const headerText = (codes: string): string =>
  codes.replace(/&(?:"[^"]*"|\d+|K.{6}|(.))/gs, (_, code?: string) => {
    const field = Object.entries(FIELDS).find(([own]) => own === code)?.[1];
    return field ? `&[${field}]` : code === "&" ? "&" : "";
  });

/** A header's left, centre and right as the one string that a file holds, and that Excel's limit counts. */
export const joinSections = (sections: readonly (string | undefined)[]): string =>
  sections.map((codes, index) => (codes ? `&${"LCR"[index]}${codes}` : "")).join("");

export function splitSections(joined: string): string[] {
  const sections = ["", "", ""];
  let index = 1;
  for (const [piece, side] of joined.matchAll(/&([LCR])|&"[^"]*"|&.?|[^&]+/gs)) {
    if (side) index = "LCR".indexOf(side);
    else sections[index] += piece;
  }
  return sections;
}
