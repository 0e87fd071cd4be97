/** Builds the test programs into the work folder. */
import { join } from "node:path";
import { compile, WORK } from "./rig.ts";

const source = (name: string): string => join(import.meta.dirname!, "programs", name);

await Promise.all([
  compile("-Wall", "-municode", "-mwindows", "-o", join(WORK, "fixture.exe"), source("fixture.c"), "-lcomctl32"),
  compile("-Wall", "-shared", "-o", join(WORK, "uia_double.dll"), source("uia_double.c"), "-lole32", "-loleaut32"),
]);
