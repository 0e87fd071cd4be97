import { existsSync } from "node:fs";
import { DesktopError } from "../errors.ts";
import { readJson, replaceFile } from "../files.ts";

const VERSION = 1;

/** Undefined when there is no such file. One that is damaged, or of another version, is an error and is left alone. */
export function readRecord<Fields>(path: string): Fields | undefined {
  if (!existsSync(path)) return undefined;
  const record = readJson<{ version: number }>(path);
  if (record?.version === VERSION) return record as Fields;
  throw new DesktopError("ACTION_FAILED", `${path} is damaged, or from another version of agent-desktop`, {
    details: { kind: "unsupported_format", path },
    delivery: "not_delivered",
  });
}

export function writeRecord(path: string, fields: object): void {
  replaceFile(path, JSON.stringify({ version: VERSION, ...fields }));
}
