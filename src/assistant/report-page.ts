import { revealCharacters } from "../analysis/invisible.ts";
import { type Html, html } from "./html.ts";

const STYLE = html`<style>
body{font:14px/1.45 "Segoe UI",system-ui,sans-serif;color:#242424;background:#fff;max-width:62rem;margin:1.5rem auto;padding:0 1rem;overflow-wrap:break-word}
h1{font-size:1.5rem;margin:0}h2{font-size:1.1rem;margin:1.4rem 0 .3rem}h3{font-size:1rem;margin:0}p,ul{margin:.35rem 0}a{color:inherit}
table{border-collapse:collapse;width:100%}th,td{text-align:left;vertical-align:top;padding:.3rem .8rem .3rem 0;border-bottom:1px solid #e0e0e0}
th{font-size:.85rem;color:#616161}.figure{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}.moves .figure{width:17%}.cost{width:34%}
code{font:.9rem Consolas,ui-monospace,monospace;overflow-wrap:anywhere;white-space:pre-wrap}.quiet{color:#616161}
.error{color:#b10e1c}.warning{color:#9a4a00}.note{color:#616161}.summary{padding:.6rem 1rem;border-left:4px solid #616161;background:#f5f5f5;margin:.8rem 0}.partial{border-color:#bc4b09}
article{padding:.8rem 0;border-top:1px solid #d1d1d1;break-inside:avoid}dl{display:grid;grid-template-columns:5.5rem minmax(0,1fr);margin:.35rem 0}dt{color:#616161}dd{margin:0}
</style>`;

/** A workbook's text on one line, with nothing invisible in it. */
export const shown = (text: string): string => revealCharacters(text.replace(/\s+/g, " "));

/** A page to be read or passed on by itself. It has no script and fetches nothing. */
export const reportPage = (title: string, body: Html): string =>
  html`<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>${STYLE}</head><body>
${body}
</body></html>`.markup;
