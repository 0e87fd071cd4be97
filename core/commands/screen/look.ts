import type { Picture } from "../../../platform/display.ts";
import { intersection, type Rect } from "../../../platform/geometry.ts";
import type { UiNode } from "../../../platform/node.ts";
import type { WindowInfo } from "../../../platform/windows.ts";
import { scopeArgs, timeoutArg } from "../../args.ts";
import type { Call } from "../../call.ts";
import { defineCommand } from "../../command.ts";
import { boxIn, drawMarks, type Mark } from "../../pictures/marks.ts";
import { overlay, shrunk } from "../../pictures/paint.ts";
import { namespaceOf, newSnapshot } from "../../refs/snapshots.ts";
import { quote, renderFields } from "../../render.ts";
import { attend, isListed, layersOf, resolvePlace } from "../../scope.ts";
import { type ListedView, listView, numberLines } from "../../tree/listed_view.ts";
import { formatLines, type Line } from "../../tree/listing.ts";
import type { View } from "../../tree/view.ts";
import { maxSizeArg, NO_ROOM, outputPathArg, type PictureData, pictureData } from "./capture.ts";

export interface LookData extends PictureData {
  window: { id: string; title: string };
  snapshot_id?: string;
  /** What each number on the picture is. */
  text: string;
}

/** Where each node shows in a picture of its window. */
export async function boxesOf(
  view: View,
  nodes: readonly UiNode[],
  picture: Picture,
): Promise<(Rect<"image"> | undefined)[]> {
  const scrollersOf = (node: UiNode): UiNode[] => view.ancestorsOf(node).filter(({ role }) => role === "scrollarea");
  await view.fill([...new Set([view.root, ...nodes, ...nodes.flatMap(scrollersOf)])], ["bounds"]);
  const boxOf = ({ bounds }: UiNode): Rect<"image"> | undefined => boxIn(picture, bounds, view.root.bounds?.width);
  return nodes.map((node) =>
    scrollersOf(node).map(boxOf).reduce((box, clip) => box && clip ? intersection(box, clip) : box, boxOf(node))
  );
}

/** The window with its open menus on it, as the person would see it. */
async function captureWithPopups(call: Call, window: WindowInfo, popups: readonly WindowInfo[]): Promise<Picture> {
  const { platform: { display }, deadline } = call;
  const picture = await display.captureWindow(window, deadline);
  for (const popup of popups.toReversed()) {
    // A menu may close at any moment, and the window is worth seeing without it.
    await display.captureWindow(popup, deadline).then((top) => overlay(picture, top), () => {});
  }
  return picture;
}

async function marksOf({ view, lines, nodes }: ListedView, picture: Picture): Promise<(Mark & { line: Line })[]> {
  const numbered = lines.flatMap((line, index) => line.number === undefined ? [] : [{ line, node: nodes[index]! }]);
  const boxes = await boxesOf(view, numbered.map(({ node }) => node), picture);
  return numbered.flatMap(({ line }, index) => boxes[index] ? [{ number: line.number!, box: boxes[index], line }] : []);
}

export const look = defineCommand({
  name: "look",
  summary: "A small picture of a window, with ref numbers drawn on it",
  capability: "screenshot",
  args: {
    output_path: outputPathArg,
    ...scopeArgs,
    max_size: maxSizeArg.default(1024),
    ...timeoutArg(15_000),
  },
  positionals: ["output_path"],
  text: ({ text, path, bounds, scale_factor, data }: LookData) =>
    [
      data && NO_ROOM,
      renderFields({ path, bounds, scale_factor }),
      text,
    ].filter(Boolean).join("\n"),
  async run(call, args): Promise<LookData> {
    const { window, siblings } = await resolvePlace(call, args, "last-or-focused");
    call.require("screenshot", window);
    attend(call, window);
    const popups = layersOf(window, siblings).filter((layer) => !isListed(layer) && layer.bounds);
    const readable = [window, ...popups].filter(({ accessible }) => accessible);
    const [picture, listed] = await Promise.all([
      captureWithPopups(call, window, popups).then((whole) => shrunk(whole, args.max_size)),
      Promise.all(readable.map((each) => listView(call, each, { extent: "visible" }))),
    ]);
    const snapshot = listed.length > 0 ? newSnapshot(call, window) : undefined;
    // Numbers on one picture must come from one snapshot.
    const sharing = listed.filter(({ view }) =>
      namespaceOf(call).numberingOf(view.window, snapshot!.numbering) === snapshot!.numbering
    );
    for (const each of sharing) numberLines(snapshot!, each);
    const marks = (await Promise.all(sharing.map((each) => marksOf(each, picture)))).flat();
    drawMarks(picture, marks);
    const heading = `${quote(window.title)} · ${
      snapshot ? `refs are @${snapshot.id}:e<N>` : "it has no tree, so no refs"
    }`;
    return {
      ...await pictureData(call, picture, args.output_path),
      window: { id: window.id, title: window.title },
      snapshot_id: snapshot?.id,
      text: [heading, formatLines(marks.map(({ line }) => line))].filter(Boolean).join("\n"),
    };
  },
});
