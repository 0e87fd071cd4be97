/** The commands that manage the tool itself: sessions, traces, guards and the daemon. */
import { atTerminal } from "../../support/terminal.ts";
import { timed } from "../bench.ts";
import { type Args, argvOf, openDoors } from "../every_door.ts";
import type { Stage } from "./timings.ts";

const entries = (length: number, command: string): Args => ({ commands_json: Array(length).fill({ command }) });

async function timeSessions({ desktop, call, timings }: Stage): Promise<void> {
  let id = "";
  const start = async (): Promise<string> => id = (await call("session start")).session_id;
  for (const count of [10, 200]) {
    const label = `about ${count} sessions`;
    for (let have = (await call("session list")).sessions.length; have < count; have++) await start();
    await timings.add("session start", { label });
    await timings.add("session list", { label });
    await timings.add("session end", { label, args: () => ({ id }), before: start });
    await timings.add("session gc", { label, args: { ended: true } });
  }

  const traced = timings.through((await openDoors(desktop, { AGENT_DESKTOP_SESSION: await start() })).doors);
  for (const command of ["cursor-overlay enable", "cursor-overlay disable"]) {
    await traced.add(command, { label: "one agent" });
  }
  for (const [label, batches] of [["a few events", 0], ["5,000 events", 40]] as const) {
    const commands_json = Array(63).fill({ command: "list-displays", session: id });
    for (let batch = 0; batch < batches; batch++) await call("batch", { commands_json });
    for (const command of ["trace show", "trace export"]) await traced.add(command, { label });
  }
}

async function timeGuards({ desktop, call, timings }: Stage): Promise<void> {
  const person = timings.through({
    CLI: (command, args) => timed(() => atTerminal(desktop.cli, ...argvOf(command, args))),
  });
  const label = "at a terminal";
  const { app } = await desktop.fixture("gtk3");
  let [id, drafts] = ["", 0];
  const ask = async (): Promise<void> => {
    await call("set-value", { ref_id: "textfield:Message", app, value: `Draft ${drafts++}`, no_changes: true });
    await call("click", { ref_id: "button:Send", app }).catch((error) => id = error.details.approval_id);
  };
  await timings.add("approvals skip", { label: "one waiting", args: () => ({ id }), before: ask });
  await timings.add("approvals list", { label: "one waiting", before: ask });
  await person.add("approvals approve", { label, args: () => ({ id }), before: ask });
  await timings.add("approvals wait", { label: "approved already", args: () => ({ id }) });

  for (const [label, batches] of [["a few rows", 0], ["1,000 rows", 16]] as const) {
    const commands_json = Array.from({ length: 63 }, (_, x) => ({ command: "mouse-move", args: { xy: `${x},1000` } }));
    for (let batch = 0; batch < batches; batch++) await call("batch", { commands_json });
    for (const command of ["ledger show", "ledger verify"]) await timings.add(command, { label });
  }
  const rule = { capability: "model" };
  await timings.add("policy show", { label: "a few rules" });
  await timings.add("policy check", { label: "a few rules", args: { capability: "read" } });
  await timings.add("policy set", { label: "a few rules", args: { key: "ask_before_send", value: "true" } });
  await timings.add("policy revoke", { label: "a few rules", args: rule });
  await person.add("policy grant", { label, args: rule });
  await timings.add("pause", { label: "" });
  await person.add("resume", { label });
}

export default async function (stage: Stage): Promise<void> {
  const { call, timings } = stage;
  const plain = [
    "version",
    "status",
    "permissions",
    "skills list",
    "skills path",
    "daemon status",
    "daemon start",
  ];
  for (const command of plain) await timings.add(command, { label: "" });
  await timings.add("skills get", { label: "the skill", args: { name: "desktop" } }, {
    label: "with its references",
    args: { name: "desktop", full: true },
  });
  await timings.add("batch", { label: "1 read", args: entries(1, "list-displays") }, {
    label: "64 reads",
    args: entries(64, "list-displays"),
  });
  await timeSessions(stage);
  await timeGuards(stage);
  await timings.add("daemon stop", { label: "", before: () => call("daemon start") });
}
