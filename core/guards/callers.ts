/** Who is calling, as the OS says. */
import type { System } from "../../platform/platform.ts";

type Process = ReturnType<System["processChain"]>[number];

/** Programs that only pass a command on. */
const GO_BETWEENS =
  /^(sh|bash|dash|zsh|fish|ksh|env|timeout|nice|nohup|sudo|time|xargs|npx|npm|bunx|cmd|powershell|pwsh|conhost)$/;
/** For these, the script is the program. */
const INTERPRETERS = /^(node|nodejs|deno|bun|python[\d.]*|ruby|perl|java)$/;
const OURS = /(^|[\\/])(agent-desktop[\w.-]*|cli\.js|cli[\\/]main\.ts|npx|npm|np[mx]-cli\.js)$/;

export function baseName(path: string): string {
  return path.replace(/^.*[\\/]/, "").replace(/\.exe$/i, "").toLowerCase();
}

function scriptOf({ executable, args }: Process): string | undefined {
  if (!INTERPRETERS.test(baseName(executable))) return undefined;
  // Code given on the command line may hold anything, and is no name.
  if (args.some((arg) => ["-c", "-e", "eval", "--eval"].includes(arg))) return undefined;
  return args.slice(1).find((arg) => !arg.startsWith("-") && !["run", "test", "x"].includes(arg));
}

/** The first program up the chain that is neither this one nor a shell. */
export function programOf(chain: readonly Process[], isOurDoor: boolean): string {
  const program = chain.find((process, index) => {
    if (index === 0) return !isOurDoor;
    return !GO_BETWEENS.test(baseName(process.executable)) && !/^npm /.test(process.args[0] ?? "") &&
      !OURS.test(process.executable) && !/agent-desktop|np[mx]/.test(OURS.exec(scriptOf(process) ?? "")?.[0] ?? "");
  });
  if (!program) return "unknown";
  const script = scriptOf(program);
  return script === undefined ? program.executable : `${program.executable} ${script}`;
}

/** The names that a rule can give for a program. */
export function namesOfProgram(program: string): string[] {
  const script = /(?:node|nodejs|deno|bun|python[\d.]*|ruby|perl|java)(?:\.exe)? (.*)$/i.exec(program)?.[1];
  return [program.toLowerCase(), baseName(script ?? program), baseName(script ?? program).replace(/\.\w+$/, "")];
}
