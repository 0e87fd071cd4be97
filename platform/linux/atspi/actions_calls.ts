import type { Deadline } from "../../deadline.ts";
import { DesktopError, elementGone } from "../../errors.ts";
import type { Plan } from "../../plan.ts";
import { isDBusError, type MethodCall, PROPERTIES, Variant } from "../dbus/mod.ts";
import { type Accessible, type Method, refused } from "./accessible.ts";
import { Element } from "./element.ts";
import { span } from "./tables.ts";

const MAX_ACTIONS = 32;

/** Sends one call that changes something. A reply of false is the app's refusal. */
export async function send(object: Accessible, request: MethodCall, deadline: Deadline): Promise<void> {
  let reply: unknown[] | undefined;
  try {
    reply = await object.app.invoke(request, deadline);
  } catch (thrown) {
    if (!isDBusError(thrown)) throw thrown;
    const { errorName } = thrown;
    // An app that quits in its handler sends no reply.
    if (isDBusError(thrown, "NoReply", "Disconnected")) return;
    if (isDBusError(thrown, "UnknownObject", "ServiceUnknown", "FileNotFound", "NoServer")) {
      throw elementGone("the app no longer has it", errorName).with({ delivery: "not_delivered" });
    }
    throw new DesktopError("ACTION_FAILED", `The app rejected ${request.member}`, { platformDetail: errorName });
  }
  if (reply?.[0] === false) throw new DesktopError("ACTION_FAILED", `The app declined ${request.member}`);
}

export function callPlan(object: Accessible, method: Method, signature?: string, ...args: unknown[]): Plan {
  const request = object.request(method, signature, args);
  return { label: `atspi.${request.member}`, deliver: (deadline) => send(object, request, deadline) };
}

export function valuePlan(object: Accessible, value: number): Plan {
  const args = ["org.a11y.atspi.Value", "CurrentValue", new Variant("d", value)];
  const request = { ...object.request("Value.Set", "ssv", args), interface: PROPERTIES };
  return { label: "atspi.SetCurrentValue", deliver: (deadline) => send(object, request, deadline) };
}

export async function valueRange(
  object: Accessible,
  deadline: Deadline,
): Promise<[min: number, current: number, max: number] | undefined> {
  const value = (name: string): Promise<number> => object.property<number>(`Value.${name}Value`, deadline);
  return await Promise.all([value("Minimum"), value("Current"), value("Maximum")]).catch(refused);
}

/** The first of these actions that it has. `Action.GetActions` aborts some apps, so they are named one by one. */
export async function namedAction(
  target: Element | Accessible,
  wanted: readonly string[],
  deadline: Deadline,
): Promise<Plan | undefined> {
  const object = target instanceof Element ? await target.live(deadline) : target;
  const count = await object.property<number>("Action.NActions", deadline).catch(refused) ?? 0;
  const names = await Promise.all(
    span(0, Math.min(count, MAX_ACTIONS)).map(async (index) =>
      (await object.get<string>("Action.GetName", "s", deadline, "i", index).catch(refused))?.toLowerCase()
    ),
  );
  const name = wanted.find((each) => names.includes(each));
  return name === undefined ? undefined : callPlan(object, "Action.DoAction", "i", names.indexOf(name));
}
