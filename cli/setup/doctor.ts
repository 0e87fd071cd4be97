/** What works on this machine and what is missing. It runs in the caller's process, so it can judge the daemon too. */
import type { Globals } from "../../core/args.ts";
import { stateRootPath } from "../../core/daemon/address.ts";
import { callDaemon, type DaemonLink } from "../../core/daemon/client.ts";
import type { Answer, Origin } from "../../core/daemon/protocol.ts";
import { errorOf, failure, success } from "../../core/envelope.ts";
import { VERSION } from "../../core/version.ts";
import { DesktopError } from "../../platform/errors.ts";
import { failedCheck } from "../../platform/findings.ts";
import type { Finding, OsName, Permissions } from "../../platform/platform.ts";
import { loadDesktops } from "../back_end.ts";
import type { DoorContext } from "../door_command.ts";
import { daemonLink } from "../link.ts";
import { selfTest, type Send } from "./self_test.ts";

interface Status {
  platform: OsName;
  permissions: Permissions;
  checks: Finding[];
  state_root: string;
  state_root_privacy: { ok: boolean; error?: string };
}

function sender(link: DaemonLink, origin: Origin, globals: Globals): Send {
  return async <Data>(command: string, args = {}): Promise<Data> => {
    const { envelope } = await callDaemon(link, { origin, request: { command, args, globals } });
    if (envelope.ok) return envelope.data as Data;
    throw errorOf(envelope.error);
  };
}

function findingsOf({ checks, permissions, state_root, state_root_privacy: privacy }: Status): Finding[] {
  // On Linux a permission is only another name for a check that is already listed.
  const grants = Object.entries(permissions)
    .filter(([, { state, suggestion }]) =>
      state !== "not_required" && !checks.some((it) => !it.ok && it.suggestion === suggestion)
    )
    .map(([name, { state, suggestion }]) => ({
      check: `${name}_permission`,
      ok: state !== "denied",
      detail: state,
      suggestion,
    }));
  return [...checks, ...grants, { check: "state_root", ok: privacy.ok, detail: privacy.error ?? state_root }];
}

async function examine(send: Send): Promise<{ os?: OsName; checks: Finding[] }> {
  try {
    const status = await send<Status>("status");
    const policy = await send("policy check", { capability: "input" })
      .then(
        () => ({ check: "policy", ok: true, detail: "Input is granted" }),
        (thrown) => failedCheck("policy", thrown),
      );
    return {
      os: status.platform,
      checks: [{ check: "daemon", ok: true, detail: "It answers" }, ...findingsOf(status), policy],
    };
  } catch (thrown) {
    return { checks: [failedCheck("daemon", thrown)] };
  }
}

async function selfTestOnPrivateDesktop(send: Send, origin: Origin, globals: Globals): Promise<Finding[]> {
  const desktop = `self-test-${Deno.pid}`;
  try {
    await send("desktop start", { name: desktop });
    return await selfTest(sender(daemonLink({ desktop }), origin, { ...globals, desktop }), "linux");
  } catch (thrown) {
    return [failedCheck("private_desktop", thrown)];
  } finally {
    await send("desktop stop", { name: desktop, purge: true }).catch(() => {});
  }
}

function findingLines(findings: readonly (Finding & { skipped?: true })[]): string[] {
  return findings.flatMap(({ check, ok, skipped, detail, suggestion }) => [
    `${(skipped ? "skip" : ok ? "ok" : "FAIL").padEnd(5)} ${check}: ${detail}`,
    ...suggestion ? [`      Try: ${suggestion}`] : [],
  ]);
}

export async function doctor({ link, origin, globals }: DoorContext, withSelfTest: boolean): Promise<Answer> {
  const { env } = origin;
  // Keys reach some toolkits only with the focus, which is borrowed and given back.
  const send = sender(
    link,
    origin,
    globals.headed || globals.semantic_only ? globals : { ...globals, borrow_focus: true },
  );
  const { os, checks } = await examine(send);
  const hasNoDisplay = os === "linux" && !(globals.desktop ?? globals.socket) && !env.DISPLAY && !env.WAYLAND_DISPLAY;
  const privateDesktops = (await loadDesktops(stateRootPath(env)))?.diagnose(env);
  // With a display, they are an extra.
  if (privateDesktops) checks.push({ ...privateDesktops, ok: privateDesktops.ok || !hasNoDisplay });

  let tried: Finding[] | undefined;
  if (withSelfTest && os) {
    tried = await (hasNoDisplay ? selfTestOnPrivateDesktop(send, origin, globals) : selfTest(send, os));
  }
  const data = {
    version: VERSION,
    target: Deno.build.target,
    runtime: `Deno ${Deno.version.deno}`,
    healthy: checks.every(({ ok }) => ok),
    checks,
    self_test: tried,
  };
  const text = [
    `agent-desktop ${VERSION}, ${data.target}, ${data.runtime}`,
    ...findingLines(checks),
    ...tried ? ["", `Self-test${hasNoDisplay ? ", on a private desktop" : ""}`, ...findingLines(tried)] : [],
  ].join("\n");
  const failed = withSelfTest ? (tried ?? checks).find(({ ok }) => !ok) : undefined;
  if (!failed) return { envelope: success("doctor", data), text };
  const error = new DesktopError("ACTION_FAILED", `The self-test failed at ${failed.check}: ${failed.detail}`, {
    suggestion: failed.suggestion,
    details: { kind: "self_test_failed", ...data },
  });
  return { envelope: failure("doctor", error), text };
}
