import { z } from "zod";
import { invalidArgs } from "../../../platform/errors.ts";
import { flag } from "../../args.ts";
import type { Call } from "../../call.ts";
import { defineCommand } from "../../command.ts";
import { type Session, Sessions } from "../../sessions/sessions.ts";
import { activationOf } from "../record/session.ts";
import { overlaySettings, Presence, twoNumbers } from "./presence.ts";

const IGNORED = "Accepted and ignored";
const upTo = (most: number): z.ZodOptional<z.ZodNumber> => z.number().min(0).max(most).optional().describe(IGNORED);

/** The cursor jumps to its target, so that it never delays an action. */
const ignoredArgs = {
  travel_ms: twoNumbers.describe(IGNORED),
  bow: upTo(3),
  overshoot: upTo(0.15),
  tremor: upTo(4),
  dwell_ms: upTo(300),
  motion_seed: z.number().min(0).optional().describe(IGNORED),
};

/** An id that was never started is an untraced session, and is saved as one. */
function selectedSession(call: Call): Session {
  const id = call.globals.session;
  if (id === undefined) {
    throw invalidArgs("cursor-overlay needs a session", {
      suggestion: "agent-desktop session start, then pass its id as --session",
    });
  }
  return call.engine.service(Sessions).find(id) ??
    { version: 1, session_id: id, created_at: Date.now(), ended_at: null, trace: "off", artifacts: "events" };
}

function described(enabled: boolean, saved: Session["cursor_overlay"]): Record<string, unknown> {
  const { label, max_words, no_ripple, no_highlight, ...style } = overlaySettings.parse(saved ?? {});
  return { enabled, label, max_words, style: { ...style, ripple: !no_ripple, highlight: !no_highlight } };
}

export const cursorOverlayEnable = defineCommand({
  name: "cursor-overlay enable",
  summary: "Show this session's own cursor where it acts",
  capability: "none",
  args: {
    multi_agent: flag("One cursor for each agent id, which actions then need"),
    ...overlaySettings.shape,
    ...ignoredArgs,
  },
  async run(call, args) {
    const session = selectedSession(call);
    const [image, pointer] = [args.image, args.pointer_image].map((path) => path && call.path(path));
    const settings = overlaySettings.parse({ ...args, image, pointer_image: pointer });
    await call.engine.service(Presence).load(settings);
    call.engine.service(Sessions).save({
      ...session,
      cursor_overlay: settings,
      multi_agent: args.multi_agent ?? session.multi_agent,
    });
    const ignored = Object.keys(ignoredArgs).filter((name) => name in args);
    const { session_id } = session;
    return {
      session_id,
      rendered: await call.engine.service(Presence).introduce(call, settings),
      cursor_overlay: described(true, settings),
      ignored: ignored.length > 0 ? ignored : undefined,
      ...activationOf(session_id, call.platform.os),
    };
  },
});

export const cursorOverlayDisable = defineCommand({
  name: "cursor-overlay disable",
  summary: "Stop showing this session's cursor",
  capability: "none",
  args: {},
  async run(call) {
    const { cursor_overlay: saved, multi_agent: _, ...session } = selectedSession(call);
    if (saved) call.engine.service(Sessions).save(session);
    await call.engine.service(Presence).onSessionEnd(session.session_id);
    return { session_id: session.session_id, cursor_overlay: described(false, saved) };
  },
});
