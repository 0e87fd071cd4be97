/** Builds the files that make Debian 13 pass for a Mac, and runs a command among them. */
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { REPOSITORY } from "../../support/cli.ts";
import { setUpTrixie, trixiePath } from "../../support/trixie.ts";
import { APPS } from "./model/apps.ts";

const SWIFT_LIBRARIES = "/usr/libexec/swift/lib/swift/linux";
const framework = (name: string) => `/System/Library/Frameworks/${name}.framework/${name}`;

/**
 * Lays the stand-in's files over Debian 13's in a mount namespace of its own, so that nothing outside is changed.
 * Arguments: the stand-in's folder, Debian's root, an empty folder, the paths to share, `--`, the command.
 */
const ENTER = `set -e
files=$1 base=$2 work=$3; shift 3
mount -t tmpfs tmpfs "$work"
mkdir "$work/upper" "$work/scratch" "$work/root"
cp -a "$files/." "$work/upper"
root=$work/root
mount -t overlay overlay -o "lowerdir=$base,upperdir=$work/upper,workdir=$work/scratch" "$root"
while [ "$1" != -- ]; do
  if [ -d "$1" ]; then mkdir -p "$root$1"; else mkdir -p "$root$(dirname "$1")"; touch "$root$1"; fi
  case $1 in /dev|/proc) mount --rbind "$1" "$root$1";; *) mount --bind "$1" "$root$1";; esac; shift
done
shift
exec chroot "$root" env --chdir="$PWD" "$@"`;

async function compile(output: string, sources: string[], ...flags: string[]): Promise<void> {
  await Deno.mkdir(dirname(output), { recursive: true });
  const paths = sources.map((source) => join(import.meta.dirname!, "c", source));
  const args = ["-O1", "-Wall", "-Werror", "-D_GNU_SOURCE=", "-o", output, ...paths, ...flags];
  if (!(await new Deno.Command("gcc", { args, stdin: "null" }).spawn().status).success) throw new Error("gcc failed");
}

async function install(files: string, program: string): Promise<void> {
  const place = async (path: string) => (await Deno.mkdir(dirname(files + path), { recursive: true }), files + path);
  const foundation = `${SWIFT_LIBRARIES}/libFoundation.so`;
  const sources = ["ledger.c", "wire.c", "accessibility.c", "core_graphics.c", "objc.c", "libproc.c"];
  const linked = [trixiePath(foundation), `-Wl,-rpath,${SWIFT_LIBRARIES}`];
  await Promise.all([
    compile(`${files}/usr/lib/libstand_in.so`, sources, "-shared", "-fPIC", "-Wl,-Bsymbolic", ...linked),
    compile(
      files + framework("CoreFoundation"),
      ["core_foundation.c"],
      "-shared",
      "-fPIC",
      `-DFOUNDATION="${foundation}"`,
    ),
    compile(program, ["program.c"]),
  ]);
  const frameworks = ["ApplicationServices", "CoreGraphics", "AppKit", "Carbon"].map(framework);
  for (const path of [...frameworks, "/usr/lib/libobjc.A.dylib", "/usr/lib/libSystem.B.dylib"]) {
    await Deno.symlink("/usr/lib/libstand_in.so", await place(path));
  }
  const apps = Object.keys(APPS).map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);
  for (const path of [...apps, "/usr/bin/open", "/usr/bin/osascript", "/usr/sbin/screencapture"]) {
    await Deno.copyFile(program, await place(path));
  }
  await Deno.mkdir(`${files}/Applications/Chat.app/Contents/Frameworks/Electron Framework.framework`, {
    recursive: true,
  });
}

/** The command's exit status. Besides /tmp and the checkout, it sees the paths in `shared`. */
export async function runOnStandIn(command: string[], shared: string[] = []): Promise<number> {
  await setUpTrixie(["libswiftlang"]);
  const folder = await Deno.makeTempDir({ prefix: "stand-in-" });
  try {
    const [files, work] = [join(folder, "files"), join(folder, "work")];
    await install(files, join(folder, "program"));
    await Deno.mkdir(work);
    const modules = Deno.env.get("DENO_DIR") ?? join(homedir(), ".cache", "deno");
    const mounts = ["/dev", "/proc", "/tmp", REPOSITORY, modules, Deno.execPath(), ...shared];
    const args = ["-m", "sh", "-c", ENTER, "sh", files, trixiePath("/"), work, ...mounts, "--", ...command];
    return (await new Deno.Command("unshare", { args, cwd: REPOSITORY, stdin: "null" }).spawn().status).code;
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}
