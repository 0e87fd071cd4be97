/** The entry point. With a daemon running it only passes argv on and prints the reply; all else is loaded on demand. */
import { daemonAddress, desktopFlag } from "../core/daemon/address.ts";
import { exchange } from "../core/daemon/exchange.ts";
import type { Printout } from "../core/daemon/protocol.ts";
import { connect, RIGHTS_ENV } from "./line.ts";
import { cliOrigin, print, readStdin } from "./process.ts";

async function run(argv: readonly string[]): Promise<Printout> {
  const hidden = argv[0]?.startsWith("__") && await (await import("./hidden.ts")).runHidden(argv);
  if (hidden) return hidden;
  const origin = cliOrigin();
  const env = { ...origin.env, ...RIGHTS_ENV };
  const address = daemonAddress({ env, uid: Deno.uid(), desktop: desktopFlag(argv) });
  const running = await connect(address);
  const plain = !running && await (await import("./plain.ts")).answerPlainly(argv);
  if (plain) return plain;
  const channel = running ?? await (await import("./first_call.ts")).startDaemonFor(argv);
  const reply = channel && await exchange(channel, { origin, argv }, { readStdin });
  if (reply && "stdout" in reply) return reply;
  return (await import("./local.ts")).runLocally(argv, origin, reply);
}

const printout = await run(Deno.args);
print(printout);
Deno.exit(printout.exit);
