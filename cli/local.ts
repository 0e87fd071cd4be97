/** The slow path: no daemon is running, or the command belongs in this process. */
import { checkArgs } from "../core/command.ts";
import { callDaemon, lostDaemonError } from "../core/daemon/client.ts";
import type { Lost } from "../core/daemon/exchange.ts";
import type { FinalMessage, Origin, Printout } from "../core/daemon/protocol.ts";
import { answerStandalone, checkGlobals } from "../core/dispatch.ts";
import { success } from "../core/envelope.ts";
import { parseArgv } from "./argv.ts";
import { invoke, printoutOf, printoutOfError, printoutWithoutCommand } from "./invoke.ts";
import { checkFolders, daemonLink } from "./link.ts";
import { readStdin } from "./process.ts";

/** `fastReply` is what the fast path got in place of a printout. */
export async function runLocally(
  argv: readonly string[],
  cliOrigin: Origin,
  fastReply: FinalMessage | Lost | undefined,
): Promise<Printout> {
  const parsed = parseArgv(argv);
  if (parsed.kind !== "command") return printoutWithoutCommand(parsed);
  const { command, globals } = parsed;
  const origin = { ...cliOrigin, attached: globals.socket !== undefined };
  try {
    if (fastReply && "lost" in fastReply) throw lostDaemonError(fastReply);
    checkGlobals(globals, origin.env);
    if ("run" in command && command.standalone) {
      return await invoke(parsed, readStdin, (request, text) => answerStandalone(request, origin, text));
    }
    checkFolders();
    const link = daemonLink(globals);
    if ("open" in command) return await command.open({ origin, globals, link }, checkArgs(command, parsed.args));
    if (command.name === "daemon stop" && !fastReply && !globals.socket) {
      return printoutOf({ envelope: success(command.name, { stopped: false }) }, globals);
    }
    return await invoke(parsed, readStdin, (request, text) => callDaemon(link, { origin, request, text }));
  } catch (thrown) {
    return printoutOfError(command.name, thrown, globals);
  }
}
