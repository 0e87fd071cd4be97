import type { Deadline } from "../../deadline.ts";
import type { Rect } from "../../geometry.ts";
import type { Toplevel } from "../window_system.ts";
import { type Accessible, refused } from "./accessible.ts";
import type { App } from "./app.ts";
import { hasState, STATE, type StateBits } from "./bindings/constants.ts";
import { fitFrame } from "./coordinates.ts";
import { orphanMenus } from "./orphans.ts";

/** A window as its app describes it. */
export interface AppFrame {
  object: Accessible;
  role: number;
  title: string;
  states: StateBits;
  extents?: Rect<"window">;
}

export async function framesOf(app: App, deadline: Deadline): Promise<AppFrame[]> {
  await app.prepare(deadline);
  if (app.quirks.sleeps) await app.root.attributes(deadline).catch(refused);
  const [listed = [], orphans] = await Promise.all([
    app.root.children(deadline).catch(refused),
    orphanMenus(app, deadline),
  ]);
  const objects = [...listed, ...orphans.filter(({ key }) => !listed.some((other) => other.key === key))];
  const frames = await Promise.all(
    objects.map((object) =>
      Promise.all([object.role(deadline), object.name(deadline), object.states(deadline), object.extents(deadline)])
        .then(([role, title, states, extents]) => ({ object, role, title, states, extents }), refused)
    ),
  );
  return frames.filter((frame) => frame !== undefined).filter(({ states }) => !hasState(states, STATE.DEFUNCT));
}

const CLOSE_ENOUGH = 8;

/** How much speaks for the two being one window. */
function likeness(toplevel: Toplevel, { title, states, extents }: AppFrame): number {
  const fit = extents && fitFrame(extents, toplevel);
  const sameSize = fit !== undefined && fit.error <= CLOSE_ENOUGH;
  const samePlace = sameSize && Math.hypot(fit.frame.origin.x, fit.frame.origin.y) <= CLOSE_ENOUGH;
  const titled = title !== "" && toplevel.title !== "";
  const sameTitle = titled && title === toplevel.title;
  const similarTitle = titled && (title.includes(toplevel.title) || toplevel.title.includes(title));
  if (!sameSize && !similarTitle) return 0;
  return 4 * Number(sameTitle) + 4 * Number(similarTitle) + 3 * Number(sameSize) + 3 * Number(samePlace) +
    Number(toplevel.focused === hasState(states, STATE.ACTIVE));
}

export function isPopup({ kind }: Pick<Toplevel, "kind">): boolean {
  return kind === "menu" || kind === "popover";
}

/**
 * Pairs one process's toplevels with its frames, likeliest first. A window that two frames fit equally well is left
 * out, unless one of them is taken by another window: acting in the wrong one of two twins is worse than failing.
 */
export function pairFrames(toplevels: readonly Toplevel[], frames: readonly AppFrame[]): Map<string, AppFrame> {
  const pairs = new Map<string, AppFrame>();
  let candidates = toplevels
    .flatMap((toplevel) => frames.map((frame) => ({ toplevel, frame, score: likeness(toplevel, frame) })))
    // A popup often carries its app's name for a title, and has no frame of its own.
    .filter(({ toplevel, frame, score }) =>
      score > 0 &&
      (!isPopup(toplevel) || (frame.extents && (fitFrame(frame.extents, toplevel)?.error ?? Infinity) <= CLOSE_ENOUGH))
    )
    .sort((a, b) => b.score - a.score);
  while (true) {
    const clear = candidates.find((pair) =>
      !candidates.some((rival) =>
        rival !== pair && rival.score >= pair.score && (rival.toplevel === pair.toplevel || rival.frame === pair.frame)
      )
    );
    if (!clear) break;
    pairs.set(clear.toplevel.id, clear.frame);
    candidates = candidates.filter(({ toplevel, frame }) => toplevel !== clear.toplevel && frame !== clear.frame);
  }
  const taken = new Set(pairs.values());
  const [window, ...otherWindows] = toplevels.filter((toplevel) => !pairs.has(toplevel.id) && !isPopup(toplevel));
  const [frame, ...otherFrames] = frames.filter((frame) => !taken.has(frame) && hasState(frame.states, STATE.VISIBLE));
  if (window && frame && otherWindows.length + otherFrames.length === 0) pairs.set(window.id, frame);
  return pairs;
}
