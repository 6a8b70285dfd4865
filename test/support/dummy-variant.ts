import { execFile } from "node:child_process";
import { cp, mkdtemp, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/**
 * Adds a variant to a union type in a copy of the source, and gives what the compiler then says, by file.
 * @param file the path of the file that has `export type <union> =`, from the project's root
 * @param variant a type, as in `{ kind: "dummy" }`
 */
export async function errorsWithVariant(file: string, union: string, variant: string): Promise<Map<string, string>> {
  const copy = await mkdtemp(join(tmpdir(), "crossfoot-"));
  try {
    for (const name of ["src", "tsconfig.json", "package.json"])
      await cp(join(ROOT, name), join(copy, name), { recursive: true });
    await symlink(join(ROOT, "node_modules"), join(copy, "node_modules"), "junction");
    const source = await readFile(join(copy, file), "utf8");
    const head = new RegExp(`(export type ${union} =)\\s*\\|?`);
    if (!head.test(source)) throw new Error(`${file} does not export a type ${union}.`);
    await writeFile(join(copy, file), source.replace(head, `$1 ${variant} |`));
    const compiler = join(ROOT, "node_modules", "typescript", "bin", "tsc");
    const output = await new Promise<string>((resolve) =>
      execFile(process.execPath, [compiler, "--pretty", "false"], { cwd: copy }, (_, stdout) => resolve(stdout)),
    );
    const errors = new Map<string, string>();
    for (const [, path, message] of output.matchAll(/^(\S+)\(\d+,\d+\): error (.*)$/gm))
      errors.set(path, `${errors.get(path) ?? ""}${message}\n`);
    return errors;
  } finally {
    await rm(copy, { recursive: true });
  }
}

/** The files in which a table over the union's kinds lacks a new one. */
export async function tablesLacking(file: string, union: string): Promise<string[]> {
  const errors = await errorsWithVariant(file, union, '{ readonly kind: "dummy" }');
  return [...errors].flatMap(([path, messages]) => (/Property 'dummy' is missing/.test(messages) ? path : [])).sort();
}
