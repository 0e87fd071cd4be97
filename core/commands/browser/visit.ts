import { z } from "zod";
import type { OpenRequest, PlanFor, Tab, Visit } from "../../../platform/browser.ts";
import type { Change } from "../../actions/change.ts";
import { FocusKeeper } from "../../actions/focus.ts";
import { applyChange } from "../../actions/pipeline.ts";
import type { ActionResult } from "../../actions/result.ts";
import { optionalText } from "../../args.ts";
import type { Call } from "../../call.ts";
import { Guards } from "../../guards/guards.ts";
import { attend } from "../../scope.ts";
import { parseAddress } from "./address.ts";

export const urlArg = z.string().max(32_768).describe("An http, https or file address");
export const profileArg = optionalText("A named set of logins; by default the attached browser, else `default`");

export interface TabRecord {
  /** Serves as `--window-id`. */
  id: string;
  title?: string;
  url?: string;
  app_name: string;
  pid: number;
  profile?: string;
}

export interface VisitResult extends ActionResult {
  tab: TabRecord;
  loaded: boolean;
  http_status?: number;
  warning?: string;
}

export function tabRecord(call: Call, { window, url, profile }: Tab): TabRecord {
  const content = call.engine.service(Guards).allows(call, "read", window) ? { title: window.title, url } : {};
  return { id: window.id, ...content, app_name: window.appName, pid: window.pid, profile };
}

/** A file address shows the agent any file of the person's, which is as much as a shell would. */
export function permittedUrl(call: Call, text: string): string {
  const url = parseAddress(text);
  if (url.protocol === "file:") call.require("shell");
  return url.href;
}

export async function applyVisit(call: Call, plan: PlanFor<Visit>, rest: Partial<Change>): Promise<VisitResult> {
  const result = await applyChange(call, {
    route: "system",
    ...rest,
    plan: {
      ...plan,
      deliver: (deadline) => plan.deliver(deadline).then(() => void attend(call, plan.outcome().tab.window)),
    },
    verify: () =>
      Promise.resolve(
        plan.outcome().loaded
          ? { outcome: "verified", details: { verification_scope: "page_loaded" } }
          : { outcome: "unverified", reason: "insufficient_evidence" },
      ),
  });
  const { tab, loaded, httpStatus, warning } = plan.outcome();
  return { ...result, tab: tabRecord(call, tab), loaded, http_status: httpStatus, warning };
}

export async function openTab(
  call: Call,
  args: { url: string; profile?: string },
  show: OpenRequest["show"],
): Promise<VisitResult> {
  const request = { url: permittedUrl(call, args.url), profile: args.profile, show, env: call.origin.env };
  const plan = await call.engine.browser.planOpen(request, call.deadline);
  // Some window managers focus every new window, whatever it asks for.
  const keeper = show === "background" ? await FocusKeeper.start(call) : undefined;
  const result = await applyVisit(call, plan, { keepsFocus: show === "front" });
  return await keeper?.restore(({ pid }) => pid === result.tab.pid) ? { ...result, focus_restored: true } : result;
}
