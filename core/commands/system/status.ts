import { about } from "../../about.ts";
import { defineCommand, defineStandalone } from "../../command.ts";
import type { Call } from "../../call.ts";
import { BUILD } from "../../daemon/address.ts";
import { namespaceOf } from "../../refs/snapshots.ts";
import { supportedSurfaces } from "../../surfaces.ts";
import { VERSION } from "../../version.ts";
import { Sessions } from "../../sessions/sessions.ts";

export const version = defineStandalone({
  name: "version",
  summary: "Show the version",
  args: {},
  run: about,
});

export const status = defineCommand({
  name: "status",
  summary: "Show what this desktop allows, and the present session",
  capability: "none",
  args: {},
  async run(call) {
    const { engine, platform, globals, deadline } = call;
    const [permissions, findings] = await Promise.all([
      platform.system.permissions(false, deadline),
      platform.system.diagnose(deadline),
    ]);
    const { latest } = namespaceOf(call);
    const session = engine.service(Sessions).current(call);
    const exposure = engine.stateRoot.exposure();
    return {
      platform: platform.os,
      version: VERSION,
      permissions,
      supported_surfaces: permissions.accessibility.state === "denied" ? [] : supportedSurfaces(call),
      snapshot_id: latest?.id ?? null,
      ref_count: latest?.entries.size ?? null,
      session_id: globals.session ?? null,
      tracing: globals.trace !== undefined || session?.trace === "on",
      artifacts: session?.artifacts,
      state_root: engine.stateRoot.path,
      state_root_privacy: { ok: !exposure, error: exposure?.message },
      desktop: engine.desktopName,
      checks: findings,
    };
  },
});

function describeDaemon({ engine }: Call): { running: true; pid: number; socket: string } & Record<string, unknown> {
  return {
    running: true,
    pid: Deno.pid,
    socket: engine.address,
    version: VERSION,
    build: BUILD,
    desktop: engine.desktopName,
    uptime_ms: Date.now() - engine.lifetime.startedAt,
    memory_bytes: Deno.memoryUsage().rss,
  };
}

const daemonCommand = { capability: "none", args: {} } as const;

export const daemonStatus = defineCommand({
  ...daemonCommand,
  name: "daemon status",
  summary: "Show the daemon's pid, socket and memory, starting it if need be",
  isDefault: true,
  run: describeDaemon,
});

export const daemonStart = defineCommand({
  ...daemonCommand,
  name: "daemon start",
  summary: "Start the daemon; any other command does so too",
  run: describeDaemon,
});

export const daemonStop = defineCommand({
  ...daemonCommand,
  name: "daemon stop",
  summary: "Stop the daemon",
  async run({ engine }) {
    await engine.close();
    engine.lifetime.end();
    return { stopped: true, pid: Deno.pid };
  },
});
