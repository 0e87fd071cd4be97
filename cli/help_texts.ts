import { parseArgv } from "./argv.ts";
import { CLI_COMMANDS } from "./commands.ts";
import { printoutWithoutCommand } from "./invoke.ts";

const LINES = ["--version", "--help", ...CLI_COMMANDS.map(({ name }) => `${name} --help`)];

/** What these command lines print. The build replaces this module with its value, so the table is not loaded. */
export const HELP_TEXTS: readonly { argv: string[]; stdout: string }[] = LINES.flatMap((line) => {
  const argv = line.split(" ");
  const parsed = parseArgv(argv);
  return parsed.kind === "command" ? [] : [{ argv, stdout: printoutWithoutCommand(parsed).stdout }];
});
