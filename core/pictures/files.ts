import { invalidArgs } from "../../platform/errors.ts";
import { saveOutput } from "../files.ts";
import { type Size, sizeOfPng, startsLikePng } from "./png.ts";

const MAX_PNG_BYTES = 128 * 1024 * 1024;

export function savePng(path: string, png: Uint8Array): void {
  saveOutput(path, png, { name: "a PNG file", startsLike: startsLikePng });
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
