/** Toasts, read from the shell's own windows: the API that lists them is open to packaged apps alone. */
import type { Deadline } from "../deadline.ts";
import { DesktopError, ignoring } from "../errors.ts";
import { flatten, releaseTree, type UiNode } from "../node.ts";
import type { Plan } from "../plan.ts";
import type { Notification, Notifications } from "../shell.ts";
import type { TreeProvider } from "../tree.ts";
import type { WindowInfo, Windows } from "../windows.ts";
import * as win from "./bindings/constants.ts";
import { shell32, user32 } from "./bindings/libraries.ts";
import { NOTIFYICONDATAW } from "./bindings/structs.ts";
import { createWindow } from "./message_loop.ts";

interface Toast extends Notification {
  buttons: UiNode[];
  dismiss: UiNode | undefined;
}

const MAX_NODES = 3000;
/** A balloon goes when its icon does. */
const ICON_MS = 15_000;

function withId(nodes: readonly UiNode[], id: RegExp): UiNode[] {
  return nodes.filter(({ nativeId }) => id.test(nativeId?.value ?? ""));
}

/** The Action Center groups toasts under their app's name; one that is showing names its sender itself. */
function toastsIn(node: UiNode, group = ""): Toast[] {
  const parts = flatten(node);
  const titles = withId(parts, /^Title(Text)?$/);
  const isToast = node.states.has("item") || /ToastView$/.test(node.nativeId?.value ?? "");
  if (!isToast || titles.length === 0) {
    return node.children.flatMap((child) => toastsIn(child, node.role === "group" && node.name || group));
  }
  const buttons = withId(parts, /^VerbButton$/);
  return [{
    id: node.handle.key,
    appName: withId(parts, /^SenderName$/)[0]?.name ?? group,
    title: titles[0]!.name,
    body: withId(parts, /^(MessageText\d?|Content)$/).map(({ name }) => name).join("\n") || undefined,
    actions: buttons.map(({ name }) => name),
    buttons,
    dismiss: withId(parts, /^DismissButton$/)[0],
  }];
}

export class WindowsNotifications implements Notifications {
  /** `hosts` gives the shell's open notification windows. */
  constructor(
    private readonly provider: TreeProvider,
    private readonly windows: Windows,
    private readonly hosts: () => WindowInfo[],
  ) {}

  async list(deadline: Deadline): ReturnType<Notifications["list"]> {
    const notifications: Notification[] = [];
    const hosts = this.hosts();
    for (const window of hosts) {
      await this.#withToasts(window, deadline, (toasts) => {
        notifications.push(
          ...toasts.map(({ id, appName, title, body, actions }) => ({ id, appName, title, body, actions })),
        );
      });
    }
    return { notifications, complete: hosts.some(({ focused }) => focused) };
  }

  planDismiss({ id }: Notification, deadline: Deadline): Promise<Plan> {
    return this.#planPress(id, "a button to dismiss it", ({ dismiss }) => dismiss, deadline);
  }

  planAction({ id }: Notification, label: string, deadline: Deadline): Promise<Plan> {
    return this.#planPress(
      id,
      `a button ${JSON.stringify(label)}`,
      ({ buttons }) => buttons.find(({ name }) => name === label),
      deadline,
    );
  }

  watch(listener: () => void, deadline: Deadline): Promise<Disposable> {
    return this.windows.watch(listener, deadline);
  }

  async post(title: string, body: string, deadline: Deadline): Promise<void> {
    const window = createWindow();
    const icon = NOTIFYICONDATAW.create({
      hWnd: window.hwnd,
      uFlags: win.NIF_ICON | win.NIF_TIP | win.NIF_INFO,
      hIcon: user32().LoadIconW(0n, win.IDI_INFORMATION),
      szTip: "agent-desktop",
      szInfoTitle: title,
      szInfo: body || title,
    });
    const remove = (): Promise<unknown> =>
      shell32().Shell_NotifyIconW(win.NIM_DELETE, icon).finally(() => window[Symbol.dispose]());
    Deno.unrefTimer(setTimeout(remove, ICON_MS));
    if (await deadline.race(shell32().Shell_NotifyIconW(win.NIM_ADD, icon), "showing a notification")) return;
    throw new DesktopError("PLATFORM_NOT_SUPPORTED", "This session has no taskbar to show a notification on");
  }

  async #withToasts<T>(
    window: WindowInfo,
    deadline: Deadline,
    use: (toasts: Toast[]) => T | Promise<T>,
  ): Promise<T | undefined> {
    const read = await this.provider.read(window, { extent: "all", maxNodes: MAX_NODES }, deadline).catch(
      ignoring("WINDOW_NOT_FOUND"),
    );
    try {
      return read && await use(toastsIn(read.root));
    } finally {
      if (read) releaseTree(read.root);
    }
  }

  /** A plan holds nothing, so the button is looked up now, to refuse early, and again to press it. */
  async #planPress(
    id: string,
    wanted: string,
    pick: (toast: Toast) => UiNode | undefined,
    deadline: Deadline,
  ): Promise<Plan> {
    const withButton = async (deadline: Deadline, use: (plan: Plan) => unknown): Promise<void> => {
      for (const window of this.hosts()) {
        const found = await this.#withToasts(window, deadline, async (toasts) => {
          const toast = toasts.find((toast) => toast.id === id);
          if (!toast) return false;
          const button = pick(toast);
          const plan = button && await this.provider.plan(window, button, { kind: "click" }, deadline);
          if (!plan) {
            throw new DesktopError("ACTION_NOT_SUPPORTED", `The notification does not show ${wanted}`, {
              delivery: "not_delivered",
            });
          }
          await use(plan);
          return true;
        });
        if (found) return;
      }
      throw new DesktopError("NOTIFICATION_NOT_FOUND", "The notification is no longer showing", {
        suggestion: "agent-desktop --headed open-system-surface --surface action-center",
        delivery: "not_delivered",
      });
    };
    await withButton(deadline, () => {});
    return {
      label: "uia.Invoke.Invoke",
      deliver: (deadline) => withButton(deadline, (plan) => plan.deliver(deadline)),
    };
  }
}
