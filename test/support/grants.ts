import { join } from "node:path";
import type { Sandbox } from "./sandbox.ts";

/** Gives these capabilities as the person would. `policy grant` itself wants a terminal. */
export function grant(sandbox: Sandbox, ...capabilities: string[]): void {
  const folder = join(sandbox.home, ".config", "agent-desktop");
  Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const grants = capabilities.map((capability) => `[[grant]]\ncapability = "${capability}"\n`);
  Deno.writeTextFileSync(join(folder, "policy.toml"), ["version = 1\n", ...grants].join("\n"), { mode: 0o600 });
}
