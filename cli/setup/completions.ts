/** Completion scripts, made from the command table. Each stands alone, so pressing Tab starts no process. */
import { jsonSchemaOf } from "../../core/command.ts";
import { CLI_COMMANDS } from "../commands.ts";
import { type Flag, flagsOf, GLOBAL_FLAGS } from "../flags.ts";

export type Shell = "bash" | "zsh" | "fish" | "powershell";

type Choice = readonly [word: string, description: string];

/**
 * What may come next in each context. A context is the command words so far ("", "session", "session start"), or
 * those and a flag that awaits its value ("get --property"). An empty list leaves the shell to offer files.
 */
type Table = Map<string, Choice[]>;

function flagChoices(flags: readonly Flag[]): Choice[] {
  return flags.map(({ long, schema }) => [`--${long}`, schema.description ?? ""]);
}

function addValues(table: Table, command: string, flags: readonly Flag[]): void {
  for (const { long, short, schema } of flags.filter(({ schema }) => schema.type !== "boolean")) {
    const values = (schema.enum ?? schema.items?.enum ?? []).map((value): Choice => [value, ""]);
    for (const spelling of [`--${long}`, ...short ? [`-${short}`] : []]) table.set(`${command} ${spelling}`, values);
  }
}

function completionTable(): Table {
  const table: Table = new Map([["", []]]);
  const offer = (context: string, ...choices: Choice[]): void => {
    const known = table.get(context) ?? [];
    table.set(context, [...known, ...choices.filter(([word]) => !known.some(([other]) => other === word))]);
  };
  for (const command of CLI_COMMANDS) {
    const [first = "", second] = command.name.split(" ");
    offer("", [first, second ? `${first} commands` : command.summary]);
    if (second) offer(first, [second, command.summary]);
    const positional = jsonSchemaOf(command.args).properties[command.positionals?.[0] ?? ""];
    offer(
      command.name,
      ...(positional?.enum ?? []).map((value): Choice => [value, ""]),
      ...flagChoices(flagsOf(command)),
    );
    addValues(table, command.name, flagsOf(command));
  }
  table.set("*", flagChoices(GLOBAL_FLAGS));
  addValues(table, "*", GLOBAL_FLAGS);
  return table;
}

const posixQuote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
const fishQuote = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;
const powerShellQuote = (text: string): string => `'${text.replace(/['‘’]/g, "$&$&")}'`;

/** The table as a function that sets `choices`, and fails for an unknown context. It suits bash 3 and zsh alike. */
function posixLookup(table: Table, spell: (choice: Choice) => string): string {
  const cases = [...table].map(([context, choices]) =>
    `    ${posixQuote(context)}) choices=(${choices.map((choice) => posixQuote(spell(choice))).join(" ")}) ;;`
  );
  return `_agent_desktop_lookup() {
  case "$1" in
${cases.join("\n")}
    *) return 1 ;;
  esac
}

# Sets choices, given the word being completed and then the words before it.
_agent_desktop_choices() {
  local current="$1" context="" awaited="" word own
  shift
  for word in "$@"; do
    if [[ -n $awaited ]]; then [[ $word == "=" ]] || awaited=""
    elif [[ $word == -- ]]; then choices=(); return
    elif [[ $word == -* ]]; then
      if _agent_desktop_lookup "$context $word"; then awaited="$context $word"
      elif _agent_desktop_lookup "* $word"; then awaited="* $word"
      fi
    elif _agent_desktop_lookup "\${context:+$context }$word"; then context="\${context:+$context }$word"
    fi
  done
  _agent_desktop_lookup "\${awaited:-$context}"
  [[ -n $awaited ]] && return
  own=("\${choices[@]}")
  if [[ $current == -* ]]; then
    _agent_desktop_lookup "*"
    choices+=("\${own[@]}")
  else
    choices=()
    for word in "\${own[@]}"; do [[ $word == -* ]] || choices+=("$word"); done
  fi
}`;
}

function bash(table: Table): string {
  return `${posixLookup(table, ([word]) => word)}

_agent_desktop() {
  local choices current="\${COMP_WORDS[COMP_CWORD]}"
  _agent_desktop_choices "$current" "\${COMP_WORDS[@]:1:COMP_CWORD-1}"
  COMPREPLY=($(compgen -W "\${choices[*]}" -- "$current"))
}

complete -o default -F _agent_desktop agent-desktop
`;
}

function zsh(table: Table): string {
  return `#compdef agent-desktop

${posixLookup(table, ([word, description]) => description ? `${word}:${description}` : word)}

_agent-desktop() {
  local -a choices
  _agent_desktop_choices "$words[CURRENT]" "\${(@)words[2,CURRENT-1]}"
  if (( $#choices )); then _describe agent-desktop choices; else _files; fi
}

if [[ $funcstack[1] == _agent-desktop ]]; then _agent-desktop "$@"; else compdef _agent-desktop agent-desktop; fi
`;
}

function fish(table: Table): string {
  const cases = [...table].map(([context, choices]) => {
    const print = choices.length > 0 ? `printf '%s\\t%s\\n' ${choices.flat().map(fishQuote).join(" ")}` : "true";
    return `        case ${fishQuote(context.replace("*", "\\*"))}\n            ${print}`;
  });
  return `function __agent_desktop_lookup
    switch "$argv[1]"
${cases.join("\n")}
        case '*'
            return 1
    end
end

function __agent_desktop_choices
    set -l context ''
    set -l awaited ''
    for word in (commandline -opc)[2..-1]
        set -l longer (string trim -- "$context $word")
        if test -n "$awaited"
            set awaited ''
        else if test "$word" = --
            __fish_complete_path (commandline -ct)
            return
        else if string match -q -- '-*' $word
            for key in "* $word" "$context $word"
                __agent_desktop_lookup $key >/dev/null; and set awaited $key
            end
        else if __agent_desktop_lookup $longer >/dev/null
            set context $longer
        end
    end
    if test -n "$awaited"
        __agent_desktop_lookup $awaited | string match -e '' ; or __fish_complete_path (commandline -ct)
    else if string match -q -- '-*' (commandline -ct)
        __agent_desktop_lookup "$context"
        __agent_desktop_lookup '*'
    else
        __agent_desktop_lookup "$context" | string match -v -- '-*'; or __fish_complete_path (commandline -ct)
    end
end

complete -c agent-desktop -f -a '(__agent_desktop_choices)'
`;
}

function powershell(table: Table): string {
  const rows = [...table].map(([context, choices]) => {
    const pairs = choices.map(([word, text]) => `${powerShellQuote(word)} = ${powerShellQuote(text || word)}`);
    return `        ${powerShellQuote(context)} = [ordered]@{ ${pairs.join("; ")} }`;
  });
  return `Register-ArgumentCompleter -Native -CommandName agent-desktop -ScriptBlock {
    param($current, $commandAst, $cursor)
    $table = @{
${rows.join("\n")}
    }
    $context = ''
    $awaited = ''
    $before = $commandAst.CommandElements | Select-Object -Skip 1 | Where-Object { $_.Extent.EndOffset -lt $cursor }
    foreach ($word in $before | ForEach-Object { $_.Extent.Text }) {
        if ($awaited) { $awaited = '' }
        elseif ($word -eq '--') { return }
        elseif ($word.StartsWith('-')) {
            foreach ($key in "* $word", "$context $word") { if ($table.ContainsKey($key)) { $awaited = $key } }
        }
        elseif ($table.ContainsKey("$context $word".Trim())) { $context = "$context $word".Trim() }
    }
    $keys = if ($awaited) { $awaited } else { $context, '*' }
    foreach ($choice in $keys | ForEach-Object { $table[$_].GetEnumerator() }) {
        if ($choice.Key.StartsWith($current) -and $choice.Key.StartsWith('-') -eq $current.StartsWith('-')) {
            [System.Management.Automation.CompletionResult]::new($choice.Key, $choice.Key, 'ParameterValue', $choice.Value)
        }
    }
}
`;
}

export function completionScript(shell: Shell): string {
  return { bash, zsh, fish, powershell }[shell](completionTable());
}
