/** Installs the system packages that a suite needs: `deno task setup <suite>`. */
import { existsSync, globSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Each suite, with the suites whose packages it needs as well. */
const SUITES: Record<string, readonly string[]> = {
  demo: [],
  test: ["demo"],
  apps: ["demo", "test"],
  package: ["demo", "test"],
  wayland: ["demo", "test"],
  windows: ["demo"],
  macos: ["demo"],
  bench: ["demo"],
};

function fail(message: string): never {
  console.error(message);
  Deno.exit(1);
}

function packagesOf(suites: readonly string[]): string[] {
  const root = join(import.meta.dirname!, "packages");
  const lists = globSync(suites.map((suite) => `${suite}/*.txt`), { cwd: root });
  const names = lists.flatMap((list) => readFileSync(join(root, list), "utf8").replace(/#.*/g, "").match(/\S+/g) ?? []);
  return [...new Set(names)].sort();
}

/** A package counts under the names that it provides too, as Debian 13 renamed many libraries. */
function installedPackages(): Set<string> {
  const format = "${db:Status-Status} ${Package} ${Provides}\n";
  const { stdout } = new Deno.Command("dpkg-query", { args: ["--show", "--showformat", format] }).outputSync();
  const lines = new TextDecoder().decode(stdout).split("\n").filter((line) => line.startsWith("installed "));
  return new Set(lines.flatMap((line) => line.replace(/\(.*?\)/g, "").split(/[\s,]+/).slice(1)));
}

async function aptGet(...args: string[]): Promise<boolean> {
  const apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300", ...args];
  const [command, ...rest] = Deno.uid() === 0 ? apt : ["sudo", ...apt];
  try {
    return (await new Deno.Command(command!, { args: rest, stdout: "null" }).spawn().status).success;
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return false;
    throw error;
  }
}

const [suite = ""] = Deno.args;
if (!Object.hasOwn(SUITES, suite)) fail(`Usage: deno task setup ${Object.keys(SUITES).join("|")}`);

// Windows and macOS come with all that their back ends call.
if (Deno.build.os !== "linux") Deno.exit(0);

const wanted = packagesOf([suite, ...SUITES[suite]!]);
if (!existsSync("/usr/bin/apt-get")) {
  console.error(`This system has no apt-get. Going on, in case it has what Debian calls: ${wanted.join(" ")}`);
  Deno.exit(0);
}

const installed = installedPackages();
const missing = wanted.filter((name) => !installed.has(name));
if (missing.length > 0) {
  console.error(`Installing system packages: ${missing.join(" ")}`);
  // One unreachable source fails the update, and need not fail the installation.
  await aptGet("update");
  if (!await aptGet("install", "--yes", "--no-install-recommends", ...missing)) {
    fail(`Could not install them. As root, run: apt-get install ${missing.join(" ")}`);
  }
}
