import type { Deadline } from "./deadline.ts";
import type { UiNode } from "./node.ts";
import type { Plan } from "./plan.ts";
import type { WindowInfo } from "./windows.ts";

/** The profile name of the person's everyday browser, once it is attached. */
export const ATTACHED_PROFILE = "attached";

/** `data.cdp` of `launch --cdp`. */
export interface Endpoint {
  port: number;
  http_endpoint: string;
  websocket_url: string;
  product: string;
}

export interface PreparedEndpoint {
  /** The whole argument list to launch with: the caller's, and the switch that opens the endpoint. */
  args: string[];
  /** Waits for the endpoint, proves that this process or its child serves it, and lists its pages as windows. */
  connect(pid: number, deadline: Deadline): Promise<Endpoint>;
}

export interface Tab {
  window: WindowInfo;
  url: string;
  /** Absent for an app that was launched with an endpoint. */
  profile?: string;
}

export interface OpenRequest {
  url: string;
  /** Left out, it is the attached browser if there is one, else the profile `default`. */
  profile?: string;
  /** `background` is a window that takes no focus, `front` one that does, and `headless` none at all. */
  show: "background" | "front" | "headless";
  /** The caller's environment, in which the browser's program is looked for. */
  env: Readonly<Record<string, string>>;
}

export interface Visit {
  tab: Tab;
  /** False when the page was still loading as time ran out, or stopped at a dialog. */
  loaded: boolean;
  httpStatus?: number;
  warning?: string;
}

export interface Attachment {
  product: string;
  pid: number;
}

/** A plan whose delivery finds something out. `outcome` is for after `deliver` has resolved. */
export interface PlanFor<Outcome> extends Plan {
  outcome(): Outcome;
}

/** Browsers and other apps that are driven over a debugging protocol. Their tabs are windows of the `Platform`. */
export interface Browser {
  /**
   * Port 0 picks a free one. Throws INVALID_ARGS with kind `cdp_port_in_use` or `cdp_switch_conflict`; `connect` throws
   * ACTION_FAILED with kind `cdp_endpoint_unavailable`.
   */
  prepareEndpoint(port: number, args: readonly string[], deadline: Deadline): Promise<PreparedEndpoint>;
  tabs(deadline: Deadline): Promise<Tab[]>;
  /** Opens a new tab, and starts the profile's browser first if need be. */
  planOpen(request: OpenRequest, deadline: Deadline): Promise<PlanFor<Visit>>;
  /** Throws INVALID_ARGS when the window is not a tab. */
  planGoto(window: WindowInfo, url: string, deadline: Deadline): Promise<PlanFor<Visit>>;
  /** Quits a browser that `planOpen` started, and only lets go of an attached one. Undefined when none is open. */
  planClose(profile: string | undefined, deadline: Deadline): Promise<PlanFor<{ profile: string }> | undefined>;
  /** Joins a running browser that allows debugging: the one with this data folder, else any installed one. */
  planAttach(
    request: { dataDir?: string; env: Readonly<Record<string, string>> },
    deadline: Deadline,
  ): Promise<PlanFor<Attachment>>;
  /** Gives absolute paths to a file input, or to the chooser that a click on the element opens. */
  planUpload(window: WindowInfo, node: UiNode, paths: readonly string[], deadline: Deadline): Promise<Plan>;
}
