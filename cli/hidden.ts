/** The processes that this program starts for itself: the daemon, its watchdog and a private desktop's supervisor. */
import { stateRootPath } from "../core/daemon/address.ts";
import type { Printout } from "../core/daemon/protocol.ts";
import { watchDaemon, WATCHDOG_ARG } from "../core/daemon/watchdog.ts";
import { loadBackEnd, loadDesktops } from "./back_end.ts";
import { checkSameBuild, DAEMON_ARG } from "./link.ts";

const NOTHING: Disposable = { [Symbol.dispose]() {} };

/** Undefined when the first word names none of them. */
export async function runHidden([role, ...args]: readonly string[]): Promise<Printout | undefined> {
  const stateRoot = stateRootPath(Deno.env.toObject());
  try {
    if (role === DAEMON_ARG) {
      checkSameBuild();
      await (await import("./daemon.ts")).runDaemon(args[0]);
    } else if (role === "__desktop") await (await loadDesktops(stateRoot))?.supervise(args);
    else if (role === WATCHDOG_ARG) {
      const undoOnDeath = (): Promise<Disposable> => Promise.resolve(NOTHING);
      await watchDaemon(await loadBackEnd({ stateRoot, privateDesktop: false, stayAwake: () => NOTHING, undoOnDeath }));
    } else return undefined;
    return { stdout: "", exit: 0 };
  } catch (error) {
    return { stdout: `${(error as Error).message}\n`, exit: 1 };
  }
}
