import type { Deadline } from "../../deadline.ts";
import { DesktopError, elementGone, hasCode, ignoring } from "../../errors.ts";
import type { Point } from "../../geometry.ts";
import { MAX_VALUE_CHARS } from "../../node.ts";
import * as AX from "../bindings/accessibility.ts";
import { Owner } from "../bindings/core_foundation.ts";
import type { Ref } from "../bindings/library.ts";
import { processStatus } from "../bindings/libproc.ts";
import { denied, requireGrant } from "../trust.ts";
import type { Messenger } from "./messenger.ts";
import { Attributes, decodeValue, Element, encodeValue, type Settable } from "./values.ts";

const { ax } = AX;

/** The longest that one message holds a thread. A read that times out is sent again while the deadline lasts. */
const MESSAGE_TIMEOUT_MS = 2000;
/** A timeout of 0 means the default of six seconds, so ours is never that small. */
const MIN_TIMEOUT_MS = 20;
/** An action whose handler runs a modal dialog or a menu is not answered until that closes. */
const ACTION_TIMEOUT_MS = 400;
/** A shorter silence says nothing about an app. */
const SILENT_MS = 300;
/** An app that is still starting refuses messages at once. */
const RETRY_PAUSE_MS = 50;

/** Answers that say that nothing was done. */
const REFUSALS: readonly number[] = [
  AX.kAXErrorAPIDisabled,
  AX.kAXErrorInvalidUIElement,
  AX.kAXErrorAttributeUnsupported,
  AX.kAXErrorIllegalArgument,
  AX.kAXErrorNotImplemented,
];

/** AppKit also gives these for an action that it has performed, as Contacts' Edit button does each time. */
const PERFORMED: readonly number[] = [
  AX.kAXErrorFailure,
  AX.kAXErrorAttributeUnsupported,
  AX.kAXErrorActionUnsupported,
];

/** Sends one message and gives its AXError. What it makes or gets goes to `owner`, which outlives an abandoned call. */
type Message = (owner: Owner) => Promise<number>;

export function unresponsive(pid: number): DesktopError {
  return new DesktopError("APP_UNRESPONSIVE", `The app (pid ${pid}) does not answer accessibility requests`, {
    suggestion: "agent-desktop list-windows",
    details: { pid, process_state: processStatus(pid)?.stopped ? "stopped" : "running" },
    platformDetail: "kAXErrorCannotComplete",
  });
}

/** The accessibility messages of one call, under its deadline. It owns each element that it returns. */
export class Session extends Owner {
  /** A change may have reached an app. */
  changed = false;
  #silentSince = performance.now();

  constructor(private readonly messenger: Messenger, readonly deadline: Deadline) {
    super();
    requireGrant("accessibility");
  }

  application(pid: number): Element {
    return new Element(this.own(ax().AXUIElementCreateApplication(pid)));
  }

  /** An element that stays valid for this session, whatever its owner does meanwhile. */
  hold(ref: Ref): Element {
    return new Element(this.retain(ref));
  }

  /** One round trip, however many names. Strings are cut to `maxStringLength` UTF-16 units. */
  async get(element: Element, names: readonly string[], maxStringLength = 2 * MAX_VALUE_CHARS): Promise<Attributes> {
    const copy = async (some: readonly string[]): Promise<unknown[] | undefined> => {
      const list = this.messenger.names(some);
      const call = (out: BufferSource): Promise<number> =>
        ax().AXUIElementCopyMultipleAttributeValues(element.ref, list, 0, out);
      return [await this.#copy(element, call, maxStringLength)].find(Array.isArray);
    };
    // An app that throws on one attribute fails the whole request.
    const singly = (): Promise<unknown[]> => Promise.all(names.map(async (name) => (await copy([name]))?.[0]));
    const attributes = new Attributes(names, await copy(names) ?? (names.length > 1 ? await singly() : []));
    if (attributes.invalid) throw elementGone("destroyed", "kAXErrorInvalidUIElement");
    return attributes;
  }

  /** The elements that one attribute points to. */
  async follow(element: Element, name: string): Promise<Element[]> {
    return (await this.get(element, [name])).elements(name);
  }

  async count(element: Element, name: string): Promise<number | undefined> {
    const count = new BigInt64Array(1);
    const message: Message = () =>
      ax().AXUIElementGetAttributeValueCount(element.ref, this.messenger.name(name), count);
    return await this.ask(element, message) ? Number(count[0]) : undefined;
  }

  /** Part of a long array, which the app then need not build in full. */
  async slice(element: Element, name: string, start: number, length: number): Promise<Element[]> {
    if (length <= 0) return [];
    const values = await this.#copy(
      element,
      (out) =>
        ax().AXUIElementCopyAttributeValues(element.ref, this.messenger.name(name), BigInt(start), BigInt(length), out),
    );
    return new Attributes([name], [values]).elements(name);
  }

  async isSettable(element: Element, name: string): Promise<boolean> {
    const answer = new Uint8Array(1);
    await this.ask(element, () => ax().AXUIElementIsAttributeSettable(element.ref, this.messenger.name(name), answer));
    return answer[0] !== 0;
  }

  async actions(element: Element): Promise<string[]> {
    const names = await this.#copy(element, (out) => ax().AXUIElementCopyActionNames(element.ref, out));
    return [names].flat().filter((name) => typeof name === "string");
  }

  /** The app's own hit test, which other apps' windows do not affect. */
  async elementAt(pid: number, { x, y }: Point): Promise<Element | undefined> {
    const app = this.application(pid);
    const hit = await this.#copy(app, (out) => ax().AXUIElementCopyElementAtPosition(app.ref, x, y, out));
    return hit instanceof Element ? hit : undefined;
  }

  /** The window server's number for a window element, where the private call for it exists. */
  async windowNumber(element: Element): Promise<number | undefined> {
    const [getWindow, number] = [ax()._AXUIElementGetWindow, new Uint32Array(1)];
    if (getWindow) await this.ask(element, () => getWindow(element.ref, number));
    return number[0] || undefined;
  }

  set(element: Element, name: string, value: Settable): Promise<void> {
    return this.#change(
      element,
      `set ${name}`,
      (owner) => ax().AXUIElementSetAttributeValue(element.ref, this.messenger.name(name), encodeValue(owner, value)),
    );
  }

  perform(element: Element, action: string): Promise<void> {
    return this.#change(element, action, async (owner) => {
      const status = await ax().AXUIElementPerformAction(element.ref, owner.string(action));
      return PERFORMED.includes(status) ? AX.kAXErrorSuccess : status;
    });
  }

  /** Sends a message that is safe to repeat. False when the app answers that it has no such thing. */
  async ask(element: Element, message: Message): Promise<boolean> {
    for (;;) {
      const status = await this.#send(element, MESSAGE_TIMEOUT_MS, message);
      if (status !== AX.kAXErrorCannotComplete) return status === AX.kAXErrorSuccess;
      if (!processStatus(element.pid)) {
        throw elementGone("its app has quit").with({ details: { process_state: "exited" } });
      }
      await this.deadline.sleep(RETRY_PAUSE_MS);
      if (this.deadline.expired) throw this.#outOfTime(element.pid);
    }
  }

  async #copy(element: Element, call: (out: BufferSource) => Promise<number>, maxLength?: number): Promise<unknown> {
    let value: unknown;
    await this.ask(element, async (owner) => {
      const out = new BigUint64Array(1);
      const status = await call(out);
      if (status === AX.kAXErrorSuccess) value = decodeValue(this, owner.own(out[0]!), maxLength);
      return status;
    });
    return value;
  }

  /** Sends a change, once. */
  async #change(element: Element, what: string, message: Message): Promise<void> {
    const changedBefore = this.changed;
    let sentAt = Infinity;
    const status = await this.#send(element, ACTION_TIMEOUT_MS, async (owner) => {
      [this.changed, sentAt] = [true, performance.now()];
      const answer = await message(owner);
      if (REFUSALS.includes(answer)) this.changed = changedBefore;
      return answer;
    });
    if (status === AX.kAXErrorSuccess) return;
    if (status === AX.kAXErrorCannotComplete) {
      // An app that quits in its handler never answers.
      if (!processStatus(element.pid)) return;
      // Messages are taken in order, so once a later one is answered, this one has been taken.
      if (performance.now() - sentAt >= ACTION_TIMEOUT_MS / 2) {
        return void await this.get(this.application(element.pid), ["AXRole"]).catch(ignoring("STALE_REF"));
      }
    }
    throw new DesktopError("ACTION_FAILED", `The app rejected ${what.split("\n")[0]}`, {
      platformDetail: `AXError ${status}`,
    });
  }

  async #send(element: Element, timeoutMs: number, message: Message): Promise<number> {
    if (this.disposed || this.messenger.closed) throw this.deadline.error("asking the app");
    const { pid } = element;
    const owner = new Owner();
    owner.retain(element.ref);
    const sent = this.messenger.enqueue(pid, async () => {
      using _owner = owner;
      if (this.disposed || this.deadline.expired) throw this.deadline.error("asking the app");
      const timeout = Math.max(MIN_TIMEOUT_MS, Math.min(timeoutMs, this.deadline.remainingMs));
      ax().AXUIElementSetMessagingTimeout(element.ref, timeout / 1000);
      return await message(owner);
    });
    const status = await this.deadline.race(sent, "asking the app").catch((thrown) => {
      throw hasCode(thrown, "TIMEOUT") ? this.#outOfTime(pid) : thrown;
    });
    if (status === AX.kAXErrorAPIDisabled) throw denied("accessibility");
    if (status === AX.kAXErrorInvalidUIElement) throw elementGone("destroyed", "kAXErrorInvalidUIElement");
    if (status !== AX.kAXErrorCannotComplete) this.#silentSince = performance.now();
    return status;
  }

  /** An app that was still answering, or had hardly been asked, is not frozen. */
  #outOfTime(pid: number): DesktopError {
    const silent = performance.now() - this.#silentSince > SILENT_MS;
    return silent && !this.deadline.signal?.aborted ? unresponsive(pid) : this.deadline.error("asking the app");
  }
}
