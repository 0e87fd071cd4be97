/** Our own files, as the engine and the back ends both keep them. */
import { randomBytes } from "node:crypto";
import { dirname } from "node:path";
import type { Deadline } from "./deadline.ts";
import { DesktopError } from "./errors.ts";

/** `read`'s result, or undefined if the file or folder is not there. */
export function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

export function namesIn(folder: string): string[] {
  return ifPresent(() => Array.from(Deno.readDirSync(folder), ({ name }) => name)) ?? [];
}

export function writeFailure(path: string, cause: unknown): DesktopError {
  const code = cause instanceof Deno.errors.PermissionDenied ? "PERM_DENIED" : "ACTION_FAILED";
  return new DesktopError(code, `Cannot write ${path}: ${(cause as Error).message}`, {
    details: { kind: "write_failed", path },
    suggestion: "Check that the folder exists, can be written, and that the disk has room",
  });
}

/** Replaces the file whole or not at all, so that a crash or a full disk never leaves half of one. */
export function replaceFile(path: string, content: string | Uint8Array, { makeFolder = true } = {}): void {
  const draft = `${path}.${randomBytes(6).toString("hex")}.tmp`;
  try {
    if (makeFolder) Deno.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
    Deno.writeFileSync(draft, bytes, { mode: 0o600, createNew: true });
    Deno.renameSync(draft, path);
  } catch (cause) {
    Deno.remove(draft).catch(() => {});
    throw writeFailure(path, cause);
  }
}

/** A lock that other processes honour too, and that the OS drops if this one dies. */
export async function lockFile(path: string, mode: "shared" | "exclusive", deadline: Deadline): Promise<Disposable> {
  const file = Deno.openSync(path, { create: true, read: true, write: true, mode: 0o600 });
  const locked = file.lock(mode === "exclusive");
  try {
    await deadline.race(locked, "waiting for another change to finish");
  } catch (error) {
    locked.catch(() => {}).finally(() => file.close());
    throw error;
  }
  return { [Symbol.dispose]: () => file.close() };
}

export function removeIfPresent(path: string): void {
  ifPresent(() => Deno.removeSync(path, { recursive: true }));
}

/** What a file of JSON holds. Undefined when it is missing or damaged, as a power cut can leave it. */
export function readJson<Fields>(path: string): Partial<Fields> | undefined {
  try {
    return ifPresent(() => JSON.parse(Deno.readTextFileSync(path))) ?? undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
