/** Leaves in dist/ the runnable program, the npm package's code and the C library. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildLibrary } from "../ffi/build.ts";
import { bundleDist } from "./bundle.ts";
import { DIST } from "./root.ts";

const DENO_FLAGS = "run --allow-all --quiet --no-config";

const SHELL_SCRIPT = `#!/bin/sh
self=$0
[ -L "$self" ] && self=$(readlink -f "$self")
case $self in */*) ;; *) self=./$self ;; esac
DENO_NO_UPDATE_CHECK=1 exec '${Deno.execPath().replaceAll("'", `'\\''`)}' ${DENO_FLAGS} "\${self%/*}/cli.js" "$@"
`;

const BATCH_FILE =
  `@setlocal\r\n@set DENO_NO_UPDATE_CHECK=1\r\n@"${Deno.execPath()}" ${DENO_FLAGS} "%~dp0cli.js" %*\r\n`;

await Promise.all([bundleDist(), buildLibrary(join(DIST, "lib"))]);
writeFileSync(join(DIST, "agent-desktop"), SHELL_SCRIPT, { mode: 0o755 });
if (Deno.build.os === "windows") writeFileSync(join(DIST, "agent-desktop.cmd"), BATCH_FILE);
