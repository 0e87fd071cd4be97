import { z } from "zod";
import { flag, optionalText } from "../../args.ts";
import { defineStandalone } from "../../command.ts";

/** The text is loaded only by the commands that show it. */
const loadSkills = (): Promise<typeof import("../../skills.ts")> => import("../../skills.ts");

export const skillsList = defineStandalone({
  name: "skills list",
  summary: "List the guides for agents that are built into this version",
  isDefault: true,
  args: {},
  run: async () => ({
    skills: (await loadSkills()).SKILLS.map(({ name, aliases, summary, references, platform, current }) => (
      { name, aliases, summary, references: Object.keys(references), platform, current }
    )),
  }),
  text: ({ skills }) => skills.map(({ name, summary }) => `${name}: ${summary}`).join("\n"),
});

export const skillsGet = defineStandalone({
  name: "skills get",
  summary: "Print a guide; start with desktop, then platform",
  args: {
    name: z.string().describe("desktop, platform, linux, windows, macos, ffi or jev"),
    reference: optionalText("One of its references, such as workflows"),
    full: flag("Append all of its references"),
  },
  positionals: ["name", "reference"],
  run: async (_call, args) => (await loadSkills()).guide(args),
  text: ({ content }) => content.trimEnd(),
});

export const skillsPath = defineStandalone({
  name: "skills path",
  summary: "Say where the guides are kept",
  args: {},
  run: async () => ({
    location: "embedded",
    note: "They are inside the program. Print one with skills get, or write them to a folder with skills install.",
    available: (await loadSkills()).SKILLS.map(({ name }) => name),
  }),
});
