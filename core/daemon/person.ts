import type { Env } from "./address.ts";

/** Our own name for an agent, and what Codex, Copilot, Cursor and Gemini CLI set in the terminals that they run. */
const AGENT_MARKS = ["AGENT_DESKTOP_AGENT_ID", "CODEX_THREAD_ID", "COPILOT_AGENT", "CURSOR_AGENT", "GEMINI_CLI"];

/** Keeps an agent from approving its own request by mistake. It is on the fast path, on any runtime. */
export function isPersonsShell(atTerminal: boolean, env: Env): boolean {
  return atTerminal && !AGENT_MARKS.some((name) => env[name]);
}
