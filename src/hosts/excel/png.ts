import { unzlibSync } from "fflate";

const PNG_START = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
const PNG_END = "IEND\xae\x42\x60\x82";
/** By a PNG's colour type. A palette's indexes say nothing of their colours. */
const CHANNELS: Readonly<Record<number, { readonly colors: number; readonly all: number }>> = {
  0: { colors: 1, all: 1 },
  2: { colors: 3, all: 3 },
  4: { colors: 1, all: 2 },
  6: { colors: 3, all: 4 },
};

/** Each of a PNG's row filters leaves a channel that is zero throughout as zeros, so none has to be undone. */
function isBlack(bytes: Uint8Array): boolean {
  const view = new DataView(bytes.buffer);
  const [width, channels] = [view.getUint32(16), CHANNELS[view.getUint8(25)]];
  if (!channels || view.getUint8(24) !== 8 || view.getUint8(28) !== 0) return false;
  const packed = new Uint8Array(bytes.length);
  let length = 0;
  for (let at = 8; at < bytes.length; at += view.getUint32(at) + 12) {
    if (String.fromCharCode(...bytes.subarray(at + 4, at + 8)) !== "IDAT") continue;
    packed.set(bytes.subarray(at + 8, at + 8 + view.getUint32(at)), length);
    length += view.getUint32(at);
  }
  const rowLength = 1 + width * channels.all;
  const isColor = (inRow: number) => inRow > 0 && (inRow - 1) % channels.all < channels.colors;
  return unzlibSync(packed.subarray(0, length)).every((byte, at) => byte === 0 || !isColor(at % rowLength));
}

/** Excel for Mac has given pictures that are no PNG, and ones that are all black. */
export function isUsablePng(base64: string): boolean {
  try {
    const text = atob(base64);
    const isWhole = text.startsWith(PNG_START) && text.endsWith(PNG_END);
    return isWhole && !isBlack(Uint8Array.from(text, (character) => character.charCodeAt(0)));
  } catch {
    return false;
  }
}
