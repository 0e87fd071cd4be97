import { fileURLToPath } from "node:url";

/**
 * Left alone, V8 sizes its heap by the machine's memory, and the daemon holds twice as much for little gain. Every
 * process gets these flags, since code that was cached under other flags has to be compiled again.
 */
export const V8_FLAGS = "--v8-flags=--max-semi-space-size=4,--heap-growing-percent=30";

/** Deno's arguments to run the source or the bundle that starts at `entry`. */
export function denoRunArgs(entry: string): string[] {
  // The source finds its imports through deno.json. A bundle has none, and must not pick up the caller's.
  const config = entry.endsWith(".ts") ? [] : ["--no-config"];
  return ["run", "--allow-all", "--quiet", V8_FLAGS, ...config, entry];
}

/** How to run this same build again with these arguments, whether it is a single executable, a bundle or source. */
export function selfCommand(args: readonly string[]): { command: string; args: string[] } {
  const own = Deno.build.standalone ? [] : denoRunArgs(fileURLToPath(Deno.mainModule));
  return { command: Deno.execPath(), args: [...own, ...args] };
}
