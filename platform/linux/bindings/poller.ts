import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import { EPOLL_CTL_ADD, EPOLL_CTL_DEL, EPOLL_CTL_MOD, EPOLL_EVENT, libc, O_CLOEXEC, POLLIN, POLLOUT } from "./libc.ts";

export type Interest = "read" | "write" | "both";

/** Dispose of it before closing the descriptor. While any exists, the process stays alive. */
export interface FdWatch extends Disposable {
  setInterest(interest: Interest): void;
}

const MASKS = { read: POLLIN, write: POLLOUT, both: POLLIN | POLLOUT };
const MAX_EVENTS = 32;

/** Deno cannot watch a foreign descriptor, so one pool thread sleeps in `epoll_wait` on behalf of them all. */
class Poller {
  private readonly epoll = libc().epoll_create1(O_CLOEXEC);
  private readonly wakeUp = libc().eventfd(1, O_CLOEXEC);
  private readonly listeners = new Map<number, () => void>();
  private lastToken = 0;
  private running = false;

  watch(fd: number, listener: () => void, interest: Interest): FdWatch {
    // Descriptor numbers are reused, so an event names its watch by a token.
    const token = ++this.lastToken;
    if (!this.control(EPOLL_CTL_ADD, fd, interest, token)) {
      throw new DesktopError("INTERNAL", `Could not watch file descriptor ${fd}`);
    }
    this.listeners.set(token, listener);
    if (!this.running) void this.run();
    return {
      setInterest: (next) => {
        if (next !== interest && this.listeners.has(token)) this.control(EPOLL_CTL_MOD, fd, interest = next, token);
      },
      [Symbol.dispose]: () => {
        if (!this.listeners.delete(token)) return;
        this.control(EPOLL_CTL_DEL, fd, interest, token);
        if (this.listeners.size === 0) this.control(EPOLL_CTL_ADD, this.wakeUp, "read", 0);
      },
    };
  }

  private control(operation: number, fd: number, interest: Interest, token: number): boolean {
    const event = new Uint32Array(EPOLL_EVENT.words);
    event[0] = MASKS[interest];
    event[EPOLL_EVENT.data] = token;
    return libc().epoll_ctl(this.epoll, operation, fd, event) === 0;
  }

  private async run(): Promise<void> {
    this.running = true;
    const events = new Uint32Array(MAX_EVENTS * EPOLL_EVENT.words);
    while (this.listeners.size > 0) {
      const count = await libc().epoll_wait(this.epoll, events, MAX_EVENTS, -1);
      for (let index = 0; index < count; index++) {
        const token = events[index * EPOLL_EVENT.words + EPOLL_EVENT.data]!;
        if (token === 0) this.control(EPOLL_CTL_DEL, this.wakeUp, "read", 0);
        try {
          this.listeners.get(token)?.();
        } catch (error) {
          reportError(error);
        }
      }
    }
    this.running = false;
  }
}

let poller: Poller | undefined;

/**
 * Calls `listener` for as long as the descriptor is ready or hung up, at no cost while it is not. The listener must
 * drain it or dispose of the watch, and tolerate a call with nothing to read. One watch per descriptor at a time.
 */
export function watchFd(fd: number, listener: () => void, interest: Interest = "read"): FdWatch {
  return (poller ??= new Poller()).watch(fd, listener, interest);
}

/** Resolves once the descriptor is ready or hung up. `doing` is for the TIMEOUT. */
export async function fdReady(fd: number, interest: Interest, deadline: Deadline, doing: string): Promise<void> {
  let ready!: () => void;
  const readiness = new Promise<void>((resolve) => ready = resolve);
  using _watch = watchFd(fd, ready, interest);
  await deadline.race(readiness, doing);
}
