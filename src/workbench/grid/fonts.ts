import "@fontsource/carlito/latin-400.css";
import "@fontsource/carlito/latin-400-italic.css";
import "@fontsource/carlito/latin-700.css";
import "@fontsource/carlito/latin-700-italic.css";

/** Carlito has Calibri's widths, for machines without it. A canvas does not wait for a font, so we do. */
export async function loadFonts(): Promise<void> {
  await Promise.allSettled(
    ["", "italic", "bold", "italic bold"].map((face) => document.fonts.load(`${face} 1em Carlito`)),
  );
}
