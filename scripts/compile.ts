/** `deno task compile [TARGET...]` leaves the single executables in dist/release/. */
import { join } from "node:path";
import { ROOT } from "./bundle.ts";
import { CompileError, compileExecutables } from "./executables.ts";

try {
  const targets = Deno.args.length > 0 ? Deno.args : undefined;
  console.log((await compileExecutables({ targets, out: join(ROOT, "dist", "release") })).join("\n"));
} catch (error) {
  if (!(error instanceof CompileError)) throw error;
  console.error(error.message);
  Deno.exit(1);
}
