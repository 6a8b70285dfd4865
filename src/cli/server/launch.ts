import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

const newSecret = (): string => randomBytes(24).toString("hex");
const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

/** The secret by which the relay knows the page that it launched. No route gives it to a caller that has no secret. */
export class Launch {
  private readonly tickets = new Set<string>();

  constructor(readonly token = newSecret()) {}

  admits(authorization = ""): boolean {
    return timingSafeEqual(digest(authorization), digest(`Bearer ${this.token}`));
  }

  /** Stands in for the token on a browser's command line, which every user of the machine can read. */
  newTicket(): string {
    const ticket = newSecret();
    this.tickets.add(ticket);
    return ticket;
  }

  /** The token, once for each ticket. */
  redeem(ticket: string): string | undefined {
    return this.tickets.delete(ticket) ? this.token : undefined;
  }
}

export const addInFolder = (home: string): string => join(home, ".crossfoot", "add-in");

/** Excel is given its manifest once, so the token in it has to outlast a launch. */
export async function addInToken(home: string): Promise<string> {
  const file = join(addInFolder(home), "..", "add-in-token");
  await mkdir(addInFolder(home), { recursive: true });
  await writeFile(file, newSecret(), { flag: "wx", mode: 0o600 }).catch((error) => {
    if (error.code !== "EEXIST") throw error;
  });
  const token = (await readFile(file, "utf8")).trim();
  if (!/^[\da-f]{48}$/.test(token)) throw new Error(`${file} is damaged. Delete it, and run \`npm run excel\` again.`);
  return token;
}
