// Runs the pinned Deno, installing it first, so that Node alone bootstraps a checkout.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";

const root = join(import.meta.dirname, "..");
const launcher = join(root, "node_modules", "deno", "bin.cjs");

function run(command, args, options) {
  const { status } = spawnSync(command, args, { cwd: root, stdio: "inherit", ...options });
  if (status !== 0) process.exit(status ?? 1);
}

if (!existsSync(launcher)) {
  run("npm install --ignore-scripts --no-audit --no-fund --no-package-lock", [], { shell: true });
}
run(process.execPath, [launcher, ...process.argv.slice(2)]);
