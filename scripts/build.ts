/** Leaves in dist/ the runnable program, the npm package's code and the C library. */
import { chmodSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildLibrary } from "../ffi/build.ts";
import { bundleProgram, ROOT } from "./bundle.ts";

const DIST = join(ROOT, "dist");
const DENO_FLAGS = "run --allow-all --quiet --no-config";

const SHELL_SCRIPT = `#!/bin/sh
self=$0
[ -L "$self" ] && self=$(readlink -f "$self")
case $self in */*) ;; *) self=./$self ;; esac
DENO_NO_UPDATE_CHECK=1 exec '${Deno.execPath().replaceAll("'", `'\\''`)}' ${DENO_FLAGS} "\${self%/*}/cli.js" "$@"
`;

const BATCH_FILE =
  `@setlocal\r\n@set DENO_NO_UPDATE_CHECK=1\r\n@"${Deno.execPath()}" ${DENO_FLAGS} "%~dp0cli.js" %*\r\n`;

rmSync(join(DIST, "program"), { recursive: true, force: true });
await Promise.all([
  bundleProgram(DIST, { launcher: "npm/launcher.ts", ...existsSync(join(ROOT, "mod.ts")) && { mod: "mod.ts" } }),
  buildLibrary(join(DIST, "lib")),
]);
chmodSync(join(DIST, "launcher.js"), 0o755);
writeFileSync(join(DIST, "agent-desktop"), SHELL_SCRIPT, { mode: 0o755 });
if (Deno.build.os === "windows") writeFileSync(join(DIST, "agent-desktop.cmd"), BATCH_FILE);
