/** What the commands that start a program have in common. */
import { z } from "zod";
import { invalidArgs } from "../../../platform/errors.ts";
import type { Call } from "../../call.ts";

export const programArgument = z.string().refine((text) => !text.includes("\0"), "holds a NUL");

export const variablesArg = z.array(programArgument.regex(/^[^=]+=/, "must be KEY=VALUE")).max(256).optional()
  .describe("KEY=VALUE");

export function environmentOf(pairs: readonly string[]): Record<string, string> {
  const entries = pairs.map((pair) => [pair.slice(0, pair.indexOf("=")), pair.slice(pair.indexOf("=") + 1)] as const);
  const repeated = entries.find(([key], index) => entries.findIndex(([other]) => other === key) !== index);
  if (repeated) throw invalidArgs(`--env sets ${repeated[0]} twice`);
  return Object.fromEntries(entries);
}

export async function workingFolder(call: Call, given: string | undefined): Promise<string> {
  const folder = call.path(given ?? ".");
  if (!(await Deno.stat(folder).catch(() => undefined))?.isDirectory) throw invalidArgs(`${folder} is not a folder`);
  return folder;
}
