/** Sets up Wine 10 and Deno for Windows, on a display of their own. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Program } from "../support/program.ts";
import { runInTrixie, setUpTrixie, TEST_CACHE } from "../support/trixie.ts";
import { until } from "../support/wait.ts";

const PACKAGES = ["wine", "wine64", "gcc-mingw-w64-x86-64-win32", "fonts-dejavu-core"];
const WINESERVER = "/usr/lib/wine/wineserver64";
const CACHE = join(TEST_CACHE, "windows");

/** The same version as the Deno that is running. */
async function fetchDeno(): Promise<string> {
  const folder = join(CACHE, `deno-${Deno.version.deno}`);
  const executable = join(folder, "deno.exe");
  if (existsSync(executable)) return executable;
  const draft = await Deno.makeTempDir({ dir: CACHE });
  const script = `tar -xzf "$(npm pack --silent @deno/win32-x64@${Deno.version.deno})" && mv -T package "$0"`;
  const { success } = await new Deno.Command("sh", { args: ["-c", script, folder], cwd: draft }).spawn().status;
  await Deno.remove(draft, { recursive: true });
  if (!success && !existsSync(executable)) throw new Error("Could not fetch Deno for Windows");
  return executable;
}

/** Gives the environment that runs Windows programs in a fresh prefix under `work`. Disposing ends them all. */
export async function startWine(work: string): Promise<AsyncDisposable & { env: Record<string, string> }> {
  await Deno.mkdir(CACHE, { recursive: true });
  const [, deno] = await Promise.all([setUpTrixie(PACKAGES), fetchDeno()]);
  await using stack = new AsyncDisposableStack();
  const server = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp", "-noreset"];
  const display = stack.use(new Program(server, { env: Deno.env.toObject() }));
  const env = {
    DISPLAY: `:${await until("Xvfb", () => /^(\d+)\n/.exec(display.stdout)?.[1])}`,
    LANG: "C.UTF-8",
    WINEPREFIX: join(work, "prefix"),
    WINEDEBUG: "-all",
    WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
    WINDOWS_DENO: deno,
  };
  await Deno.mkdir(env.WINEPREFIX);
  stack.defer(async () => void await runInTrixie(["sh", "-c", `${WINESERVER} -k; ${WINESERVER} -w`], { env }));
  // Wine's own processes would keep any pipe that they inherit open. Its desktop is the window manager here.
  const boot = [
    `${WINESERVER} -p`,
    "wine wineboot --init",
    String.raw`wine reg add 'HKCU\Software\Wine\X11 Driver' /v Managed /d N`,
    // At 150%, where Windows stretches the fixture and every coordinate has to be converted. It counts after a restart.
    String.raw`wine reg add 'HKCU\Control Panel\Desktop' /v LogPixels /t REG_DWORD /d 144 /f`,
    `${WINESERVER} -k; ${WINESERVER} -w; ${WINESERVER} -p`,
  ];
  await runInTrixie(["sh", "-ec", `exec >/dev/null 2>&1; ${boot.join("; ")}`], { env });
  const kept = stack.move();
  return { env, [Symbol.asyncDispose]: () => kept.disposeAsync() };
}
