/** Builds the test programs and the C library into the work folder. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { buildLibrary } from "../../ffi/build.ts";
import { REPOSITORY } from "../support/cli.ts";
import { compile, COMPILER, UNDER_WINE, WINE, WORK } from "./rig.ts";

function build(output: string, ...flags: string[]): Promise<void> {
  const source = join(import.meta.dirname!, "programs", output.replace(/\.\w+$/, ".c"));
  return compile("-Wall", "-o", join(WORK, output), source, ...flags);
}

/** It ends with Wine's server. */
async function keepDesktop(): Promise<void> {
  await build("keeper.exe");
  const keeper = spawn(WINE, [join(WORK, "keeper.exe")], { stdio: ["ignore", "pipe", "ignore"], detached: true });
  const [said] = await Promise.race([once(keeper.stdout, "data"), once(keeper, "exit")]);
  assert.match(String(said), /ready/);
}

async function buildLibraryUser(): Promise<void> {
  const library = await buildLibrary(WORK, { os: "windows", compiler: COMPILER, flags: ["-Werror"] });
  const task = join(REPOSITORY, "test", "e2e", "doors", "task.c");
  await compile("-I", WORK, "-o", join(WORK, "task.exe"), task, library!, "-Wl,-Bstatic", "-lpthread");
}

await Promise.all([
  UNDER_WINE && keepDesktop(),
  build("fixture.exe", "-municode", "-mwindows", "-lcomctl32"),
  build("uia_double.dll", "-shared", "-lole32", "-loleaut32"),
  build("launcher.exe"),
  buildLibraryUser(),
]);
Deno.exit(0);
