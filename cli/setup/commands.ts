import { z } from "zod";
import { flag } from "../../core/args.ts";
import { success } from "../../core/envelope.ts";
import { defineDoor, type DoorCommand } from "../door_command.ts";
import { printoutOf } from "../invoke.ts";
import { serveOnLoopback } from "../loopback.ts";
import { print } from "../process.ts";
import { AGENT_FOLDERS, type AgentName } from "./agents.ts";

const skillsInstall = defineDoor({
  name: "skills install",
  summary: "Write the guides into an agent's skills folder",
  args: {
    names: z.array(z.string()).optional().describe("Which guides; desktop and platform if none is named"),
    agent: z.enum(Object.keys(AGENT_FOLDERS) as AgentName[]).optional()
      .describe("Whose folder; if none is named, each that exists"),
    project: flag("Install under the working directory, not the home folder"),
    dir: z.string().min(1).optional().describe("Install in this folder"),
    force: flag("Overwrite files that were edited"),
  },
  positionals: ["names"],
  conflicts: [["dir", "agent"], ["dir", "project"]],
  async open({ origin, globals }, args) {
    const { installSkills } = await import("./install_skills.ts");
    return printoutOf({ envelope: success("skills install", installSkills(args, origin.cwd)) }, globals);
  },
});

const docsServe = defineDoor({
  name: "docs serve",
  summary: "Serve the guides, the manual and the command reference on this machine",
  isDefault: true,
  args: { port: z.int().min(0).max(65535).default(0).describe("The port; 0 takes a free one") },
  async open({ globals }, { port }) {
    const { createDocsApp } = await import("../../docs-site/app.ts");
    const { finished, ...address } = serveOnLoopback(port, createDocsApp().fetch);
    print(printoutOf({ envelope: success("docs serve", address), text: address.url }, globals));
    await finished;
    return { stdout: "", exit: 0 };
  },
});

const doctor = defineDoor({
  name: "doctor",
  summary: "Say what works on this machine, what is missing and how to mend it",
  args: { self_test: flag("Also start a calculator and try each capability on it") },
  async open(context, args) {
    const { doctor } = await import("./doctor.ts");
    return printoutOf(await doctor(context, args.self_test === true), context.globals);
  },
});

const completions = defineDoor({
  name: "completions",
  summary: "Print the tab completion script for a shell",
  args: { shell: z.enum(["bash", "zsh", "fish", "powershell"]).describe("The shell") },
  positionals: ["shell"],
  open: async (_context, { shell }) => ({
    stdout: (await import("./completions.ts")).completionScript(shell),
    exit: 0,
  }),
});

export const setupDoorCommands: DoorCommand[] = [doctor, skillsInstall, docsServe, completions];
