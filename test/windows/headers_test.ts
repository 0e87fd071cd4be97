/** Has a C compiler compare our bindings with the mingw-w64 headers. */
import assert from "node:assert/strict";
import { join } from "node:path";
import * as constants from "../../platform/windows/bindings/constants.ts";
import * as guids from "../../platform/windows/bindings/guids.ts";
import * as interfaces from "../../platform/windows/bindings/interfaces.ts";
import * as libraries from "../../platform/windows/bindings/libraries.ts";
import { guid } from "../../platform/windows/bindings/memory.ts";
import * as structs from "../../platform/windows/bindings/structs.ts";
import { compile, WORK } from "./rig.ts";

/** The driver kit's header cannot be included together with windows.h. */
const IN_DRIVER_KIT = new Set(["FSCTL_PIPE_LISTEN", "STATUS_SUCCESS", "NtReadFile", "NtWriteFile", "RtlGetVersion"]);
/** In no header, and not in Wine. */
const UNDECLARED = new Set(["ProcessCommandLineInformation"]);
const SIZES = { u8: 1, u16: 2, i16: 2, i32: 4, u32: 4, usize: 8, isize: 8, buffer: 8, function: 8, f64: 8 };
const REAL_TYPE_CLASS = 8;

/** Compiles each name's line after the header that declares it. Gives the prototypes that the compiler saw. */
async function compileLines(lines) {
  let prototypes = "";
  for (const inKit of [false, true]) {
    const header = inKit ? "<ntifs.h>" : JSON.stringify(join(import.meta.dirname, "headers.h"));
    const chosen = lines.filter(([name]) => IN_DRIVER_KIT.has(name) === inKit).map(([, line]) => line);
    if (chosen.length === 0) continue;
    const source = Deno.makeTempFileSync({ dir: WORK, suffix: ".c" });
    Deno.writeTextFileSync(source, [`#include ${header}`, ...chosen].join("\n"));
    const kit = inKit ? ["-idirafter", "/usr/share/mingw-w64/include/ddk"] : [];
    await compile("-w", "-O1", ...kit, "-c", "-aux-info", `${source}.txt`, "-o", `${source}.o`, source);
    prototypes += Deno.readTextFileSync(`${source}.txt`);
  }
  return prototypes;
}

let assertions = 0;

/** Unlike _Static_assert, this also takes pointers and a GUID's bytes, which the optimizer folds. */
function holds(name, condition) {
  const id = ++assertions;
  const failure = `void wrong${id}(void) __attribute__((error(${JSON.stringify(`false: ${condition}`)})));`;
  return [name, `${failure} void check${id}(void) { if (!(${condition})) wrong${id}(); }`];
}

function isGuid(name, text) {
  const bytes = guid(text);
  const fields = [
    `Data1 == ${bytes.readUInt32LE(0)}u`,
    `Data2 == ${bytes.readUInt16LE(4)}`,
    `Data3 == ${bytes.readUInt16LE(6)}`,
  ];
  const tail = [...bytes.subarray(8)].map((byte, index) => `Data4[${index}] == ${byte}`);
  return holds(name, [...fields, ...tail].map((field) => `${name}.${field}`).join(" && "));
}

function isType(declared, ours) {
  if (ours === "void") return `__builtin_types_compatible_p(${declared}, void)`;
  const isReal = `__builtin_classify_type(*(__typeof__(${declared}) *)0) == ${REAL_TYPE_CLASS}`;
  return `sizeof(${declared}) == ${ours.struct ? ours.struct.length * 8 : SIZES[ours]} && (${isReal}) == ${
    Number(ours === "f64")
  }`;
}

const methods = Object.entries(interfaces).flatMap(([type, { methods }]) =>
  Object.entries(methods).map(([name, [slot, ...parameters]]) => ({ type, name, slot, parameters }))
);

Deno.test("a wrong number, slot or GUID is caught", async () => {
  const wrong = [
    holds("", "WM_CLOSE == 17"),
    holds("", "offsetof(IUnknownVtbl, Release) == 8"),
    isGuid("IID_IUnknown", guids.CLSID_ShellLink),
  ];
  await assert.rejects(compileLines(wrong), ({ message }) => message.match(/error: call to/g).length === wrong.length);
});

Deno.test("constants, GUIDs, vtable slots and struct layouts agree with the headers", async () => {
  const numbers = Object.entries(constants).filter(([name]) => !UNDECLARED.has(name));
  const lines = [
    ...numbers.map(([name, value]) =>
      holds(
        name,
        typeof value === "bigint" ? `(INT_PTR)${name} == ${value}ll` : `(unsigned)(${name}) == ${value >>> 0}u`,
      )
    ),
    ...Object.entries(guids).map(([name, text]) => isGuid(name, text)),
    ...Object.entries(interfaces).map(([name, { iid }]) => isGuid(`IID_${name}`, iid)),
    ...methods.map(({ type, name, slot }) => holds(name, `offsetof(${type}Vtbl, ${name}) == ${slot * 8}`)),
    ...Object.entries(structs).flatMap(([name, { size, fields }]) => [
      holds(name, `sizeof(${name}) == ${size}`),
      ...Object.entries(fields).map(([field, [offset, type]]) =>
        holds(
          name,
          `offsetof(${name}, ${field}) == ${offset} && sizeof(((${name} *)0)->${field}) == ${SIZES[type] ?? type}`,
        )
      ),
    ]),
  ];
  await compileLines(lines);
  console.log(`${lines.length} facts checked`);
});

Deno.test("every function and method takes and returns what the headers say", async () => {
  const calls = [
    ...Object.values(libraries).flatMap(({ signatures = {} }) => Object.entries(signatures)).map((
      [name, signature],
    ) => ({ name, of: name, ...signature })),
    ...methods.map(({ type, name, parameters }) => ({
      name,
      of: `*((${type}Vtbl *)0)->${name}`,
      parameters: ["usize", ...parameters],
      result: "i32",
    })),
  ];
  const prototypes = await compileLines(
    calls.map(({ name, of }, index) => [name, `extern __typeof__(${of}) ours${index};`]),
  );
  await compileLines(calls.flatMap(({ name, parameters, result }, index) => {
    const [, returned, list] = new RegExp(`extern (.*?) ?ours${index} \\((.*)\\);`).exec(prototypes);
    const declared = list === "void" || list === "/* ??? */" ? [] : list.split(", ");
    assert.equal(declared.length, parameters.length, `${name}(${list})`);
    return [
      holds(name, `/* ${name} */ ${isType(returned, result)}`),
      ...declared.map((type, at) => holds(name, `/* ${name} */ ${isType(type, parameters[at])}`)),
    ];
  }));
  console.log(`${calls.length} signatures checked`);
});
