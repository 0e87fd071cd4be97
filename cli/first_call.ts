/** The call that finds no daemon. Where it plainly needs one, that is started without first loading the parser here. */
import { desktopFlag } from "../core/daemon/address.ts";
import { connectOrStart } from "../core/daemon/client.ts";
import type { Channel } from "../core/daemon/protocol.ts";
import { DESKTOP_NAME } from "../platform/desktops.ts";
import { ENGINE_COMMANDS } from "./engine_commands.ts";
import { checkFolders, daemonLink } from "./link.ts";

const NEEDS_NO_DAEMON = /^(-[hV]|--help|--version|--socket(=.*)?)$/;

/** A guess, like `desktopFlag`. A wrong one costs a little time, since the daemon parses properly. */
function plainlyNeedsDaemon(argv: readonly string[]): boolean {
  const [first, second] = argv.filter((arg, index) => !arg.startsWith("-") && argv[index - 1] !== "--desktop");
  return ENGINE_COMMANDS.some((name) => name === first || name === `${first} ${second}`) &&
    !argv.some((arg) => NEEDS_NO_DAEMON.test(arg));
}

/** Undefined leaves the call to the slow path, which can also say what went wrong. */
export async function startDaemonFor(argv: readonly string[]): Promise<Channel | undefined> {
  const desktop = desktopFlag(argv);
  if (!plainlyNeedsDaemon(argv) || (desktop !== undefined && !DESKTOP_NAME.test(desktop))) return undefined;
  try {
    checkFolders();
    return await connectOrStart(daemonLink({ desktop }));
  } catch {
    return undefined;
  }
}
