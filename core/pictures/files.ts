import { invalidArgs } from "../../platform/errors.ts";
import { ifPresent, replaceFile, writeFailure } from "../files.ts";
import { type Size, sizeOfPng, startsLikePng } from "./png.ts";

const MAX_PNG_BYTES = 128 * 1024 * 1024;

/** It replaces an earlier picture or an empty file. Anything else there is more likely a slip than meant to be lost. */
export function savePng(path: string, png: Uint8Array): void {
  let replaceable: boolean;
  try {
    const existing = ifPresent(() => Deno.statSync(path));
    replaceable = !existing || (existing.isFile && (existing.size === 0 || startsLikePng(headOf(path))));
  } catch (cause) {
    throw writeFailure(path, cause);
  }
  if (!replaceable) throw invalidArgs(`${path} exists and is not a PNG file`, { suggestion: "Name a new file" });
  replaceFile(path, png, { makeFolder: false });
}

export async function readPng(path: string): Promise<Size & { png: Uint8Array }> {
  const unreadable = (cause: Error): never => {
    throw invalidArgs(`Cannot read ${path}: ${cause.message}`);
  };
  const { isFile, size } = await Deno.stat(path).catch(unreadable);
  if (size > MAX_PNG_BYTES) throw invalidArgs(`${path} is larger than 128 MiB`);
  const png = isFile ? await Deno.readFile(path).catch(unreadable) : new Uint8Array();
  const dimensions = sizeOfPng(png);
  if (!dimensions) throw invalidArgs(`${path} is not a PNG file, or is damaged`);
  return { png, ...dimensions };
}

function headOf(path: string): Uint8Array {
  const file = Deno.openSync(path);
  try {
    const head = new Uint8Array(16);
    file.readSync(head);
    return head;
  } finally {
    file.close();
  }
}
