/** Who is calling, as the OS says. */
import type { ProcessLink } from "../../platform/platform.ts";

/** Programs that only pass a command on. */
const GO_BETWEENS =
  /^(sh|bash|dash|zsh|fish|ksh|env|timeout|nice|nohup|sudo|time|xargs|npx|npm|bunx|cmd|powershell|pwsh|conhost)$/;
/** For these, the script is the program. */
const INTERPRETERS = /^(node|nodejs|deno|bun|python[\d.]*|ruby|perl|java)$/;
const OURS = /(^|[\\/])(agent-desktop[\w.-]*|agent-desktop[\\/]dist[\\/]launcher\.cjs|npx|npm|np[mx]-cli\.js)$/;
/** What follows one of an interpreter's flags such as `-c` or `-ne` may hold anything, and is no name. */
const CODE_FOLLOWS = /^(-[a-zA-Z]*[ceEp]|--(eval|print)(=.*)?|eval)$/s;

export function baseName(path: string): string {
  return path.replace(/^.*[\\/]/, "").replace(/\.exe$/i, "").toLowerCase();
}

function scriptOf({ executable, args }: ProcessLink): string | undefined {
  if (!INTERPRETERS.test(baseName(executable))) return undefined;
  const first = args.slice(1).find((arg) => CODE_FOLLOWS.test(arg) || !/^-|^(run|test|x)$/.test(arg));
  return first === undefined || CODE_FOLLOWS.test(first) ? undefined : first;
}

function passesOn(process: ProcessLink): boolean {
  const { executable, args: [title = ""] } = process;
  return GO_BETWEENS.test(baseName(executable)) || /^npm( |$)/.test(title) || OURS.test(executable) ||
    OURS.test(scriptOf(process) ?? "");
}

/** The first program up the chain that is neither this one nor a shell. */
export function programOf(chain: readonly ProcessLink[], isOurDoor: boolean): string {
  const program = isOurDoor ? chain.slice(1).find((process) => !passesOn(process)) : chain[0];
  if (!program) return "unknown";
  const script = scriptOf(program);
  return script === undefined ? program.executable : `${program.executable} ${script}`;
}

/** The names that a rule can give for a program: for a script, its own and its interpreter's. */
export function namesOfProgram(program: string): string[] {
  const ends = [...program.matchAll(/ /g)].map(({ index }) => index);
  const end = ends.find((index) => INTERPRETERS.test(baseName(program.slice(0, index))));
  const paths = end === undefined ? [program] : [program.slice(0, end), program.slice(end + 1)];
  return [program, ...paths.flatMap((path) => [path, baseName(path), baseName(path).replace(/\.\w+$/, "")])];
}
