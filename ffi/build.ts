/** Builds the C library. Run alone: `deno run -A ffi/build.ts OUT_FOLDER [linux|darwin|windows]`. */
import { copyFileSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";

const HERE = import.meta.dirname!;

const TARGETS = {
  // A thread that ends calls back into the library, so it must never be unloaded.
  linux: {
    file: "libagent_desktop_ffi.so",
    flags: ["-shared", "-fPIC", "-pthread", "-Wl,-z,nodelete", "-Wl,-soname,libagent_desktop_ffi.so", "-ldl"],
  },
  darwin: {
    file: "libagent_desktop_ffi.dylib",
    flags: ["-dynamiclib", "-install_name", "@rpath/libagent_desktop_ffi.dylib"],
  },
  windows: { file: "agent_desktop_ffi.dll", flags: ["-shared", "-static", "-D_WIN32_WINNT=0x0602", "-ladvapi32"] },
};

export interface LibraryOptions {
  os?: keyof typeof TARGETS;
  /** `CC` by default; else `cc`, or MinGW's for Windows. */
  compiler?: string;
  flags?: readonly string[];
}

export function librarySources(): string[] {
  return readdirSync(join(HERE, "src")).filter((name) => name.endsWith(".c")).map((name) => join(HERE, "src", name));
}

/** Leaves the library and its header in `outDir`, and gives the library's path. With no compiler it only says so. */
export async function buildLibrary(outDir: string, options: LibraryOptions = {}): Promise<string | undefined> {
  const { os = Deno.build.os as keyof typeof TARGETS, flags = [] } = options;
  const compiler = options.compiler ?? Deno.env.get("CC") ?? (os === "windows" ? "x86_64-w64-mingw32-gcc" : "cc");
  const library = join(outDir, TARGETS[os].file);
  const common = ["-std=gnu11", "-O2", "-Wall", "-Wextra", "-fvisibility=hidden", "-o", library];
  const args = [...common, ...librarySources(), ...TARGETS[os].flags, ...flags];
  mkdirSync(outDir, { recursive: true });
  try {
    const { success } = await new Deno.Command(compiler, { args, stdin: "null" }).spawn().status;
    if (!success) throw new Error(`${compiler} could not build the C library`);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    console.error(`There is no ${compiler}, so the C library is not built.`);
    return undefined;
  }
  copyFileSync(join(HERE, "agent_desktop.h"), join(outDir, "agent_desktop.h"));
  return library;
}

if (import.meta.main) {
  const [outDir = "dist/lib", os] = Deno.args;
  if (!await buildLibrary(outDir, { os: os as LibraryOptions["os"] })) Deno.exit(1);
}
