import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { DesktopError } from "../errors.ts";

const VERSION = 1;

/** Undefined when there is no such file. One that is damaged, or of another version, is an error and is left alone. */
export function readRecord<Fields>(path: string): Fields | undefined {
  if (!existsSync(path)) return undefined;
  let record: { version?: unknown } | undefined;
  try {
    record = JSON.parse(Deno.readTextFileSync(path));
  } catch (thrown) {
    if (!(thrown instanceof SyntaxError)) throw thrown;
  }
  if (record?.version === VERSION) return record as Fields;
  throw new DesktopError("ACTION_FAILED", `${path} is damaged, or from another version of agent-desktop`, {
    details: { kind: "unsupported_format", path },
    delivery: "not_delivered",
  });
}

export function writeRecord(path: string, fields: object): void {
  Deno.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${Deno.pid}.tmp`;
  Deno.writeTextFileSync(draft, JSON.stringify({ version: VERSION, ...fields }), { mode: 0o600 });
  Deno.renameSync(draft, path);
}
