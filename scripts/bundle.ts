/** Bundles the program, and the npm package's launcher and library, with esbuild. */
import { createHash } from "node:crypto";
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import * as esbuild from "esbuild";
import { deferTo, evaluated, hideOnDemandImports, leanZod } from "./bundle_plugins.ts";
import { type NpmPackage, npmPackages, npmResolver } from "./npm_resolver.ts";
import { DIST, ROOT } from "./root.ts";

const ENTRY = join(ROOT, "cli", "main.ts");

/** Stands for the build's id until the code that it is a hash of is known. */
const BUILD_PLACEHOLDER = "agent-desktop-build-id";

const EVALUATED = [
  "cli/engine_commands.ts",
  "cli/help_texts.ts",
  "core/documents.ts",
  "core/version.ts",
  "docs-site/images.ts",
];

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

export interface Bundle {
  /** cli.js, which is the whole of the fast path in one small file. */
  entry: string;
  /** What it loads on demand, where no tool that follows imports can see it. */
  modules: string[];
}

interface BundleOptions {
  /** More to build, with the same id, so that they find the same daemon. */
  clients?: readonly esbuild.BuildOptions[];
  /** It is to be compiled into a single executable. */
  standalone?: boolean;
}

export async function bundleProgram(
  outdir: string,
  { clients = [], standalone = false }: BundleOptions,
): Promise<Bundle> {
  const packages = await npmPackages(ENTRY);
  const plugins = [
    npmResolver(packages),
    evaluated(EVALUATED),
    leanZod,
  ];
  const define = { ...COMMON.define, "Deno.build.standalone": String(standalone) };
  const build = (options: esbuild.BuildOptions): Promise<esbuild.BuildResult<typeof COMMON>> =>
    esbuild.build({ outdir, plugins, ...COMMON, define, ...options } as typeof COMMON);
  const deferred = new Set<string>();
  try {
    const fastPath = await build({ entryPoints: { cli: ENTRY }, plugins: [deferTo(deferred)] });
    const [program, ...others] = await Promise.all([
      build({
        outdir: join(outdir, "program"),
        entryPoints: [...deferred].sort(),
        entryNames: "[name]",
        splitting: true,
      }),
      ...clients.map(build),
    ]);
    const results = [fastPath, program, ...others];
    await refuseOwnWarnings(results.flatMap(({ warnings }) => warnings), Object.values(packages));

    const hash = createHash("sha256");
    for (const { contents } of [...fastPath.outputFiles, ...program.outputFiles]) hash.update(contents);
    const id = hash.digest("hex").slice(0, 16);
    const modules = program.outputFiles.map(({ path }) => path);
    const names = new Set(modules.map((path) => basename(path)));
    for (const { path, text } of results.flatMap(({ outputFiles }) => outputFiles)) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, hideOnDemandImports(text, names).replaceAll(BUILD_PLACEHOLDER, id));
    }
    const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
    writeFileSync(join(outdir, "THIRD_PARTY_LICENSES"), licences(Object.values(packages), inputs));
    return { entry: join(outdir, "cli.js"), modules };
  } finally {
    await esbuild.stop();
  }
}

/** Node starts a CommonJS program much sooner than a module. */
const LAUNCHER: esbuild.BuildOptions = {
  entryPoints: ["npm/launcher.ts"],
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  define: { ...COMMON.define, "import.meta.url": "moduleUrl" },
  banner: { js: 'const moduleUrl = require("node:url").pathToFileURL(__filename).href;' },
};

/** The program, with the npm package's launcher and library. */
export async function bundleDist(): Promise<void> {
  rmSync(join(DIST, "program"), { recursive: true, force: true });
  await bundleProgram(DIST, { clients: [LAUNCHER, { entryPoints: ["mod.ts"] }] });
  chmodSync(join(DIST, "launcher.cjs"), 0o755);
}
