/**
 * The Windows suite. On Windows it needs MinGW's gcc on the PATH; on Linux it sets up Wine. Arguments name the test
 * files to run, relative to this folder.
 */
import { globSync } from "node:fs";
import { join } from "node:path";

async function runSuite(): Promise<number> {
  const work = await Deno.makeTempDir({ prefix: "agent-desktop-windows-" });
  await using stack = new AsyncDisposableStack();
  stack.defer(() => Deno.remove(work, { recursive: true }));
  const native = Deno.build.os === "windows";
  const wine = native ? undefined : stack.use(await (await import("./wine.ts")).startWine(work));
  const env = { ...wine?.env, WINDOWS_WORK: work };
  const deno = async (...args: string[]): Promise<number> => {
    const command = native
      ? new Deno.Command(Deno.execPath(), { args, env })
      : (await import("../support/trixie.ts")).trixieCommand([Deno.execPath(), ...args], { env });
    return (await command.spawn().status).code;
  };
  const here = import.meta.dirname!;
  const files = Deno.args.length > 0
    ? Deno.args
    : native
    ? ["conformance_test.ts", "product_test.ts"]
    : globSync("*_test.ts", { cwd: here });
  return await deno("run", "-A", join(here, "build.ts")) ||
    await deno("test", "-A", "--no-check", ...files.map((file) => join(here, file)));
}

Deno.exit(await runSuite());
