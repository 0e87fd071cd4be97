import { fileURLToPath } from "node:url";

/** How to run this same build again with these arguments, whether it is a single executable, a bundle or source. */
export function selfCommand(args: readonly string[]): { command: string; args: string[] } {
  const command = Deno.execPath();
  if (Deno.build.standalone) return { command, args: [...args] };
  const entry = fileURLToPath(Deno.mainModule);
  // The source finds its imports through deno.json. A bundle has none, and must not pick up the caller's.
  const config = entry.endsWith(".ts") ? [] : ["--no-config"];
  return { command, args: ["run", "--allow-all", "--quiet", ...config, entry, ...args] };
}
