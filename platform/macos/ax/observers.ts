import { ax, kAXErrorSuccess, OBSERVER_CALLBACK } from "../bindings/accessibility.ts";
import { cf, Owner } from "../bindings/core_foundation.ts";
import type { Ref } from "../bindings/library.ts";
import { processInstance } from "../bindings/libproc.ts";
import { pump } from "../bindings/objc.ts";
import { Deadline } from "../../deadline.ts";
import type { Messenger } from "./messenger.ts";
import { Session } from "./session.ts";

// deno-fmt-ignore
const NOTIFICATIONS = [
  "AXValueChanged", "AXTitleChanged", "AXCreated", "AXUIElementDestroyed", "AXLayoutChanged", "AXWindowCreated",
  "AXSheetCreated", "AXMenuOpened", "AXMenuClosed", "AXFocusedUIElementChanged", "AXSelectedChildrenChanged",
  "AXSelectedRowsChanged", "AXRowCountChanged", "AXRowExpanded", "AXRowCollapsed", "AXLoadComplete",
];

const PUMP_INTERVAL_MS = 15;
const SUBSCRIBE_MS = 2000;
/** Subscribing costs a message a notification, so an observer waits this long for the agent's next action. */
const LINGER_MS = 10_000;

interface Observer {
  ref: Ref;
  owner: Owner;
  listeners: Set<() => void>;
  subscribed: Promise<unknown>;
  notified: boolean;
  idleSince: number;
}

/** One AXObserver for each watched app, on this thread's run loop, which a timer turns while any exists. */
export class Observers {
  readonly #observers = new Map<string, Observer>();
  #callback: Deno.UnsafeCallback<typeof OBSERVER_CALLBACK> | undefined;
  #timer: ReturnType<typeof setInterval> | undefined;

  constructor(private readonly messenger: Messenger) {}

  async watch(pid: number, listener: () => void, deadline: Deadline): Promise<Disposable> {
    const key = `${pid}-${processInstance(pid)}`;
    const observer = this.#observers.get(key) ?? this.#create(pid, key);
    const entry = (): void => listener();
    observer?.listeners.add(entry);
    // Events are only hints, so an app that is slow to subscribe is left to the caller's polling.
    if (observer) await deadline.within(250).race(observer.subscribed, "subscribing").catch(() => {});
    return { [Symbol.dispose]: () => void observer?.listeners.delete(entry) };
  }

  #create(pid: number, key: string): Observer | undefined {
    this.#callback ??= new Deno.UnsafeCallback(OBSERVER_CALLBACK, (ref) => {
      for (const observer of this.#observers.values()) observer.notified ||= observer.ref === ref;
    });
    const session = new Session(this.messenger, Deadline.after(SUBSCRIBE_MS));
    const out = new BigUint64Array(1);
    if (ax().AXObserverCreate(pid, this.#callback.pointer, out) !== kAXErrorSuccess) return undefined;
    const owner = new Owner();
    const ref = owner.own(out[0]!);
    cf().CFRunLoopAddSource(
      cf().CFRunLoopGetCurrent(),
      ax().AXObserverGetRunLoopSource(ref),
      cf().kCFRunLoopDefaultMode,
    );
    const subscribed = this.#subscribe(session, pid, ref).catch(() => {});
    const observer = { ref, owner, subscribed, listeners: new Set<() => void>(), notified: false, idleSince: Infinity };
    this.#observers.set(key, observer);
    if (this.#timer === undefined) Deno.unrefTimer(this.#timer = setInterval(() => this.#turn(), PUMP_INTERVAL_MS));
    return observer;
  }

  /** One after another, since nothing says that an observer may be changed from two threads. */
  async #subscribe(session: Session, pid: number, observer: Ref): Promise<void> {
    using _session = session;
    session.retain(observer);
    const app = session.application(pid);
    for (const name of NOTIFICATIONS) {
      await session.ask(
        app,
        (owner) => ax().AXObserverAddNotification(owner.retain(observer), app.ref, this.messenger.name(name), 0n),
      );
    }
  }

  #turn(): void {
    pump();
    const now = performance.now();
    for (const [key, observer] of this.#observers) {
      if (observer.notified) { for (const listener of observer.listeners) queueMicrotask(listener); }
      observer.notified = false;
      observer.idleSince = observer.listeners.size > 0 ? Infinity : Math.min(observer.idleSince, now);
      if (now - observer.idleSince > LINGER_MS) this.#remove(key, observer);
    }
  }

  #remove(key: string, { ref, owner }: Observer): void {
    const source = ax().AXObserverGetRunLoopSource(ref);
    cf().CFRunLoopRemoveSource(cf().CFRunLoopGetCurrent(), source, cf().kCFRunLoopDefaultMode);
    owner[Symbol.dispose]();
    this.#observers.delete(key);
    if (this.#observers.size > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  close(): void {
    for (const [key, observer] of this.#observers) this.#remove(key, observer);
    this.#callback?.close();
    this.#callback = undefined;
  }
}
