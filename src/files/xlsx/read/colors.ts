import type { XmlElement } from "../xml/element.ts";

/** A theme lists dark before light, but cells count them the other way round. */
const THEME_SLOTS = "lt1 dk1 lt2 dk2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink".split(" ");
const OFFICE_THEME = "FFFFFF 000000 E7E6E6 44546A 4472C4 ED7D31 A5A5A5 FFC000 5B9BD5 70AD47 0563C1 954F72".split(" ");

const LEGACY_PALETTE = `
  000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF 000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF
  800000 008000 000080 808000 800080 008080 C0C0C0 808080 9999FF 993366 FFFFCC CCFFFF 660066 FF8080 0066CC CCCCFF
  000080 FF00FF FFFF00 00FFFF 800080 800000 008080 0000FF 00CCFF CCFFFF CCFFCC FFFF99 99CCFF FF99CC CC99FF FFCC99
  3366FF 33CCCC 99CC00 FFCC00 FF9900 FF6600 666699 969696 003366 339966 003300 333300 993300 993366 333399 333333`
  .trim()
  .split(/\s+/);

/** `#RRGGBB` for a colour element, and undefined for the automatic colour. */
export type Palette = (color: XmlElement | undefined) => string | undefined;

/** A tint moves the lightness toward white or black, and keeps hue and saturation. */
function tinted(hex: string, tint: number): string {
  const channels = [0, 2, 4].map((start) => Number.parseInt(hex.slice(start, start + 2), 16) / 255);
  const before = (Math.max(...channels) + Math.min(...channels)) / 2;
  const after = tint < 0 ? before * (1 + tint) : before * (1 - tint) + tint;
  const greatestChroma = (lightness: number) => 1 - Math.abs(2 * lightness - 1);
  const scale = greatestChroma(before) > 0 ? greatestChroma(after) / greatestChroma(before) : 0;
  const bytes = channels.map((channel) => Math.round(255 * (after + (channel - before) * scale)));
  return bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function readPalette(styles: XmlElement | undefined, theme: XmlElement | undefined): Palette {
  const scheme = theme?.child("themeElements")?.child("clrScheme");
  const themed = THEME_SLOTS.map((slot, index) => {
    const color = scheme?.child(slot);
    return color?.child("srgbClr")?.get("val") ?? color?.child("sysClr")?.get("lastClr") ?? OFFICE_THEME[index];
  });
  const custom = styles?.child("colors")?.child("indexedColors")?.children() ?? [];
  const indexed = LEGACY_PALETTE.map((standard, index) => custom[index]?.get("rgb") ?? standard);
  return (color) => {
    const base = themed[color?.number("theme") ?? -1] ?? color?.get("rgb") ?? indexed[color?.number("indexed") ?? -1];
    const hex = /[\da-f]{6}$/i.exec(base ?? "")?.[0];
    const tint = Math.max(-1, Math.min(1, color?.number("tint") ?? 0));
    return hex && `#${tinted(hex, tint)}`.toUpperCase();
  };
}
