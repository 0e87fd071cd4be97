import { DesktopError } from "../../errors.ts";
import type { WindowInfo } from "../../windows.ts";
import { executableOf } from "../process.ts";

export interface Advice {
  message: string;
  suggestion: string;
}

function quoted(word: string): string {
  return /^[\w.@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function hasFileBeside(pid: number, name: string): boolean {
  try {
    return Deno.statSync(executableOf(pid)?.replace(/[^/]*$/, name) ?? "").isFile;
  } catch {
    return false;
  }
}

function restart({ appName }: WindowInfo): string {
  return `agent-desktop close-app ${quoted(appName)} && agent-desktop launch ${quoted(appName)}`;
}

/** Why a window has no tree at all. The remedy is only ever suggested: a restart can lose the person's work. */
export function noTree(window: WindowInfo): DesktopError {
  const { appName, pid, id } = window;
  const { message, suggestion }: Advice = hasFileBeside(pid, "resources.pak")
    ? {
      message: `${appName} is built on Chromium and was started with accessibility off, which only a restart changes`,
      suggestion: restart(window),
    }
    : {
      message:
        `${appName} exposes no accessibility tree for this window: accessibility is off, or its toolkit has none`,
      suggestion:
        `agent-desktop permissions --request turns it on for the desktop. If the tree stays empty: ${
          restart(window)
        }. ` +
        `To work from a picture: agent-desktop screenshot --window-id ${id}`,
    };
  return new DesktopError("ACTION_NOT_SUPPORTED", message, {
    suggestion,
    details: { kind: "window_without_accessibility_element", window_id: id },
  });
}

export function emptyPage(window: WindowInfo): Advice {
  return {
    message:
      `${window.appName} shows a page and exposes nothing in it. If the page is not blank, its accessibility is off`,
    suggestion: restart(window),
  };
}

export function emptyWindow({ appName, id }: WindowInfo): Advice {
  return {
    message: `${appName} exposes nothing inside this window: it may draw its own controls`,
    suggestion: `agent-desktop screenshot --window-id ${id}`,
  };
}
