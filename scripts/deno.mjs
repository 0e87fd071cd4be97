// Runs the pinned Deno, installing it first, so that Node alone bootstraps a checkout.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const installed = join(root, "node_modules", "deno");

// An outer npm, such as `npm install --global <git URL>` or `npm pack --dry-run`, hands its settings down.
const INSTALL = "npm install --global=false --dry-run=false --include=optional --ignore-scripts --no-audit --no-fund " +
  "--no-package-lock";

function manifestIn(folder) {
  const path = join(folder, "package.json");
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
}

function run(command, args, options) {
  const { status } = spawnSync(command, args, { cwd: root, stdio: "inherit", ...options });
  if (status !== 0) process.exit(status ?? 1);
}

if (manifestIn(installed).version !== manifestIn(root).optionalDependencies.deno) {
  // Standard output is left to the task, whose caller may be reading it.
  run(INSTALL, [], { shell: true, stdio: ["ignore", 2, 2] });
}
run(process.execPath, [join(installed, "bin.cjs"), ...process.argv.slice(2)]);
