/** Type-checks the source, and not the tests, which need no annotations. */
import { globSync } from "node:fs";

const sources = globSync(["mod.ts", "{cli,core,platform,docs-site,npm,scripts}/**/*.ts"])
  .filter((path) => !path.endsWith("_test.ts"));
const { code } = await new Deno.Command(Deno.execPath(), { args: ["check", "--quiet", ...sources] }).spawn().status;
Deno.exit(code);
