import { join } from "node:path";
import {
  ATTACHED_PROFILE,
  type Attachment,
  type Browser,
  type Endpoint,
  type OpenRequest,
  type PlanFor,
  type PreparedEndpoint,
  type Tab,
  type Visit,
} from "../browser.ts";
import { Deadline } from "../deadline.ts";
import { DesktopError, ignoring, invalidArgs } from "../errors.ts";
import type { UiNode } from "../node.ts";
import type { Plan } from "../plan.ts";
import type { Host, Platform } from "../platform.ts";
import type { WindowChange, WindowInfo } from "../windows.ts";
import * as endpoints from "./endpoints.ts";
import { notDelivered, unlessRefused } from "./failures.ts";
import { Fleet } from "./fleet.ts";
import { everydayDataFolders } from "./installs.ts";
import type { Instance } from "./instance.ts";
import { navigate } from "./navigation.ts";
import { findProfile, LACKS_SANDBOX, type Profile, startBrowser, type Started } from "./profiles.ts";
import { readRecord, writeRecord } from "./store.ts";
import { elementOf, isTabWindow, type TabWindow } from "./tab.ts";
import { planUpload } from "./upload.ts";
import { planTabChange, tabId } from "./windows.ts";

const DEFAULT_PROFILE = "default";

/** `Browser`, with plain answers where nothing needs waiting for. */
export class ChromiumBrowser {
  readonly fleet: Fleet;
  readonly #started = new Map<string, Promise<Started & { instance: Instance }>>();

  constructor(
    private readonly native: Platform,
    private readonly host: Host,
    /** Holds one record for each app that was launched with an endpoint, since those outlive the daemon. */
    private readonly endpointFolder: string,
    changed: () => void,
  ) {
    this.fleet = new Fleet(native, changed);
  }

  async rejoin(files: readonly string[]): Promise<void> {
    await Promise.allSettled(files.map(async (file) => {
      const path = join(this.endpointFolder, file);
      const joined = await endpoints.joinAt(readRecord<endpoints.Address>(path)!, Deadline.after(2000))
        .catch(unlessRefused);
      if (joined) this.fleet.add(joined);
      else await Deno.remove(path);
    }));
  }

  prepareEndpoint(wanted: number, args: readonly string[]): PreparedEndpoint {
    const port = endpoints.reservePort(wanted, args);
    return {
      args: [`--remote-debugging-port=${port}`, ...args],
      connect: (pid, deadline) => this.#connect(port, pid, deadline),
    };
  }

  async #connect(port: number, pid: number, deadline: Deadline): Promise<Endpoint> {
    const address = await endpoints.awaitAddress(port, deadline);
    const joined = await endpoints.joinAt(address, deadline).catch(ignoring("ACTION_FAILED", "TIMEOUT"));
    if (!joined) throw endpoints.endpointUnavailable(port, "it does not speak the protocol");
    const server = joined.identity.pid;
    if (server !== pid && !this.native.system.processChain(server).some((ancestor) => ancestor.pid === pid)) {
      joined.connection.close();
      throw endpoints.endpointUnavailable(port, `process ${server}, which is not the app, answers there`);
    }
    this.fleet.add(joined);
    writeRecord(join(this.endpointFolder, `${port}.json`), address);
    return endpoints.endpointOf(address, joined.identity.product);
  }

  async tabs(deadline: Deadline): Promise<Tab[]> {
    const pids = [...this.fleet.instances].map(({ identity }) => identity.pid);
    if (pids.length === 0) return [];
    return (await this.fleet.windows({ pids }, deadline)).filter(isTabWindow).map(asTab);
  }

  planOpen({ url, profile: named, show, env }: OpenRequest): PlanFor<Visit> {
    const attached = (named ?? ATTACHED_PROFILE) === ATTACHED_PROFILE ? this.#running(ATTACHED_PROFILE) : undefined;
    if (named === ATTACHED_PROFILE && !attached) {
      throw invalidArgs("No browser is attached", { suggestion: "agent-desktop browser attach" });
    }
    if (attached && show === "headless") throw invalidArgs("The attached browser cannot be headless; pass --profile");
    const profile = attached
      ? undefined
      : findProfile(this.host.stateRoot, named ?? DEFAULT_PROFILE, this.native.os, env);
    return planFor("devtools.createTarget", async (deadline) => {
      const instance = attached ?? await this.#start(profile!, show, deadline).catch(notDelivered);
      const targetId = await instance.openTab(show === "front", deadline);
      const visit = await this.#visit(instance, targetId, url, deadline).catch((thrown) => {
        instance.connection.send("Target.closeTarget", { targetId }).catch(unlessRefused);
        throw thrown;
      });
      if (profile && LACKS_SANDBOX) visit.warning ??= "As root the browser runs without its sandbox";
      return visit;
    });
  }

  planGoto(window: WindowInfo, url: string): PlanFor<Visit> {
    const { instance, targetId } = needTab(window);
    return planFor("devtools.navigate", (deadline) => this.#visit(instance, targetId, url, deadline));
  }

  planClose(named: string | undefined): PlanFor<{ profile: string }> | undefined {
    const open = [...this.fleet.instances].flatMap(({ profile }) => profile ?? []);
    if (named === undefined && open.length > 1) {
      throw new DesktopError("AMBIGUOUS_TARGET", "Several profiles are open", {
        suggestion: `agent-desktop browser close --profile ${open[0]}`,
        details: { candidates: open },
      });
    }
    const profile = named ?? open[0];
    const instance = profile === undefined ? undefined : this.#running(profile);
    if (!instance) return undefined;
    return planFor(profile === ATTACHED_PROFILE ? "devtools.disconnect" : "devtools.quit", async (deadline) => {
      await (await this.#started.get(profile!))?.quit(deadline);
      instance.connection.close();
      return { profile: profile! };
    });
  }

  planAttach({ dataDir, env }: Parameters<Browser["planAttach"]>[0]): PlanFor<Attachment> {
    if (this.#running(ATTACHED_PROFILE)) {
      throw invalidArgs("A browser is attached already", { suggestion: "agent-desktop browser tabs" });
    }
    const folders = dataDir ? [dataDir] : everydayDataFolders(this.native.os, env);
    const addresses = folders.flatMap((folder) => endpoints.advertisedAddress(folder) ?? []);
    const notAllowed = new DesktopError("PERM_DENIED", "Found no running browser that allows debugging", {
      suggestion: "Ask the person to turn it on at chrome://inspect/#remote-debugging, and to allow the connection",
      details: { kind: "debugging_not_allowed", looked_in: folders },
      delivery: "not_delivered",
    });
    if (addresses.length === 0) throw notAllowed;
    return planFor("devtools.connect", async (deadline) => {
      for (const address of addresses) {
        const joined = await endpoints.joinAt(address, deadline).catch(unlessRefused).catch(notDelivered);
        if (!joined) continue;
        for (const twin of this.fleet.instances) {
          if (twin.identity.pid === joined.identity.pid) twin.connection.close();
        }
        this.#keep(joined, ATTACHED_PROFILE);
        return joined.identity;
      }
      throw notAllowed;
    });
  }

  planUpload(window: WindowInfo, node: UiNode, paths: readonly string[], deadline: Deadline): Promise<Plan> {
    return planUpload(needTab(window), elementOf(node), paths, deadline);
  }

  planTabChange(window: TabWindow, change: WindowChange, deadline: Deadline): Promise<Plan> {
    return planTabChange(this.native, window, change, deadline);
  }

  async close(): Promise<void> {
    const deadline = Deadline.after(5000);
    await Promise.allSettled([...this.#started.values()].map(async (started) => (await started).quit(deadline)));
    for (const { connection } of this.fleet.instances) connection.close();
  }

  #running(profile: string): Instance | undefined {
    return [...this.fleet.instances].find((instance) => instance.profile === profile);
  }

  /** A connection that a later daemon could not make again keeps this one up. */
  #keep(joined: endpoints.Joined, profile: string): Instance {
    const awake = this.host.stayAwake();
    joined.connection.closed.then(() => awake[Symbol.dispose]());
    return this.fleet.add(joined, profile);
  }

  async #start(profile: Profile, show: OpenRequest["show"], deadline: Deadline): Promise<Instance> {
    const { name } = profile;
    const displayless = this.native.os === "linux" && !Deno.env.get("DISPLAY") && !Deno.env.get("WAYLAND_DISPLAY");
    if (displayless && show === "front") throw new DesktopError("PLATFORM_NOT_SUPPORTED", "There is no display");
    let starting = this.#started.get(name);
    if (!starting) {
      starting = startBrowser(profile, show === "headless" || displayless, deadline)
        .then((started) => ({ ...started, instance: this.#keep(started, name) }));
      this.#started.set(name, starting);
      starting.then(({ connection }) => connection.closed, () => {}).then(() => this.#started.delete(name));
    }
    const { instance, identity: { headless } } = await deadline.race(starting, "starting the browser");
    if (show === (headless ? "front" : "headless")) {
      throw invalidArgs(`The profile "${name}" is open ${headless ? "with no window" : "in a window"} already`, {
        suggestion: `agent-desktop browser close --profile ${name}`,
      });
    }
    return instance;
  }

  async #visit(instance: Instance, targetId: string, url: string, deadline: Deadline): Promise<Visit> {
    const page = await instance.page(targetId, deadline);
    page.needRunning();
    instance.latest = targetId;
    const result = await navigate(page, url, deadline);
    const [window] = await this.fleet.windows({ id: tabId(targetId) }, deadline);
    if (!window) throw new DesktopError("WINDOW_NOT_FOUND", "The tab closed as it loaded");
    return { ...result, tab: asTab(window as TabWindow) };
  }
}

function asTab(window: TabWindow): Tab {
  return { window, url: window.url, profile: window.instance.profile };
}

function needTab(window: WindowInfo): TabWindow {
  if (isTabWindow(window)) return window;
  throw invalidArgs(`The window ${window.id} is not a browser tab`, { suggestion: "agent-desktop browser tabs" });
}

function planFor<Outcome>(
  label: string,
  run: (deadline: Deadline) => Promise<Outcome>,
): PlanFor<Outcome> {
  let outcome: Outcome;
  return {
    label,
    deliver: async (deadline) => void (outcome = await run(deadline)),
    outcome: () => outcome,
  };
}
