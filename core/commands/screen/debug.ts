import { dirname } from "node:path";
import { Deadline } from "../../../platform/deadline.ts";
import { DesktopError, invalidArgs } from "../../../platform/errors.ts";
import { replaceFile } from "../../../platform/files.ts";
import type { UiNode } from "../../../platform/node.ts";
import type { WindowInfo } from "../../../platform/windows.ts";
import type { Call } from "../../call.ts";
import { resolveElement } from "../../element.ts";
import { namespaceOf, Snapshot } from "../../refs/snapshots.ts";
import { quote } from "../../render.ts";
import { refresh } from "../../scope.ts";
import { observe, type View } from "../../tree/view.ts";
import type { Figure } from "./debug_page.ts";
import { boxesOf } from "./look.ts";

const FIGURE_MS = 5000;

function isThere(path: string): Promise<Deno.FileInfo | undefined> {
  return Deno.stat(path).catch(() => undefined);
}

async function checkedPath(call: Call): Promise<string> {
  const { command: { name }, args, globals: { debug, screenshot } } = call;
  if (!debug || screenshot === undefined) throw invalidArgs("--debug and --screenshot need each other");
  if (name !== "click" && (name !== "snapshot" || (args.surface ?? "window") !== "window")) {
    throw invalidArgs("--debug works only with click, and with a snapshot of a window");
  }
  const path = call.path(screenshot);
  if (!/\.html?$/i.test(path) || await isThere(path) || !(await isThere(dirname(path)))?.isDirectory) {
    throw invalidArgs(`--screenshot needs a new .html file in a folder that exists, which ${path} is not`);
  }
  call.require("screenshot");
  return path;
}

async function figureOf(
  call: Call,
  caption: string,
  window: WindowInfo,
  tagged?: { view: View; tags: Map<UiNode, string> },
): Promise<Figure> {
  call.require("screenshot", window);
  const picture = await call.platform.display.captureWindow(window, Deadline.after(FIGURE_MS, call.caller.signal));
  if (!tagged) return { caption, picture, notes: [] };
  const { view, tags } = tagged;
  const boxes = await boxesOf(view, [...tags.keys()], picture);
  const notes = [...tags].flatMap(([node, tag], index) =>
    boxes[index] ? [{ tag, description: `${node.role} ${quote(view.nameOf(node))}`, box: boxes[index] }] : []
  );
  return { caption, picture, notes };
}

async function snapshotFigure(call: Call, window: WindowInfo, snapshotId: string): Promise<Figure> {
  const snapshot = namespaceOf(call).find(snapshotId);
  const entries = snapshot instanceof Snapshot ? [...snapshot.entries.values()] : [];
  const numbers = new Map(entries.map(({ handle, number }) => [handle.key, number]));
  using view = await observe(call, window, {
    extent: "visible",
    deadline: Deadline.after(FIGURE_MS, call.caller.signal),
  });
  const numbered = view.nodes.filter(({ handle }) => numbers.has(handle.key));
  const tags = new Map(numbered.map((node) => [node, `e${numbers.get(node.handle.key)}`]));
  return await figureOf(call, `Refs of @${snapshotId}`, window, { view, tags });
}

/** Runs the command, and with `--debug --screenshot` adds an annotated picture to its result. */
export async function withDebugPicture(call: Call, run: () => Promise<unknown>): Promise<unknown> {
  if (!call.globals.debug && call.globals.screenshot === undefined) return await run();
  const path = await checkedPath(call);
  const figures: Figure[] = [];
  let warning: string | undefined;
  // The command's own outcome must not turn on its picture.
  const warn = (thrown: unknown): void => void (warning = DesktopError.from(thrown).message);
  const add = (figure: Promise<Figure>): Promise<unknown> => figure.then((made) => figures.push(made), warn);

  const isClick = call.command.name === "click";
  if (isClick) {
    const { window, view, node } = await resolveElement(call, call.args.ref_id as string, call.args);
    await add(figureOf(call, "Before", window, { view, tags: new Map([[node, "click"]]) }));
  }
  const data = await run() as { snapshot_id: string };
  const window = call.window && await refresh(call, call.window, Deadline.after(FIGURE_MS)).catch(warn);
  if (window) await add(isClick ? figureOf(call, "After", window) : snapshotFigure(call, window, data.snapshot_id));
  else warning ??= "The window has closed";
  await import("./debug_page.ts")
    .then(({ debugPage }) => debugPage(`${call.command.name}: ${call.window?.title ?? ""}`, figures, warning))
    .then((page) => replaceFile(path, page, { makeFolder: false }))
    .catch(warn);
  return { ...data, debug: { path, format: "html", warning } };
}
