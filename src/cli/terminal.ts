import { styleText } from "node:util";

type Colour = Parameters<typeof styleText>[0];

/** Shows control characters instead of obeying them, since cells and models can write escape sequences. */
export function plain(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(
      /(?![\n\t])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu,
      (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
}

function writer(stream: NodeJS.WriteStream) {
  return (text: string, colour?: Colour): void => {
    const coloured = colour && stream.isTTY && stream.hasColors();
    stream.write(`${coloured ? styleText(colour, plain(text), { validateStream: false }) : plain(text)}\n`);
  };
}

// Progress that nobody reads any more must not end a run that has yet to save.
process.stderr.on("error", () => {});

/** A line of the result, on standard output. */
export const print = writer(process.stdout);

/** A line of progress or an error, on standard error. */
export const report = writer(process.stderr);

/** Whether there is a person to ask. */
export const hasTerminal = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

/** A wrong call or an unreadable file, which ends the command with status 2. */
export class UsageError extends Error {}
