/** On a Mac, drives a real AppKit fixture. Elsewhere, drives the stand-in. Arguments go to `deno test`. */
const test = [Deno.execPath(), "test", "-A", "--no-check", "--parallel", ...Deno.args];

async function run([program, ...args]: string[]): Promise<number> {
  return (await new Deno.Command(program!, { args, stdin: "null" }).spawn().status).code;
}

if (Deno.build.os === "darwin") Deno.exit(await run([...test, "test/macos/sdk_test.ts", "test/macos/appkit"]));

const { runOnStandIn } = await import("./stand_in/build.ts");
// The stand-in's root has no network settings, so what the tests import is fetched first.
const cached = await run([...test, "--no-run", "test/macos/stand_in"]);
Deno.exit(
  cached || await run([...test, "test/macos/sdk_test.ts"]) || await runOnStandIn([...test, "test/macos/stand_in"]),
);
