import { readFileSync } from "node:fs";
import { createCanvas, loadImage } from "@napi-rs/canvas";
import type { Page } from "playwright-core";
import { readWorkbook } from "../../src/files/xlsx/read.ts";
import { writeWorkbook } from "../../src/files/xlsx/write.ts";
import type { Snapshot } from "../../src/workbook/snapshot.ts";

/** How many pixels of the grid's cells, and of the charts over them, have this colour. */
export async function pixelsOf(page: Page, red: number, green: number, blue: number): Promise<number> {
  const cells = page.getByRole("region", { name: "Workbook" }).locator("canvas").first();
  const image = await loadImage(await cells.screenshot());
  const pen = createCanvas(image.width, image.height).getContext("2d");
  pen.drawImage(image, 0, 0);
  const pixels = new Uint32Array(pen.getImageData(0, 0, image.width, image.height).data.buffer);
  return pixels.filter((pixel) => pixel === 0xff000000 + (blue << 16) + (green << 8) + red).length;
}

/** Opens the workbench, on its sample, and drives it as a user does. `origin` is where the built site is served. */
export async function openWorkbench(page: Page, origin: string) {
  const header = page.getByRole("banner");
  const grid = page.getByRole("region", { name: "Workbook" });
  const nameBox = grid.getByRole("textbox", { name: "Name box" });
  const formulaBar = grid.getByRole("textbox", { name: "Formula bar" });

  /** Only chooses the file: it may yet be refused, or wait on the question about unsaved changes. */
  async function choose(name: string, bytes: Uint8Array) {
    const chooser = page.waitForEvent("filechooser");
    await header.getByRole("button", { name: "Open" }).click();
    await (await chooser).setFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(bytes) });
  }

  /** Opens a file with this content, under a name other than the one now open. */
  async function openFile(name: string, content: Uint8Array | Snapshot) {
    await choose(name, content instanceof Uint8Array ? content : await writeWorkbook(undefined, content, content));
    await header.getByText(name, { exact: true }).waitFor();
    await nameBox.waitFor();
  }

  /** Selects an address or a name, and leaves the keyboard in the cells. */
  async function goTo(address: string) {
    await nameBox.fill(address);
    await nameBox.press("Enter");
  }

  async function type(address: string, text: string) {
    await goTo(address);
    await page.keyboard.type(text);
    await page.keyboard.press("Enter");
  }

  /** What the action downloads, as a snapshot with the results that the workbench calculated. */
  async function downloaded(action: () => Promise<unknown>): Promise<Snapshot> {
    const [download] = await Promise.all([page.waitForEvent("download"), action()]);
    return readWorkbook(readFileSync(await download.path()), download.suggestedFilename());
  }

  await page.goto(`${origin}/workbench/index.html`);
  await nameBox.waitFor();
  return {
    page,
    header,
    grid,
    formulaBar,
    choose,
    openFile,
    goTo,
    type,
    downloaded,
    save: () => downloaded(() => header.getByRole("button", { name: "Save" }).click()),
    /** As in `Income!D11:H11`, without quotes around the sheet's name. */
    selection: async () =>
      `${await grid.getByRole("tab", { selected: true }).locator("span").first().innerText()}!${await nameBox.inputValue()}`,
    /** The active cell's address and displayed text, as a screen reader is told them. */
    announced: () => grid.locator("[aria-atomic=true]").innerText(),
  };
}
