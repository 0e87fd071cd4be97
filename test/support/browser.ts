import { join } from "node:path";
import type { Program } from "./program.ts";
import type { Sandbox } from "./sandbox.ts";

export type Browser = "chromium" | "firefox";

// deno-fmt-ignore
export const CHROMIUM_FLAGS = [
  "--no-first-run", "--no-default-browser-check", "--disable-background-networking", "--disable-component-update",
  "--disable-sync", "--disable-quic", "--disable-gpu", "--disable-dev-shm-usage", "--disable-breakpad",
  "--disable-extensions", "--password-store=basic", "--test-type", "--window-size=1100,760",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
  // Chromium refuses to run as root with its sandbox on.
  ...(Deno.uid() === 0 ? ["--no-sandbox"] : []),
];

const FIREFOX_PREFERENCES = {
  "app.normandy.enabled": false,
  "app.update.enabled": false,
  "browser.aboutwelcome.enabled": false,
  "browser.newtabpage.enabled": false,
  "browser.preonboarding.enabled": false,
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "browser.shell.checkDefaultBrowser": false,
  "browser.startup.homepage_override.mstone": "ignore",
  "browser.translations.enable": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "dom.ipc.processPrelaunch.enabled": false,
  "dom.push.connection.enabled": false,
  "extensions.update.enabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  // With no name look-ups, only the loopback address that the tests serve on can be reached.
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "security.sandbox.warn_unprivileged_namespaces": false,
  "signon.rememberSignons": false,
  "termsofuse.bypassNotification": true,
  "toolkit.telemetry.enabled": false,
};

export interface BrowserOptions {
  args?: string[];
  env?: Record<string, string>;
}

export function openBrowser(sandbox: Sandbox, browser: Browser, url: string, options: BrowserOptions = {}): Program {
  const profile = Deno.makeTempDirSync({ dir: sandbox.dir, prefix: browser });
  const { args = [] } = options;
  const env = { ACCESSIBILITY_ENABLED: "1", GNOME_ACCESSIBILITY: "1", TMPDIR: sandbox.dir, ...options.env };
  if (browser === "chromium") {
    return sandbox.spawn(["chromium", ...CHROMIUM_FLAGS, `--user-data-dir=${profile}`, ...args, url], { env });
  }
  const lines = Object.entries(FIREFOX_PREFERENCES).map(([key, value]) =>
    `user_pref("${key}", ${JSON.stringify(value)});\n`
  );
  Deno.writeTextFileSync(join(profile, "user.js"), lines.join(""));
  const size = ["--width", "1100", "--height", "760"];
  return sandbox.spawn(["firefox-esr", "--no-remote", "--profile", profile, ...size, ...args, url], { env });
}
