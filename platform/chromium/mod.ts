import { join } from "node:path";
import type { Browser } from "../browser.ts";
import type { Deadline } from "../deadline.ts";
import { namesIn } from "../files.ts";
import type { Host, Platform } from "../platform.ts";
import type { ChromiumBrowser } from "./browser.ts";
import type { Fleet } from "./fleet.ts";
import { isTabWindow } from "./tab.ts";

/**
 * The same desktop, with the tabs of connected browsers among its windows. The code that speaks the DevTools protocol
 * is loaded when the first browser is, and until then every call goes straight to `native`.
 */
export function withDevTools(native: Platform, host: Host): { platform: Platform; browser: Browser } {
  const desktop = `${Deno.env.get("WAYLAND_DISPLAY") ?? ""}${Deno.env.get("DISPLAY") ?? ""}`.replace(/\W/g, "_");
  const endpointFolder = join(host.stateRoot, "browser", "endpoints", `desktop${desktop}`);
  const watchers = new Set<() => void>();
  let loading: Promise<ChromiumBrowser> | undefined;
  let loaded: ChromiumBrowser | undefined;
  let records: string[] | undefined;

  const recorded = (): string[] => records ??= namesIn(endpointFolder);
  const load = (): Promise<ChromiumBrowser> =>
    loading ??= import("./browser.ts").then(async ({ ChromiumBrowser }) => {
      const browser = new ChromiumBrowser(native, host, endpointFolder, () => watchers.forEach((watcher) => watcher()));
      await browser.rejoin(recorded());
      return loaded = browser;
    });
  const connected = async (): Promise<Fleet | undefined> => {
    const fleet = (loaded ?? (recorded().length > 0 ? await load() : undefined))?.fleet;
    return fleet?.instances.size ? fleet : undefined;
  };
  const listedId = async (id: string | undefined, deadline: Deadline): Promise<string | undefined> =>
    loaded?.fleet.instances.size ? await loaded.fleet.listedId(id, deadline) : id;

  const platform = overriding(native, {
    apps: overriding(native.apps, {
      list: async (deadline) => await (await connected())?.apps(deadline) ?? native.apps.list(deadline),
      processState: (pid, instance) =>
        loaded?.fleet.processState(pid, instance) ?? native.apps.processState(pid, instance),
    }),
    windows: overriding(native.windows, {
      list: async (query, deadline) =>
        await (await connected() ?? (query.id ? loaded?.fleet : undefined))?.windows(query, deadline) ??
          native.windows.list(query, deadline),
      focusedId: async (deadline) => listedId(await native.windows.focusedId(deadline), deadline),
      idAt: async (point, deadline) => listedId(await native.windows.idAt(point, deadline), deadline),
      plan: (window, change, deadline) =>
        isTabWindow(window)
          ? loaded!.planTabChange(window, change, deadline)
          : native.windows.plan(window, change, deadline),
      async watch(listener, deadline) {
        const fleet = await connected();
        const watching = await native.windows.watch(listener, deadline).catch((thrown) => {
          if (!fleet) throw thrown;
        });
        const watcher = (): void => listener();
        watchers.add(watcher);
        return {
          [Symbol.dispose]() {
            watchers.delete(watcher);
            watching?.[Symbol.dispose]();
          },
        };
      },
    }),
    display: overriding(native.display, {
      captureWindow: async (window, deadline) =>
        isTabWindow(window)
          ? (await import("./capture.ts")).captureTab(window, deadline)
          : native.display.captureWindow(window, deadline),
    }),
    async close() {
      await loaded?.close();
      await native.close();
    },
  });

  const browser: Browser = {
    prepareEndpoint: async (port, args) => (await load()).prepareEndpoint(port, args),
    tabs: async (deadline) => await connected() ? loaded!.tabs(deadline) : [],
    planOpen: async (request) => (await load()).planOpen(request),
    planGoto: async (window, url) => (await load()).planGoto(window, url),
    planClose: async (profile) => (await load()).planClose(profile),
    planAttach: async (request) => (await load()).planAttach(request),
    planUpload: async (window, node, paths, deadline) => (await load()).planUpload(window, node, paths, deadline),
  };
  return { platform, browser };
}

/** Unlike a spread, this keeps the getters and the `this` of a part that is a class's instance. */
function overriding<Part extends object>(part: Part, overrides: Partial<Part>): Part {
  return new Proxy(part, {
    get(_, name) {
      const value = overrides[name as keyof Part] ?? part[name as keyof Part];
      return typeof value === "function" ? value.bind(part) : value;
    },
  });
}
