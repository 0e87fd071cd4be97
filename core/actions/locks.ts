import { join } from "node:path";
import type { Deadline } from "../../platform/deadline.ts";
import { lockFile } from "../../platform/files.ts";
import { shortHash } from "../daemon/address.ts";
import type { Engine } from "../engine.ts";

/** Apps share this many lock files, so that the folder does not grow with every process ever seen. */
const APP_LOCK_FILES = 1021;

type Mode = "shared" | "exclusive";

interface Turn {
  name: string;
  mode: Mode;
  done: Promise<void>;
}

/**
 * Callers of this daemon are served in order of arrival; file locks then keep out other daemons on the same screen.
 * Take the app before the screen, so that nobody holds the screen while queueing for an app that has hung.
 */
export class Locks {
  private readonly queue = new Set<Turn>();
  private readonly screenId: string;

  constructor(private readonly engine: Engine) {
    this.screenId = shortHash(Deno.env.get("WAYLAND_DISPLAY") ?? Deno.env.get("DISPLAY")?.replace(/\.\d+$/, "") ?? "");
  }

  /** Changes to one app run one at a time, as do those that have no app. */
  app(pid: number | undefined, deadline: Deadline): Promise<Disposable> {
    return this.acquire(pid ? `app-${pid % APP_LOCK_FILES}` : `no-app-${this.screenId}`, "exclusive", deadline);
  }

  /** Input with the real pointer or keyboard is sent alone. */
  screen(mode: Mode, deadline: Deadline): Promise<Disposable> {
    return this.acquire(`screen-${this.screenId}`, mode, deadline);
  }

  /** What it gives may be disposed of more than once. */
  private async acquire(name: string, mode: Mode, deadline: Deadline): Promise<Disposable> {
    const { promise: done, resolve: finish } = Promise.withResolvers<void>();
    const ahead = [...this.queue].filter((turn) => turn.name === name && [mode, turn.mode].includes("exclusive"));
    const turn = { name, mode, done };
    let file: Disposable | undefined;
    const release = (): void => {
      if (this.queue.delete(turn)) file?.[Symbol.dispose]();
      finish();
    };
    this.queue.add(turn);
    try {
      if (ahead.length > 0) await deadline.race(Promise.all(ahead.map(({ done }) => done)), "waiting for its turn");
      // A private desktop's folder goes with it, so its locks do not pile up.
      const folder = this.engine.desktop?.env.XDG_RUNTIME_DIR ?? this.engine.runtimeFolder.open();
      file = await lockFile(join(folder, `${name}.lock`), mode, deadline);
      return { [Symbol.dispose]: release };
    } catch (error) {
      release();
      throw error;
    }
  }
}
