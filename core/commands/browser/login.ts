import type { Deadline } from "../../../platform/deadline.ts";
import { DesktopError, ignoring, invalidArgs } from "../../../platform/errors.ts";
import type { WindowInfo } from "../../../platform/windows.ts";
import { flag, optionalText, scopeArgs, timeoutArg } from "../../args.ts";
import type { Call } from "../../call.ts";
import { defineChange, defineCommand } from "../../command.ts";
import { until } from "../../conditions/until.ts";
import { disposition } from "../../envelope.ts";
import { refresh, resolveWindow } from "../../scope.ts";
import { parseSelector, select, type Selector } from "../../tree/selector.ts";
import { observe } from "../../tree/view.ts";
import { judgeLogin, type Judgement } from "./sign_in.ts";
import { openTab, profileArg, urlArg } from "./visit.ts";

/** How long a page that shows no sign either way is given to draw one. */
const UNKNOWN_PATIENCE_MS = 1500;
const LOGIN_POLL_MS = 300;

const markerArgs = {
  signed_in: optionalText("A selector that matches only when signed in"),
  signed_out: optionalText("A selector that matches only when signed out"),
};

type Selectors = [signedIn: Selector | undefined, signedOut: Selector | undefined];

interface LoginReport extends Judgement {
  url?: string;
}

function selectorsOf({ signed_in, signed_out }: { signed_in?: string; signed_out?: string }): Selectors {
  return [signed_in, signed_out].map((text) => text === undefined ? undefined : parseSelector(text)) as Selectors;
}

async function inspect(call: Call, window: WindowInfo, selectors: Selectors, deadline: Deadline): Promise<LoginReport> {
  using view = await observe(call, window, { extent: "all", deadline });
  const page = view.nodes.find(({ role }) => role === "webarea");
  if (!page) return { state: "unknown", evidence: [] };
  await Promise.all([view.fill([page], ["url"]), view.fillValues()]);
  const [signedIn, signedOut] = selectors.map((selector) =>
    selector && select(view, selector).filter(({ states }) => !states.has("hidden"))
  );
  return { ...judgeLogin(page, { signedIn, signedOut }), url: page.url };
}

export const loginState = defineCommand({
  name: "browser login-state",
  summary: "Say whether a page is signed in, signed out or unknown, and by what evidence",
  capability: "browser",
  args: { ...markerArgs, require: flag("Fail unless it is signed in"), ...scopeArgs, ...timeoutArg(10_000) },
  async run(call, args) {
    const selectors = selectorsOf(args);
    const window = await resolveWindow(call, args, "last-or-focused");
    call.require("read", window);
    let report!: LoginReport;
    await until(call, { deadline: call.deadline.within(UNKNOWN_PATIENCE_MS) }, async () => {
      report = await inspect(call, window, selectors, call.deadline);
      return report.state !== "unknown" || undefined;
    });
    if (!args.require || report.state === "signed_in") return { ...report, window_id: window.id };
    throw new DesktopError("ACTION_FAILED", `The login state is ${report.state.replace("_", " ")}`, {
      suggestion: "agent-desktop browser login URL",
      details: { kind: "not_signed_in", ...report },
    });
  },
});

export const login = defineChange({
  name: "browser login",
  summary: "Show a page to the person, and wait until they have signed in or closed it",
  capability: "browser",
  args: { url: urlArg, profile: profileArg, ...markerArgs, ...timeoutArg(300_000) },
  positionals: ["url"],
  async run(call, args) {
    const selectors = selectorsOf(args);
    if (args.timeout_ms === 0) throw invalidArgs("A person needs some time to sign in; raise --timeout-ms");
    // Showing the page is what was asked for, so it needs no flag. The person's veto on losing the focus still holds.
    call.require("headed");
    const opened = await openTab(call, args, "front");
    const tab = call.window!;
    let report: LoginReport = { state: "unknown", evidence: [] };
    const ending = await until(call, { deadline: call.deadline, pollMs: LOGIN_POLL_MS }, async () => {
      const window = await refresh(call, tab);
      if (!window) return "closed";
      call.require("read", window);
      report = await inspect(call, window, selectors, call.deadline).catch(ignoring("WINDOW_NOT_FOUND")) ?? report;
      return report.state === "signed_in" ? "signed_in" : undefined;
    }).catch((thrown) => {
      throw DesktopError.from(thrown).with({ delivery: "delivered_unverified" });
    });
    if (ending === "signed_in") return { ...opened, ...report };
    if (ending === "closed") {
      return {
        ...opened,
        state: "unknown",
        evidence: [],
        closed: true,
        disposition: disposition("delivered_unverified"),
      };
    }
    throw new DesktopError("TIMEOUT", "The page did not show a sign-in in time; its tab is still open", {
      suggestion: `agent-desktop browser login-state --window-id ${tab.id}`,
      details: { kind: "wait_timeout", timeout_ms: args.timeout_ms, ...report },
      delivery: "delivered_unverified",
    });
  },
});
