/**
 * Reads and operates desktop apps from Deno, Node or Bun. The work is done in the per-user daemon.
 *
 * ```ts ignore
 * using desktop = new AgentDesktop();
 * const { text } = await desktop.read({ app: "mousepad" });
 * await desktop.click({ ref_id: "button:Save" });
 * ```
 *
 * @module
 */
export { AgentDesktop, type CallOptions, CommandError, type DesktopOptions } from "./cli/library/client.ts";
export type { ArgsOf, CommandName, DataOf } from "./cli/library/methods.ts";
export type { ToolResult } from "./cli/mcp/results.ts";
export { desktopToolRules } from "./cli/mcp/rules.ts";
export { allDesktopTools, desktopRequest, type DesktopTool, desktopTools } from "./cli/mcp/tools.ts";
export type { Request } from "./core/daemon/protocol.ts";
export type { Disposition, Envelope, ErrorBody } from "./core/envelope.ts";
export type { Delivery, ErrorCode } from "./platform/errors.ts";
