/**
 * Debian 13 ("trixie") for the suites that need its packages: Wine 10, the mingw-w64 headers, CoreFoundation.
 * A Debian 13 host is used as it is. Any other host gets a cached chroot, made from its own apt mirror.
 */
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Big downloads live here, outside the checkout. */
export const TEST_CACHE = join(homedir(), ".cache", "agent-desktop-test");

const CHROOT = join(TEST_CACHE, "trixie");
const BOOTSTRAPPED = join(CHROOT, ".bootstrapped");
const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
const hostIsTrixie = /^VERSION_CODENAME=trixie$/m.test(Deno.readTextFileSync("/etc/os-release"));

/**
 * Mounts each path before `--` at the same place in the chroot, then runs what follows. The mounts belong to a
 * namespace of their own, so they end with the command, and deleting the cache never reaches the host's files.
 */
const ENTER = `set -e
root=$1 cwd=$2; shift 2
while [ "$1" != -- ]; do
  if [ -d "$1" ]; then mkdir -p "$root$1"; else mkdir -p "$root$(dirname "$1")"; touch "$root$1"; fi
  mount --rbind "$1" "$root$1"; shift
done
shift
exec chroot "$root" env --chdir="$cwd" "$@"`;

/** Where a path of Debian 13, such as /usr/include, is for a process on the host. */
export function trixiePath(path: string): string {
  return hostIsTrixie ? path : join(CHROOT, path);
}

/**
 * A command that runs inside Debian 13 and keeps its process id. It sees /tmp, the checkout, the test cache, this
 * Deno and Deno's module cache at their usual paths. `cwd` defaults to the checkout.
 */
export function trixieCommand(argv: readonly string[], options: Deno.CommandOptions = {}): Deno.Command {
  const cwd = String(options.cwd ?? CHECKOUT);
  if (hostIsTrixie) return new Deno.Command("env", { ...options, cwd, args: [...argv] });
  const modules = Deno.env.get("DENO_DIR") ?? join(homedir(), ".cache", "deno");
  const shared = ["/dev", "/proc", "/tmp", "/etc/resolv.conf", "/etc/hosts", CHECKOUT, modules, Deno.execPath()];
  const cached = [...Deno.readDirSync(TEST_CACHE)].filter((entry) => entry.isDirectory)
    .map((entry) => join(TEST_CACHE, entry.name)).filter((path) => path !== CHROOT);
  const mounts = [...shared, ...cached].filter((path) => existsSync(path));
  const args = ["-m", "sh", "-c", ENTER, "sh", CHROOT, cwd, ...mounts, "--", ...argv];
  return new Deno.Command("unshare", { ...options, args });
}

/** Runs a command inside Debian 13 and returns what it printed. Throws, with its output, if it fails. */
export function runInTrixie(argv: readonly string[], options: Deno.CommandOptions = {}): Promise<string> {
  return outputOf(trixieCommand(argv, { stdin: "null", ...options }), argv.join(" "));
}

/** Makes the chroot if it is missing and installs the packages that it lacks. Safe to call from several processes. */
export async function setUpTrixie(packages: readonly string[]): Promise<void> {
  await Deno.mkdir(TEST_CACHE, { recursive: true });
  using lock = await Deno.open(join(TEST_CACHE, "trixie.lock"), { create: true, write: true });
  await lock.lock(true);
  if (!hostIsTrixie && !existsSync(BOOTSTRAPPED)) await bootstrap();
  const listing = await runInTrixie(["dpkg-query", "--show", "--showformat=${Package} ${db:Status-Status}\n"]);
  const installed = new Set(listing.split("\n"));
  const missing = packages.filter((name) => !installed.has(`${name} installed`));
  if (missing.length === 0) return;
  console.log(`Installing in Debian 13: ${missing.join(" ")}`);
  const env = { DEBIAN_FRONTEND: "noninteractive" };
  await runInTrixie(["apt-get", "update"], { env });
  await runInTrixie(["apt-get", "install", "-y", "--no-install-recommends", ...missing], { env });
}

async function bootstrap(): Promise<void> {
  console.log(`Making a Debian 13 chroot in ${CHROOT}`);
  await Deno.remove(CHROOT, { recursive: true }).catch(() => {});
  const args = ["-m", "debootstrap", "--variant=minbase", "trixie", CHROOT, ...await debianMirror()];
  await outputOf(new Deno.Command("unshare", { args, stdin: "null" }), "debootstrap");
  const proxies = await onHost("apt-config", "dump", "Acquire::http", "Acquire::https");
  await Deno.writeTextFile(join(CHROOT, "etc/apt/apt.conf.d/90host"), proxies);
  await Deno.writeTextFile(join(CHROOT, "etc/dpkg/dpkg.cfg.d/90fast"), "force-unsafe-io\n");
  await Deno.writeTextFile(BOOTSTRAPPED, "");
}

/** The host's Debian mirror, or nothing, which leaves debootstrap its default. */
async function debianMirror(): Promise<string[]> {
  const uris = await onHost("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian");
  return uris.split("\n").filter((uri) => uri.startsWith("http")).slice(0, 1);
}

function onHost(program: string, ...args: string[]): Promise<string> {
  return outputOf(new Deno.Command(program, { args, stdin: "null" }), program);
}

async function outputOf(command: Deno.Command, what: string): Promise<string> {
  const { success, stdout, stderr } = await command.output();
  const decoder = new TextDecoder();
  if (!success) throw new Error(`${what} failed:\n${decoder.decode(stdout)}${decoder.decode(stderr)}`);
  return decoder.decode(stdout);
}
