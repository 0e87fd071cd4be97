import { servePage } from "../fixtures/serve.ts";
import { type Desktop, eventually, type Json, type Program } from "../support/mod.ts";
import { startOffice } from "../support/trees.ts";
import type { Client } from "./bench.ts";

export interface BenchApp {
  name: string;
  start(desktop: Desktop): Program;
  /** The name of a control that exists once the app has loaded. */
  landmark: string;
  /** Its toolkit does not keep the SHOWING state true. */
  neverShowing?: boolean;
}

/** 500 rows of ten elements. */
export function bigPage(): string {
  const row = (n: number): string =>
    `<tr><td><a href="#${n}">Order ${n}</a></td><td>Customer ${n}</td><td><input type="checkbox" aria-label="Paid ${n}"></td>` +
    `<td><input aria-label="Note ${n}"><button>Ship ${n}</button></td></tr>`;
  const rows = Array.from({ length: 500 }, (_, index) => row(index + 1)).join("");
  return `<!DOCTYPE html><html lang="en"><title>Orders</title><h1>Orders</h1><table role="table">${rows}</table>`;
}

function browse(desktop: Desktop, browser: "chromium" | "firefox", args: string[]): Program {
  const { url } = desktop.own(servePage(desktop.path("unused.json"), { "/orders": bigPage() }));
  return desktop.browser(browser, `${url}orders`, args);
}

export const APPS: BenchApp[] = [
  { name: "GTK 3 factory", start: (desktop) => desktop.spawn(["gtk3-widget-factory"]), landmark: "checkbutton" },
  {
    name: "GTK 4 factory",
    start: (desktop) => desktop.spawn(["gtk4-widget-factory"]),
    landmark: "checkbutton",
    neverShowing: true,
  },
  { name: "FeatherPad", start: (desktop) => desktop.spawn(["featherpad", "--standalone"]), landmark: "Save" },
  { name: "Writer", start: (desktop) => startOffice(desktop, "--writer"), landmark: "Bold" },
  {
    name: "Chromium",
    // The peers do not all wake its tree.
    start: (desktop) => browse(desktop, "chromium", ["--force-renderer-accessibility"]),
    landmark: "Ship 500",
  },
  { name: "Firefox", start: (desktop) => browse(desktop, "firefox", []), landmark: "Ship 500" },
];

/** The desktop's one window, once it holds the app's landmark. */
export function loadedWindow(client: Client, { landmark }: BenchApp): Promise<{ id: string; pid: number }> {
  return eventually(async () => {
    const windows: Json[] = await client.call("list-windows");
    for (const window of windows) {
      const { count } = await client.call("find", {
        window_id: window.id,
        name: landmark,
        count: true,
        timeout_ms: 30_000,
      });
      if (count > 0) return window;
    }
    throw new Error(`No "${landmark}" in ${JSON.stringify(windows)}`);
  });
}
