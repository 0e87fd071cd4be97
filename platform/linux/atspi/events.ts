import type { Deadline } from "../../deadline.ts";
import type { Connection, MatchRule, Message, MethodCall } from "../dbus/mod.ts";
import { REGISTRY_NAME, REGISTRY_PATH } from "./bindings/constants.ts";

// Bounds changes are left out: every animation frame sends them.
// deno-fmt-ignore
const EVENTS = [
  "object:state-changed", "object:children-changed", "object:property-change", "object:text-changed",
  "object:text-caret-moved", "object:text-selection-changed", "object:selection-changed", "object:model-changed",
  "object:active-descendant-changed", "object:visible-data-changed", "object:row-inserted", "object:row-deleted",
  "window:", "document:",
];

/** Every app on the desktop works to send events while anyone has asked for them, so the request lapses. */
const LINGER_MS = 60_000;

interface Interest {
  registered: Promise<unknown>;
  watchers: number;
  lapse?: ReturnType<typeof setTimeout>;
}

const interests = new WeakMap<Connection, Interest>();

function requests(member: string): MethodCall[] {
  const registry = { destination: REGISTRY_NAME, path: REGISTRY_PATH, interface: REGISTRY_NAME, member };
  return EVENTS.map((event) =>
    member === "RegisterEvent"
      ? { ...registry, signature: "sass", args: [event, [], ""] }
      : { ...registry, signature: "s", args: [event] }
  );
}

/** Calls `listener` on each signal that the rule selects, having asked apps to send them. */
export async function watchEvents(
  bus: Connection,
  rules: readonly MatchRule[],
  listener: (signal: Message) => void,
  deadline: Deadline,
): Promise<Disposable> {
  const interest: Interest = interests.get(bus) ??
    { watchers: 0, registered: Promise.allSettled(requests("RegisterEvent").map((call) => bus.call(call, deadline))) };
  interests.set(bus, interest);
  clearTimeout(interest.lapse);
  interest.watchers++;
  const subscriptions = await Promise.allSettled(rules.map((rule) => bus.subscribe(rule, listener, deadline)));
  await interest.registered;
  let disposed = false;
  return {
    [Symbol.dispose]: () => {
      if (disposed) return;
      disposed = true;
      for (const result of subscriptions) if (result.status === "fulfilled") result.value[Symbol.dispose]();
      if (--interest.watchers > 0) return;
      interest.lapse = setTimeout(() => {
        interests.delete(bus);
        for (const call of requests("DeregisterEvent")) bus.notify(call);
      }, LINGER_MS);
      Deno.unrefTimer(interest.lapse);
    },
  };
}
