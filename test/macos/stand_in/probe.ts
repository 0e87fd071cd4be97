/** Calls the back end directly, for what the CLI does not show. Its argument names what to do. */
import { Deadline } from "../../../platform/deadline.ts";
import { cf, Owner } from "../../../platform/macos/bindings/core_foundation.ts";
import { createPlatform } from "../../../platform/macos/mod.ts";
import type { Host } from "../../../platform/platform.ts";

const platform = createPlatform({} as Host);
const deadline = Deadline.after(60_000);

if (Deno.args[0] === "misbehave") {
  const [, released] = [new Owner().string("leaked"), new Owner().number(1.5)];
  cf().CFRelease(released);
  cf().CFRelease(released);
} else if (Deno.args[0] === "chain") {
  console.log(JSON.stringify(platform.system.processChain(Deno.pid)));
} else {
  const window = (await platform.windows.list({}, deadline)).find(({ title }) => title === "Fixture")!;
  const { promise, resolve } = Promise.withResolvers<void>();
  using _watch = await window.provider.watch(window, resolve, deadline);
  await deadline.race(promise, "waiting for a notification");
}
await platform.close();
Deno.exit();
