import { randomBytes } from "node:crypto";
import { dirname } from "node:path";
import type { Deadline } from "../platform/deadline.ts";
import { DesktopError, invalidArgs } from "../platform/errors.ts";
import { decode } from "./decode.ts";

const HEAD_BYTES = 512;

/** `read`'s result, or undefined if the file or folder is not there. */
export function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

/** A file that a person saved. A byte-order mark is dropped. */
export function decodeText(bytes: Uint8Array, path: string): string {
  try {
    return decode(bytes);
  } catch {
    throw invalidArgs(`${path} is not UTF-8`, { suggestion: "Save it as UTF-8; in PowerShell, with -Encoding utf8" });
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

function headOf(path: string): Uint8Array {
  const file = Deno.openSync(path);
  try {
    const head = new Uint8Array(HEAD_BYTES);
    file.readSync(head);
    return head;
  } finally {
    file.close();
  }
}

/** It replaces an empty file or one of its own kind. Anything else there is more likely a slip than meant to be lost. */
export function saveOutput(
  path: string,
  content: Uint8Array,
  kind: { name: string; startsLike(head: Uint8Array): boolean },
): void {
  let replaceable: boolean;
  try {
    const existing = ifPresent(() => Deno.statSync(path));
    replaceable = !existing || (existing.isFile && (existing.size === 0 || kind.startsLike(headOf(path))));
  } catch (cause) {
    throw writeFailure(path, cause);
  }
  if (!replaceable) throw invalidArgs(`${path} exists and is not ${kind.name}`, { suggestion: "Name a new file" });
  replaceFile(path, content, { makeFolder: false });
}

/** A secret for keyed hashes, made on first use. */
export function loadKey(path: string): Uint8Array {
  if (!ifPresent(() => Deno.lstatSync(path))) replaceFile(path, randomBytes(32));
  return Deno.readFileSync(path);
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
