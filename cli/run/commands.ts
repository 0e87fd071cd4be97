import { z } from "zod";
import { changeArgs, flag, milliseconds, optionalText, scopeArgs, timeoutArg } from "../../core/args.ts";
import type { ArgsOf } from "../../core/command.ts";
import { defineDoor, type DoorCommand } from "../door_command.ts";

const runArgs = {
  task: z.string().trim().min(1).max(8000).describe("What to do, in plain words"),
  endpoint: optionalText("An OpenAI-compatible base URL; else AGENT_DESKTOP_MODEL_URL"),
  model: optionalText("The model's name; else AGENT_DESKTOP_MODEL"),
  ...scopeArgs,
  expect: changeArgs.expect.describe("A condition that the task must make true"),
  yes: flag("Do not ask before each action"),
  allow_look: flag("Allow one small picture of a window that has little to read"),
  max_steps: z.int().min(1).max(500).default(25).describe("The most steps to take"),
  model_timeout_ms: milliseconds.min(1).default(120_000).describe("Time limit of one answer from the model, in ms"),
  ...timeoutArg(600_000),
};

export type RunArgs = ArgsOf<typeof runArgs>;

const run = defineDoor({
  name: "run",
  summary: "Carry out a task given in plain words, with a model that you configure",
  args: runArgs,
  positionals: ["task"],
  shortFlags: { yes: "y" },
  open: async (context, args) => await (await import("./run.ts")).runTask(context, args),
});

export const runCommands: DoorCommand[] = [run];
