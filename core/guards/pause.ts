import { join } from "node:path";
import { DesktopError } from "../../platform/errors.ts";
import { ifPresent, replaceFile } from "../../platform/files.ts";
import type { Engine, Service } from "../engine.ts";

/** Another daemon may be the one that is told to pause, so each looks this often. */
const POLL_MS = 100;

/** The pause is a file that all of the user's daemons honour. */
export class Pause implements Service {
  private readonly path: string;
  private readonly timer: ReturnType<typeof setInterval>;
  private readonly inFlight = new Set<AbortController>();
  private wasPaused = false;

  constructor(private readonly engine: Engine) {
    this.path = join(engine.userFolder.path, "paused");
    this.timer = setInterval(() => this.notice(), POLL_MS);
  }

  get isPaused(): boolean {
    return ifPresent(() => Deno.lstatSync(this.path)) !== undefined;
  }

  async set(paused: boolean): Promise<void> {
    // An empty file needs no room, so that a full disk cannot keep the person from pausing.
    if (paused) replaceFile(this.path, "");
    else ifPresent(() => Deno.removeSync(this.path));
    await this.notice();
  }

  throwIfPaused(): void {
    if (this.isPaused) throw pausedError();
  }

  /** A signal that aborts when `outer` does, or on a pause. */
  interruption(outer: AbortSignal): { signal: AbortSignal } & Disposable {
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    outer.addEventListener("abort", abort);
    if (outer.aborted) abort();
    this.inFlight.add(controller);
    return {
      signal: controller.signal,
      [Symbol.dispose]: () => {
        outer.removeEventListener("abort", abort);
        this.inFlight.delete(controller);
      },
    };
  }

  close(): void {
    clearInterval(this.timer);
  }

  private async notice(): Promise<void> {
    const began = !this.wasPaused && this.isPaused;
    this.wasPaused = began || this.isPaused;
    if (!began) return;
    for (const controller of this.inFlight) controller.abort();
    await this.engine.announce((service) => service.onPause?.());
  }
}

export function pausedError(): DesktopError {
  return new DesktopError("PAUSED", "The person has paused all changes; reading goes on", {
    suggestion: "Wait until the person runs: agent-desktop resume",
  });
}
