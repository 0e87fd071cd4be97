import { join } from "node:path";
import type { Deadline } from "../../platform/deadline.ts";
import { shortHash } from "../daemon/address.ts";
import type { Engine } from "../engine.ts";
import { lockFile } from "../files.ts";

/** Apps share this many lock files, so that the folder does not grow with every process ever seen. */
const APP_LOCK_FILES = 1021;

interface Turn {
  /** Undefined is the whole screen. */
  app: number | undefined;
  done: Promise<void>;
}

/**
 * Changes to one app run one at a time, and one that uses the real pointer or keyboard runs alone. Callers of this
 * daemon are served in order of arrival; file locks then keep out other daemons on the same screen.
 */
export class Locks {
  private readonly queue = new Set<Turn>();
  private readonly screen: string;

  constructor(private readonly engine: Engine) {
    this.screen = shortHash(Deno.env.get("WAYLAND_DISPLAY") ?? Deno.env.get("DISPLAY")?.replace(/\.\d+$/, "") ?? "");
  }

  async acquire(app: number | undefined, deadline: Deadline): Promise<Disposable> {
    const { promise: done, resolve: finish } = Promise.withResolvers<void>();
    const ahead = [...this.queue].filter((turn) => app === undefined || turn.app === undefined || turn.app === app);
    const turn = { app, done };
    const files: Disposable[] = [];
    const release = (): void => {
      for (const file of files.splice(0)) file[Symbol.dispose]();
      this.queue.delete(turn);
      finish();
    };
    this.queue.add(turn);
    try {
      if (ahead.length > 0) await deadline.race(Promise.all(ahead.map(({ done }) => done)), "waiting for its turn");
      const folder = this.engine.runtimeFolder.open();
      const screen = join(folder, `screen-${this.screen}.lock`);
      files.push(await lockFile(screen, app === undefined ? "exclusive" : "shared", deadline));
      if (app) files.push(await lockFile(join(folder, `app-${app % APP_LOCK_FILES}.lock`), "exclusive", deadline));
      return { [Symbol.dispose]: release };
    } catch (error) {
      release();
      throw error;
    }
  }
}
