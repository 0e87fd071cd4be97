import type { Deadline } from "../deadline.ts";
import { DesktopError } from "../errors.ts";

/** Programs that every Mac has, by their full paths so that the caller's PATH cannot replace them. */
const TOOLS = { open: "/usr/bin/open", osascript: "/usr/bin/osascript", screencapture: "/usr/sbin/screencapture" };

/** Runs one to its end. With `env`, that is its whole environment. */
export async function runTool(
  name: keyof typeof TOOLS,
  args: readonly string[],
  deadline: Deadline,
  env?: Readonly<Record<string, string>>,
): Promise<void> {
  const expiry = new AbortController();
  const stop = deadline.onExpiry(() => expiry.abort());
  const options = { args: [...args], env, clearEnv: env !== undefined, signal: expiry.signal };
  const child = new Deno.Command(TOOLS[name], { ...options, stdin: "null", stdout: "null", stderr: "piped" }).spawn();
  const { success, stderr } = await child.output().finally(stop);
  if (success) return;
  deadline.throwIfExpired(`running ${name}`);
  throw new DesktopError("ACTION_FAILED", `${name} failed`, {
    platformDetail: new TextDecoder().decode(stderr).trim(),
  });
}
