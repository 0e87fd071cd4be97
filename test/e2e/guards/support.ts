import { join } from "node:path";
import { AgentDesktop } from "../../../mod.ts";
import { EXECUTABLE } from "../../support/mod.ts";

export function userFile(sandbox, name) {
  const folder = join(sandbox.home, ".config", "agent-desktop");
  Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  return join(folder, name);
}

export function writePolicy(sandbox, text) {
  Deno.writeTextFileSync(userFile(sandbox, "policy.toml"), text);
}

/** The library, in this process: the quickest way to make many calls. */
export function libraryOn(desktop, options = {}) {
  const { env } = desktop.outside.options;
  return new AgentDesktop({ executable: EXECUTABLE, env, cwd: desktop.dir, desktop: desktop.name, ...options });
}
