import { atom } from "nanostores";
import { canDownload } from "../hosts/excel/connect.ts";

/** Long enough for the browser to have started reading it. */
const KEEP_MS = 60_000;

/** What could not be downloaded, for the pane to show instead. */
export const shownExport = atom<File | undefined>();

export function download(name: string, content: Blob): void {
  if (!canDownload()) {
    shownExport.set(new File([content], name, { type: content.type }));
    return;
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_MS);
}
