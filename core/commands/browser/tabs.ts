import { applyChange } from "../../actions/pipeline.ts";
import { skipped, type Verdict } from "../../actions/result.ts";
import { flag, optionalText, scopeArgs, timeoutArg } from "../../args.ts";
import { defineChange, defineCommand } from "../../command.ts";
import { quote } from "../../render.ts";
import { resolveWindow } from "../../scope.ts";
import { applyVisit, openTab, permittedUrl, profileArg, type TabRecord, tabRecord, urlArg } from "./visit.ts";

export const open = defineChange({
  name: "browser open",
  summary: "Open a page in a new tab of a browser whose logins last, without taking the focus",
  capability: "browser",
  args: {
    url: urlArg,
    profile: profileArg,
    headless: flag("Start the browser with no window"),
    ...timeoutArg(45_000),
  },
  positionals: ["url"],
  run: (call, args) => openTab(call, args, args.headless ? "headless" : "background"),
});

export const goto = defineChange({
  name: "browser goto",
  summary: "Load another address in a tab",
  capability: "browser",
  args: { url: urlArg, ...scopeArgs, ...timeoutArg(30_000) },
  positionals: ["url"],
  async run(call, args) {
    const url = permittedUrl(call, args.url);
    const window = await resolveWindow(call, args, "last");
    const plan = await call.engine.browser.planGoto(window, url, call.deadline);
    return await applyVisit(call, plan, { window, effect: { kind: "motion" } });
  },
});

export const tabs = defineCommand({
  name: "browser tabs",
  summary: "List the tabs that can be read and operated; their ids serve as --window-id",
  capability: "browser",
  args: timeoutArg(5000),
  run: async (call) => ({ tabs: (await call.engine.browser.tabs(call.deadline)).map((tab) => tabRecord(call, tab)) }),
  text: ({ tabs }: { tabs: TabRecord[] }) =>
    tabs.map(({ id, title = "", url = "" }) => `${id} ${quote(title)} ${quote(url)}`).join("\n") || "No tabs",
});

export const close = defineChange({
  name: "browser close",
  summary: "Quit a profile's browser, keeping its logins, or let go of an attached one; close-window closes one tab",
  capability: "browser",
  args: { profile: optionalText("Which one, if several are open"), ...timeoutArg(20_000) },
  async run(call, args) {
    const plan = await call.engine.browser.planClose(args.profile, call.deadline);
    if (!plan) return skipped(call.command.name, "not open");
    return { ...await applyChange(call, { route: "system", plan, verify: connectionChanged }), ...plan.outcome() };
  },
});

export const attach = defineChange({
  name: "browser attach",
  summary: "Join the person's everyday browser, with its logins, once they have allowed debugging in it",
  capability: "browser",
  args: {
    user_data_dir: optionalText("The browser's data folder, if it is not the usual one"),
    ...timeoutArg(60_000),
  },
  async run(call, args) {
    const { browser } = call.engine;
    const dataDir = args.user_data_dir === undefined ? undefined : call.path(args.user_data_dir);
    const plan = await browser.planAttach({ dataDir, env: call.origin.env }, call.deadline);
    const result = await applyChange(call, { route: "system", plan, verify: connectionChanged });
    const { product, pid } = plan.outcome();
    const own = (await browser.tabs(call.deadline)).filter(({ window }) => window.pid === pid);
    return { ...result, product, pid, tabs: own.map((tab) => tabRecord(call, tab)) };
  },
});

/** These plans resolve only once the browser has answered, or has gone. */
function connectionChanged(): Promise<Verdict> {
  return Promise.resolve({ outcome: "verified", details: { verification_scope: "connection" } });
}
