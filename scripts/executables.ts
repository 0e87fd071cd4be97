/** The single executables, and their checksums. */
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { VERSION } from "../core/version.ts";
import { V8_FLAGS } from "../platform/self.ts";
import { type Bundle, bundleProgram } from "./bundle.ts";

const TARGETS: Record<string, string> = {
  "linux-x64": "x86_64-unknown-linux-gnu",
  "linux-arm64": "aarch64-unknown-linux-gnu",
  "macos-x64": "x86_64-apple-darwin",
  "macos-arm64": "aarch64-apple-darwin",
  "windows-x64": "x86_64-pc-windows-msvc",
  "windows-arm64": "aarch64-pc-windows-msvc",
};

const FLAGS = ["--allow-all", "--no-config", "--no-check", V8_FLAGS];

export const HOST = Object.keys(TARGETS).find((name) => TARGETS[name] === Deno.build.target)!;

export class CompileError extends Error {}

export interface CompileOptions {
  /** By default all six; with `DENORT_BIN` set, this machine's. */
  targets?: readonly string[];
  out: string;
  /** By default the Deno that is running. */
  compiler?: Compiler;
}

interface Compiler {
  path: string;
  flags: readonly string[];
  /** The base binary, where the compiler is not to download it. */
  base?: string;
}

async function compile({ path, flags, base }: Compiler, target: string, bundle: Bundle, output: string): Promise<void> {
  // Relative paths keep the command line within what Windows allows.
  const cwd = dirname(bundle.entry);
  const cross = target === HOST ? [] : ["--target", TARGETS[target]!];
  const included = bundle.modules.flatMap((module) => ["--include", relative(cwd, module)]);
  const args = ["compile", ...FLAGS, ...cross, ...flags, ...included, "--output", output, bundle.entry];
  const env = { NO_COLOR: "1", DENO_NO_UPDATE_CHECK: "1", ...base && { DENORT_BIN: resolve(base) } };
  const { success, stderr } = await new Deno.Command(path, { args, env, cwd }).output();
  if (success) return;
  const complaint = new TextDecoder().decode(stderr).trim();
  const advice = `The base binary for ${target}, denort, could not be downloaded. Take denort-${
    TARGETS[target]
  }.zip from the
release of Deno ${Deno.version.deno}, unpack it, and run: DENORT_BIN=/path/to/denort npm run compile -- ${target}`;
  throw new CompileError(/download|dl\.deno\.land/i.test(complaint) ? `${complaint}\n\n${advice}` : complaint);
}

/** The compiler accepts any file as the base binary, and a wrong one gives a program that is not ours. */
async function checkRuns(executable: string): Promise<void> {
  const printed = await new Deno.Command(executable, { args: ["--version"], stdin: "null" }).output()
    .then(({ stdout, stderr }) => new TextDecoder().decode(stdout.length > 0 ? stdout : stderr).trim(), String);
  if (printed === `agent-desktop ${VERSION}`) return;
  rmSync(executable);
  throw new CompileError(
    `The executable does not run. DENORT_BIN, if set, must be the denort of the compiler's own version.\n${printed}`,
  );
}

function writeChecksums(folder: string): void {
  const names = readdirSync(folder).filter((name) => name.startsWith("agent-desktop-")).sort();
  const sumOf = (name: string): string => createHash("sha256").update(readFileSync(join(folder, name))).digest("hex");
  writeFileSync(join(folder, "SHA256SUMS"), names.map((name) => `${sumOf(name)}  ${name}\n`).join(""));
}

/** Gives the paths of the executables. */
export async function compileExecutables(options: CompileOptions): Promise<string[]> {
  const { out, compiler = { path: Deno.execPath(), flags: [], base: Deno.env.get("DENORT_BIN") } } = options;
  const targets = options.targets ?? (compiler.base ? [HOST] : Object.keys(TARGETS));
  const unknown = targets.find((target) => !Object.hasOwn(TARGETS, target));
  if (unknown) throw new CompileError(`Unknown target "${unknown}"; use: ${Object.keys(TARGETS).join(", ")}`);
  if (compiler.base && targets.length > 1) {
    throw new CompileError("DENORT_BIN is one target's base, so name one target");
  }

  mkdirSync(out, { recursive: true });
  const scratch = Deno.makeTempDirSync();
  const outputs: string[] = [];
  try {
    const bundle = await bundleProgram(scratch, { standalone: true });
    for (const target of targets) {
      const output = join(out, `agent-desktop-${target}${target.startsWith("windows") ? ".exe" : ""}`);
      await compile(compiler, target, bundle, output);
      if (target === HOST) await checkRuns(output);
      outputs.push(output);
    }
    copyFileSync(join(scratch, "THIRD_PARTY_LICENSES"), join(out, "THIRD_PARTY_LICENSES"));
    return outputs;
  } finally {
    rmSync(scratch, { recursive: true });
    if (outputs.length > 0) writeChecksums(out);
  }
}
