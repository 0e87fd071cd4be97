import { z } from "zod";
import { DesktopError } from "../../../platform/errors.ts";
import { optionalText } from "../../args.ts";
import { defineCommand } from "../../command.ts";
import { Ledger, LEDGER_VERSION } from "../../guards/ledger.ts";
import { type Row, rowsOf } from "../../guards/ledger_rows.ts";
import { quote } from "../../render.ts";

const MAX_DAMAGE_SHOWN = 20;

function rowText({ at, outcome, action, role, label, keys, app, route, delivery, code }: Row): string {
  const parts = [
    action,
    keys,
    role,
    label && quote(label),
    app && `in ${quote(app)}`,
    `(${route}, ${code ?? delivery})`,
  ];
  return `${new Date(at).toISOString()} ${outcome} ${parts.filter(Boolean).join(" ")}`;
}

export const ledgerShow = defineCommand({
  name: "ledger show",
  summary: "Show the last changes: who, what, where, how, and with what outcome",
  capability: "none",
  isDefault: true,
  args: {
    limit: z.int().min(0).default(50).describe("0 is all"),
    since: z.int().min(0).optional().describe("Not before this time, in epoch ms"),
    app: optionalText("Only in this app"),
    agent: optionalText("Only by this agent id"),
    caller: optionalText("Only by callers whose program holds this"),
    action: optionalText("Only this command"),
    outcome: z.enum(["pass", "fail", "unknown"]).optional().describe("Only with this outcome"),
  },
  text: ({ rows }: { rows: Row[] }) => rows.map(rowText).join("\n") || "No changes are on record",
  run({ engine }, { limit, since = 0, app, agent, caller = "", action, outcome }) {
    const rows: Row[] = [];
    let truncated = false;
    for (const row of rowsOf(engine.service(Ledger))) {
      const wanted = row.at >= since && (app === undefined || row.app?.toLowerCase() === app.toLowerCase()) &&
        (agent ?? row.agent) === row.agent && (action ?? row.action) === row.action &&
        (outcome ?? row.outcome) === row.outcome && String(row.caller).includes(caller);
      truncated = wanted && limit > 0 && rows.length === limit;
      if (truncated) break;
      if (wanted) rows.push(row);
    }
    return { version: LEDGER_VERSION, rows: rows.reverse(), truncated };
  },
});

export const ledgerVerify = defineCommand({
  name: "ledger verify",
  summary: "Check the ledger for damage",
  capability: "none",
  args: {},
  run({ engine }) {
    const ledger = engine.service(Ledger);
    const { lines, damage } = ledger.verify();
    if (damage.length === 0) return { intact: true, lines, path: ledger.folder };
    const { file, line, problem } = damage[0]!;
    throw new DesktopError("ACTION_FAILED", `The ledger is damaged at ${file}, line ${line}: ${problem}`, {
      suggestion: "The other rows still read: agent-desktop ledger show",
      details: {
        kind: "ledger_damaged",
        path: ledger.folder,
        total: damage.length,
        damage: damage.slice(0, MAX_DAMAGE_SHOWN),
      },
    });
  },
});
