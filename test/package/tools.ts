/** The outside programs that these tests need. They are fetched once, into a cache outside the checkout. */
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { TEST_CACHE } from "../support/trixie.ts";

function fetchOnce(folder: string, program: string, command: string, args: string[]): string {
  const path = join(folder, program);
  mkdirSync(TEST_CACHE, { recursive: true });
  if (!existsSync(path)) execFileSync(command, args, { cwd: TEST_CACHE, stdio: ["ignore", "ignore", "inherit"] });
  return path;
}

const hasMicromamba = !spawnSync("micromamba", ["--version"]).error;

/** A test that needs a program which only conda-forge has. Without micromamba it is skipped, and its name says why. */
export function needingConda(name: string): { name: string; ignore: boolean } {
  return { name: hasMicromamba ? name : `${name} (needs micromamba on PATH)`, ignore: !hasMicromamba };
}

export function fromConda(program: string, version: string, condaPackage = program): string {
  const folder = join(TEST_CACHE, `${condaPackage}-${version}`);
  const args = ["create", "--quiet", "--yes", "--prefix", folder, "-c", "conda-forge", `${condaPackage}=${version}`];
  return fetchOnce(folder, `bin/${program}`, "micromamba", args);
}

function fromNpm(name: string, version: string, program: string): string {
  const folder = join(TEST_CACHE, `${name.replace(/.*\//, "")}-${version}`);
  const args = ["install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", `${name}@${version}`];
  return fetchOnce(folder, `node_modules/${name}/${program}`, "npm", args);
}

export function bun(): string {
  return fromNpm(`@oven/bun-linux-${Deno.build.arch === "x86_64" ? "x64" : "aarch64"}`, "1.5.0", "bin/bun");
}

export function tsc(): string {
  return fromNpm("typescript", "5.9.3", "bin/tsc");
}
