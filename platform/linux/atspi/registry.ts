import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import { BUS, Connection, isDBusError, LazyConnection, sessionBus } from "../dbus/mod.ts";
import { readProcess } from "../process.ts";
import { refused } from "./accessible.ts";
import { App } from "./app.ts";
import { type Reference, REGISTRY_NAME, ROOT_PATH } from "./bindings/constants.ts";

/** The service on the session bus that starts the accessibility bus and holds the desktop's switch for it. */
export const LAUNCHER = { destination: "org.a11y.Bus", path: "/org/a11y/bus" } as const;

/** How long an app is waited for, once, when its answer is only nice to have. */
const PATIENCE_MS = 400;

function noAccessibilityBus(thrown: unknown): never {
  if (!isDBusError(thrown)) throw thrown;
  throw new DesktopError("PLATFORM_NOT_SUPPORTED", "This session has no accessibility bus", {
    suggestion: "Install at-spi2-core, then check with: agent-desktop doctor",
    details: { kind: "no_accessibility_bus" },
    platformDetail: thrown.message,
  });
}

async function connect(deadline: Deadline): Promise<Connection> {
  let address = Deno.env.get("AT_SPI_BUS_ADDRESS");
  if (!address) {
    const request = { ...LAUNCHER, interface: "org.a11y.Bus", member: "GetAddress", returns: "s" };
    [address] = await (await sessionBus.get(deadline)).call<[string]>(request, deadline);
  }
  return await Connection.toBus(address, deadline);
}

/** The accessibility bus and the apps on it. */
export class Registry {
  readonly bus = new LazyConnection((deadline) => connect(deadline).catch(noAccessibilityBus));
  private readonly known = new Map<string, App>();
  private readonly overdue = new WeakSet<App>();

  /** Asks the registry and the bus, and no app. */
  async apps(deadline: Deadline): Promise<App[]> {
    const bus = await this.bus.get(deadline);
    const [references] = await bus.call<[Reference[]]>({
      destination: REGISTRY_NAME,
      path: ROOT_PATH,
      interface: "org.a11y.atspi.Accessible",
      member: "GetChildren",
      returns: "a(so)",
    }, deadline).catch(noAccessibilityBus);
    const names = new Set(references.map(([busName]) => busName));
    for (const [busName, app] of this.known) {
      if (app.bus === bus && names.has(busName)) continue;
      app.close();
      this.known.delete(busName);
    }
    const apps = await Promise.all([...names].map((name) => this.known.get(name) ?? this.meet(bus, name, deadline)));
    return apps.filter((app) => app !== undefined);
  }

  /** `ask`'s answer, or undefined when the app is slow. An app that has kept us waiting is not waited for again until it answers. */
  async ifPrompt<T>(app: App, ask: () => Promise<T>, deadline: Deadline): Promise<T | undefined> {
    if (this.overdue.has(app) || readProcess(app.pid)?.state === "stopped") return undefined;
    const answer = ask().catch(() => undefined);
    try {
      return await deadline.within(PATIENCE_MS).race(answer, "waiting for an app");
    } catch {
      this.overdue.add(app);
      void answer.then(() => this.overdue.delete(app));
      return undefined;
    }
  }

  /** Learns the names of those that answer promptly. */
  async introduce(apps: readonly App[], deadline: Deadline): Promise<void> {
    const strangers = apps.filter(({ name }) => name === undefined);
    await Promise.all(strangers.map((app) => this.ifPrompt(app, () => app.introduced(), deadline)));
  }

  close(): void {
    for (const app of this.known.values()) app.close();
    this.known.clear();
    this.bus.close();
  }

  private async meet(bus: Connection, busName: string, deadline: Deadline): Promise<App | undefined> {
    const request = { ...BUS, member: "GetConnectionUnixProcessID", signature: "s", args: [busName], returns: "u" };
    const reply = await bus.call<[number]>(request, deadline).catch(refused);
    if (reply && !this.known.has(busName)) this.known.set(busName, new App(bus, busName, reply[0]));
    return this.known.get(busName);
  }
}
