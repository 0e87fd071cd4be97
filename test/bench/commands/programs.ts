/** What starts, ends or talks to another program: apps, notifications and private desktops. */
import { eventually, until } from "../../support/mod.ts";
import type { Input, Stage } from "./timings.ts";

const [SMALL_APP, LARGE_APP] = ["gtk3-demo-application", "gtk3-widget-factory"];

async function timeApps({ desktop, call, timings }: Stage): Promise<void> {
  const close = (app: string): Promise<unknown> => call("close-app", { app, force: true }).catch(() => {});
  for (const app of [SMALL_APP, LARGE_APP]) {
    await timings.add("launch", { label: app, args: { app }, before: () => close(app) });
    await timings.add("close-app", { label: app, args: { app }, before: () => call("launch", { app }) });
  }
  const app = SMALL_APP;
  await timings.add("close-window", { label: app, args: { app }, before: () => call("launch", { app }) });

  const entries = `${desktop.env.XDG_DATA_HOME}/applications`;
  Deno.mkdirSync(entries, { recursive: true });
  Deno.writeTextFileSync(`${entries}/viewer.desktop`, `[Desktop Entry]\nType=Application\nName=Viewer\nExec=${app}\n`);
  Deno.writeTextFileSync(
    `${desktop.env.XDG_CONFIG_HOME}/mimeapps.list`,
    "[Default Applications]\ntext/plain=viewer.desktop\n",
  );
  Deno.writeTextFileSync(desktop.path("note.txt"), "A note\n");
  await timings.add("open", { label: `a file, in ${app}`, args: { target: "note.txt" }, before: () => close(app) });
}

async function timeShell({ desktop, call, timings }: Stage): Promise<void> {
  desktop.spawn(["dunst"]);
  await desktop.output("gdbus", "wait", "--session", "--timeout", 60, "org.freedesktop.Notifications");
  const count = async (): Promise<number> => (await call("list-notifications", { limit: 0 })).notifications.length;
  let serial = 0;
  const showing = (wanted: number, args = {}): Input => ({
    label: `${wanted} shown`,
    args,
    async before() {
      for (let have = await count(); have < wanted; have++) {
        desktop.spawn(["notify-send", "--expire-time=0", "--app-name=Mail", "-A", "default=Open", `Mail ${serial++}`]);
      }
      await until("the notifications", async () => await count() >= wanted);
    },
  });
  const newest = { index: 1, expected_app: "Mail" };
  await timings.add("notification-action", showing(1, { ...newest, action: "Open" }));
  for (const wanted of [1, 15]) {
    await timings.add("list-notifications", showing(wanted));
    await timings.add("dismiss-notification", showing(wanted, newest));
    await timings.add("dismiss-all-notifications", showing(wanted));
  }
  desktop.spawn(["xfce4-panel", "--disable-wm-check"], { env: { XFCE_PANEL_MIGRATE_DEFAULT: "1" } });
  await eventually(() => call("open-system-surface", { surface: "taskbar" }));
  await timings.add("open-system-surface", { label: "a panel that is open", args: { surface: "taskbar" } });
}

async function timeDesktops({ call, timings }: Stage): Promise<void> {
  const name = "other";
  const stop = (): Promise<unknown> => call("desktop stop", { name }).catch(() => {});
  try {
    await timings.add("desktop start", { label: "full HD", args: { name }, before: stop });
    await timings.add("desktop list", { label: "two desktops" });
    await timings.add("desktop exec", { label: "`true`", args: { name, command: ["true"] } }, {
      label: "600 kB of output",
      args: { name, command: ["seq", "100000"] },
    });
    await timings.add("desktop stop", {
      label: "no apps",
      args: { name },
      before: () => call("desktop start", { name }),
    });
  } finally {
    await stop();
  }
}

export default async function (stage: Stage): Promise<void> {
  await timeApps(stage);
  await timeDesktops(stage);
  await timeShell(stage);
}
