import type { Attachment } from "./attachment.ts";

const known = new WeakMap<Attachment, Promise<string>>();

async function hash(attachment: Attachment): Promise<string> {
  const bytes = attachment.kind === "image" ? new TextEncoder().encode(attachment.image.base64) : attachment.bytes;
  const sum = await crypto.subtle.digest("SHA-256", bytes as Uint8Array<ArrayBuffer>);
  return Array.from(new Uint8Array(sum), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Tells an attachment from another of its name. Of a file, it is what `sha256sum` prints. */
export function sha256Of(attachment: Attachment): Promise<string> {
  const sum = known.get(attachment) ?? hash(attachment);
  known.set(attachment, sum);
  return sum;
}
