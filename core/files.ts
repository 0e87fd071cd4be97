import { randomBytes } from "node:crypto";
import { invalidArgs } from "../platform/errors.ts";
import { ifPresent, replaceFile, writeFailure } from "../platform/files.ts";
import { decode } from "./decode.ts";

const HEAD_BYTES = 512;

/** A file that a person saved. A byte-order mark is dropped. */
export function decodeText(bytes: Uint8Array, path: string): string {
  try {
    return decode(bytes);
  } catch {
    throw invalidArgs(`${path} is not UTF-8`, { suggestion: "Save it as UTF-8; in PowerShell, with -Encoding utf8" });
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
