/** Bundles the program into dist/. */
import { createHash } from "node:crypto";
import { globSync } from "node:fs";

const sources = globSync("{cli,core,platform,docs-site,skills}/**/*.{ts,md}").sort();
const build = sources.reduce((hash, path) => hash.update(Deno.readFileSync(path)), createHash("sha256")).digest("hex");

await Deno.remove("dist", { recursive: true }).catch(() => {});
const absent = ["windows/mod", "windows/pipe", "windows/private_folder", "macos/mod"].map((name) => `platform/${name}.ts`)
  .filter((path) => globSync(path).length === 0).map((path) => `--external=../${path}`);
const args = ["bundle", "--quiet", ...absent, "--code-splitting", "--outdir", "dist", "cli/main.ts"];
const { success } = await new Deno.Command(Deno.execPath(), { args }).spawn().status;
if (!success) Deno.exit(1);
await Deno.rename("dist/main.js", "dist/cli.js");
for (const path of globSync("dist/*.js")) {
  const code = await Deno.readTextFile(path);
  await Deno.writeTextFile(path, code.replace(/\bAGENT_DESKTOP_BUILD\b/g, JSON.stringify(build.slice(0, 16))));
}
const script = `#!/bin/sh\nexec '${Deno.execPath()}' run --allow-all --quiet --no-config "\${0%/*}/cli.js" "$@"\n`;
await Deno.writeTextFile("dist/agent-desktop", script, { mode: 0o755 });
