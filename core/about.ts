import { VERSION } from "./version.ts";

/** The `version` command's data. */
export function about(): { version: string; target: string; os: string } {
  return { version: VERSION, target: Deno.build.arch, os: Deno.build.os === "darwin" ? "macos" : Deno.build.os };
}
