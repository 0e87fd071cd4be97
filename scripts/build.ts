/** Leaves in dist/ the runnable program, the npm package's code and the C library. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildLibrary } from "../ffi/build.ts";
import { denoRunArgs } from "../platform/self.ts";
import { bundleDist } from "./bundle.ts";
import { DIST } from "./root.ts";

const denoRun = (entry: string): string => denoRunArgs(entry).join(" ");

const QUOTED_DENO = `'${Deno.execPath().replaceAll("'", `'\\''`)}'`;

const SHELL_SCRIPT = `#!/bin/sh
self=$0
[ -L "$self" ] && self=$(readlink -f "$self")
case $self in */*) ;; *) self=./$self ;; esac
DENO_NO_UPDATE_CHECK=1 exec ${QUOTED_DENO} ${denoRun('"${self%/*}/cli.js"')} "$@"
`;

const BATCH_FILE = `@setlocal\r\n@set DENO_NO_UPDATE_CHECK=1\r\n@"${Deno.execPath()}" ${
  denoRun('"%~dp0cli.js"')
} %*\r\n`;

await Promise.all([bundleDist(), buildLibrary(join(DIST, "lib"))]);
writeFileSync(join(DIST, "agent-desktop"), SHELL_SCRIPT, { mode: 0o755 });
if (Deno.build.os === "windows") writeFileSync(join(DIST, "agent-desktop.cmd"), BATCH_FILE);
