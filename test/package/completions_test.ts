import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { Sandbox } from "../support/mod.ts";
import { fromConda, needingConda } from "./tools.ts";

/** For each shell, a command that loads the script in the file `script`, and prints what it offers after `$LINE`. */
const SHELLS = {
  bash: () => [
    "bash",
    "-c",
    `source ./script; read -ra COMP_WORDS <<<"$LINE"; [[ $LINE == *" " ]] && COMP_WORDS+=("")
    COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); $(complete -p agent-desktop | grep -o '_agent_desktop')
    printf '%s\\n' "\${COMPREPLY[@]}"`,
  ],
  // Only a terminal runs zsh's completion system, so its two output functions are replaced.
  zsh: () => [
    "zsh",
    "-fc",
    `autoload compinit; compinit -uD; source ./script; words=("\${(@s: :)LINE}"); CURRENT=$#words
    _files() {}; _describe() { print -rl -- \${(M)\${\${(P)2}%%:*}:#$words[CURRENT]*} }; $_comps[agent-desktop]`,
  ],
  fish: () => ["fish", "-c", 'source script; complete -C "$LINE" | cut -f1'],
  powershell: () => [
    fromConda("pwsh", "7.6.6", "powershell"),
    "-NoProfile",
    "-Command",
    "Get-Content -Raw script | Invoke-Expression; (TabExpansion2 $env:LINE $env:LINE.Length).CompletionMatches.CompletionText",
  ],
};

const OFFERS = {
  "agent-desktop snaps": ["snapshot"],
  "agent-desktop --session read desktop ": ["exec", "list", "start", "stop"],
  "agent-desktop desktop start work --sh": ["--share-home"],
  "agent-desktop read --output ": ["json", "text"],
  "agent-desktop completions f": ["fish"],
};

const OFFLINE = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };

for (const [shell, command] of Object.entries(SHELLS)) {
  const name = `${shell} completes commands, subcommands, flags and values`;
  Deno.test(shell === "powershell" ? needingConda(name) : { name }, async () => {
    await using sandbox = new Sandbox(OFFLINE);
    writeFileSync(sandbox.path("script"), (await sandbox.cli.raw("completions", shell)).stdout);
    for (const [LINE, expected] of Object.entries(OFFERS)) {
      const { stdout, stderr } = await sandbox.spawn(command(), { env: { LINE } }).finish();
      assert.deepEqual(stdout.trim().split("\n").sort(), expected, `${LINE}: ${stdout}${stderr}`);
    }
  });
}
