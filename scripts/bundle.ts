/** Bundles the program, and the npm package's launcher and library, with esbuild. */
import { createHash } from "node:crypto";
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import * as esbuild from "esbuild";
import { DOCUMENTS } from "../core/documents.ts";
import { type NpmPackage, npmPackages, npmResolver } from "./npm_resolver.ts";
import { DIST, ROOT } from "./root.ts";

const ENTRY = join(ROOT, "cli", "main.ts");

/** Stands for the build's id until the code that it is a hash of is known. */
const BUILD_PLACEHOLDER = "agent-desktop-build-id";

const COMMON = {
  absWorkingDir: ROOT,
  bundle: true,
  write: false,
  metafile: true,
  format: "esm",
  platform: "node",
  mainFields: ["module", "main"],
  target: "node20",
  minifySyntax: true,
  minifyWhitespace: true,
  legalComments: "none",
  logLevel: "error",
  define: { AGENT_DESKTOP_BUILD: JSON.stringify(BUILD_PLACEHOLDER) },
} satisfies esbuild.BuildOptions;

const embedDocuments: esbuild.Plugin = {
  name: "documents",
  setup: (build) =>
    build.onLoad(
      { filter: /[\\/]core[\\/]documents\.ts$/ },
      () => ({ contents: `export const DOCUMENTS = ${JSON.stringify(DOCUMENTS)};` }),
    ),
};

/** Leaves out what is imported on demand, and notes it in `entries` to be bundled under program/. */
function deferTo(entries: Set<string>): esbuild.Plugin {
  return {
    name: "deferred imports",
    setup: (build) =>
      build.onResolve({ filter: /\.ts$/ }, ({ path, kind, resolveDir }) => {
        if (kind !== "dynamic-import") return undefined;
        entries.add(resolve(resolveDir, path));
        return { path: `./program/${basename(path, ".ts")}.js`, external: true };
      }),
  };
}

/** esbuild keeps quiet about other people's code in node_modules, and does not know Deno's cache for such a folder. */
async function refuseOwnWarnings(warnings: readonly esbuild.Message[], packages: readonly NpmPackage[]): Promise<void> {
  const own = warnings.filter(({ location }) => !packages.some((it) => holds(it, location?.file ?? "")));
  if (own.length > 0) throw new Error((await esbuild.formatMessages(own, { kind: "warning" })).join(""));
}

function holds({ localPath }: NpmPackage, path: string): boolean {
  return resolve(ROOT, path).startsWith(localPath + sep);
}

function licences(packages: readonly NpmPackage[], inputs: readonly string[]): string {
  const used = packages.filter((it) => inputs.some((path) => holds(it, path)));
  return used.map(({ name, version, localPath }) => {
    const files = readdirSync(localPath).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`${name} ${version}`, ...files.map((file) => readFileSync(join(localPath, file), "utf8").trim())].join(
      "\n\n",
    );
  }).join(`\n\n${"-".repeat(80)}\n\n`) + "\n";
}

/**
 * Writes cli.js, the modules that it loads on demand, and each of `clients` (by output name). Gives the path of cli.js,
 * which is the whole of the fast path in one small file.
 */
export async function bundleProgram(outdir: string, clients: Record<string, string> = {}): Promise<string> {
  const packages = await npmPackages(ENTRY);
  const plugins = [npmResolver(packages), embedDocuments];
  const deferred = new Set<string>();
  try {
    const fastPath = await esbuild.build({
      ...COMMON,
      outdir,
      entryPoints: { cli: ENTRY },
      plugins: [deferTo(deferred)],
    });
    const [program, others] = await Promise.all([
      esbuild.build({
        ...COMMON,
        outdir: join(outdir, "program"),
        entryPoints: [...deferred].sort(),
        entryNames: "[name]",
        splitting: true,
        plugins,
      }),
      esbuild.build({ ...COMMON, outdir, entryPoints: clients, plugins }),
    ]);
    await refuseOwnWarnings([fastPath, program, others].flatMap((it) => it.warnings), Object.values(packages));
    const own = [...fastPath.outputFiles, ...program.outputFiles];
    const id = own.reduce((hash, { contents }) => hash.update(contents), createHash("sha256")).digest("hex").slice(
      0,
      16,
    );
    for (const { path, text } of [...own, ...others.outputFiles]) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text.replaceAll(BUILD_PLACEHOLDER, id));
    }
    const inputs = Object.keys({ ...program.metafile.inputs, ...others.metafile.inputs });
    writeFileSync(join(outdir, "THIRD_PARTY_LICENSES"), licences(Object.values(packages), inputs));
    return join(outdir, "cli.js");
  } finally {
    await esbuild.stop();
  }
}

/** The program, with the npm package's launcher and library. */
export async function bundleDist(): Promise<void> {
  rmSync(join(DIST, "program"), { recursive: true, force: true });
  await bundleProgram(DIST, { launcher: "npm/launcher.ts", mod: "mod.ts" });
  chmodSync(join(DIST, "launcher.js"), 0o755);
}
