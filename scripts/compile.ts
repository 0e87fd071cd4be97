/** `deno task compile [TARGET...]` leaves the single executables in dist/release/. */
import { join } from "node:path";
import { CompileError, compileExecutables } from "./executables.ts";
import { DIST } from "./root.ts";

try {
  const targets = Deno.args.length > 0 ? Deno.args : undefined;
  console.log((await compileExecutables({ targets, out: join(DIST, "release") })).join("\n"));
} catch (error) {
  if (!(error instanceof CompileError)) throw error;
  console.error(error.message);
  Deno.exit(1);
}
