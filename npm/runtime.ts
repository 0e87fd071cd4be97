/** How the launcher and the library, on Node, Bun or Deno, run the command line program. */
import { createRequire } from "node:module";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { denoRunArgs } from "../platform/self.ts";

/** The Deno that was installed with this package. A checkout that has none uses the machine's. */
function denoExecutable(): string {
  try {
    // It finds the binary for this system among the installed packages, and downloads nothing.
    return createRequire(import.meta.url)("deno/install_api.cjs").runInstall();
  } catch (error) {
    if ((error as { code?: string }).code !== "MODULE_NOT_FOUND") throw error;
    return process.versions.deno ? process.execPath : "deno";
  }
}

/** `env` is added to the caller's environment. */
export function cliCommand(args: readonly string[]): { command: string; args: string[]; env: Record<string, string> } {
  const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
  const fromSource = import.meta.url.endsWith(".ts");
  const entry = beside(fromSource ? "../cli/main.ts" : "./cli.js");
  return {
    command: fromSource ? process.execPath : denoExecutable(),
    args: [...denoRunArgs(entry), ...args],
    env: { DENO_NO_UPDATE_CHECK: "1" },
  };
}
