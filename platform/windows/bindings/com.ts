/** Calls through COM vtables, and the strings and variants that they pass. */
import type { Buffer } from "node:buffer";
import * as win from "./constants.ts";
import { IUnknown } from "./interfaces.ts";
import { kernel32, ole32, oleaut32 } from "./libraries.ts";
import { allocate, guid, memoryAt, wide } from "./memory.ts";
import { SAFEARRAY, VARIANT } from "./structs.ts";

type Method = readonly [slot: number, ...parameters: Deno.NativeType[]];
type Methods = Record<string, Method>;
type Argument = number | bigint | Uint8Array | null;
type Callable = { call(...args: Argument[]): number | Promise<number> };

export interface Interface<M extends Methods = Methods> {
  readonly iid: string;
  readonly methods: M;
  /** Its last release can wait on another process. */
  readonly remote: boolean;
}

export type Instance<I extends Interface> = Com<I["methods"]>;

export class ComError extends Error {
  constructor(readonly method: string, readonly hresult: number) {
    super(`${method} returned 0x${hresult.toString(16).padStart(8, "0")}`);
  }
}

export function check(method: string, hresult: number): void {
  if (hresult < 0) throw new ComError(method, hresult >>> 0);
}

const callables = {
  blocking: new Map<Method, Map<bigint, Callable>>(),
  waiting: new Map<Method, Map<bigint, Callable>>(),
};
let releases: Promise<unknown> = Promise.resolve();

/** Resolves when every object that was disposed has been released. */
export async function released(): Promise<void> {
  await releases;
}

/** One owned reference to a COM object. */
export class Com<M extends Methods> implements Disposable {
  readonly #vtable: Deno.UnsafePointerView;
  #disposed = false;

  private constructor(
    private readonly type: Interface<M>,
    readonly address: bigint,
    /** The owners, and each call that is still running: a call may outlast the deadline of whoever made it. */
    private readonly users = { count: 1 },
  ) {
    const object = new Deno.UnsafePointerView(Deno.UnsafePointer.create(address)!);
    this.#vtable = new Deno.UnsafePointerView(object.getPointer()!);
  }

  /** Takes over the reference in an out-parameter. Many methods succeed and leave it null, to say "none". */
  static take<M extends Methods>(type: Interface<M>, out: Buffer): Com<M> | undefined {
    const address = out.readBigUInt64LE();
    return address === 0n ? undefined : new Com(type, address);
  }

  static async create<M extends Methods>(clsid: string, type: Interface<M>): Promise<Com<M>> {
    const out = allocate(8);
    const context = win.CLSCTX_INPROC_SERVER | win.CLSCTX_LOCAL_SERVER;
    check("CoCreateInstance", await ole32().CoCreateInstance(guid(clsid), 0n, context, guid(type.iid), out));
    return Com.take(type, out)!;
  }

  /** For a method that never leaves this process. Returns the HRESULT. */
  local(name: keyof M & string, ...args: Argument[]): number {
    if (this.#disposed) throw new ComError(name, win.UIA_E_ELEMENTNOTAVAILABLE);
    return this.#callable(this.type.methods[name]!, false).call(this.address, ...args) as number;
  }

  /** `local`, for a method whose last parameter receives an object. */
  localObject<N extends Methods>(type: Interface<N>, name: keyof M & string, ...args: Argument[]): Com<N> | undefined {
    const out = allocate(8);
    check(name, this.local(name, ...args, out));
    return Com.take(type, out);
  }

  /** Runs on another thread, and throws on failure. */
  async call(name: keyof M & string, ...args: Argument[]): Promise<void> {
    if (this.#disposed) throw new ComError(name, win.UIA_E_ELEMENTNOTAVAILABLE);
    this.users.count++;
    try {
      check(name, await this.#callable(this.type.methods[name]!, true).call(this.address, ...args));
    } finally {
      this.#leave();
    }
  }

  /** `call`, for a method whose last parameter receives a pointer or a number. */
  async out(name: keyof M & string, ...args: Argument[]): Promise<Buffer> {
    const out = allocate(8);
    await this.call(name, ...args, out);
    return out;
  }

  async object<N extends Methods>(
    type: Interface<N>,
    name: keyof M & string,
    ...args: Argument[]
  ): Promise<Com<N> | undefined> {
    return Com.take(type, await this.out(name, ...args));
  }

  /** `call`, for a method whose last parameter receives a BSTR. */
  async text(name: keyof M & string, ...args: Argument[]): Promise<string> {
    const address = (await this.out(name, ...args)).readBigUInt64LE();
    const text = bstrText(address);
    oleaut32().SysFreeString(address);
    return text;
  }

  /** A second owner of the same reference. */
  share(): Com<M> {
    this.users.count++;
    return new Com(this.type, this.address, this.users);
  }

  as<N extends Methods>(type: Interface<N>): Com<N> {
    const out = allocate(8);
    const query = this.#callable(IUnknown.methods.QueryInterface, false);
    check("QueryInterface", query.call(this.address, guid(type.iid), out) as number);
    return Com.take(type, out)!;
  }

  [Symbol.dispose](): void {
    if (this.#disposed) return;
    this.#disposed = true;
    this.#leave();
  }

  #leave(): void {
    if (--this.users.count > 0) return;
    const release = this.#callable(IUnknown.methods.Release, this.type.remote);
    // One at a time, so that releasing a large tree never fills the pool of threads.
    if (this.type.remote) releases = releases.then(() => release.call(this.address));
    else release.call(this.address);
  }

  #callable(method: Method, nonblocking: boolean): Callable {
    const cache = nonblocking ? callables.waiting : callables.blocking;
    const known = cache.get(method) ?? cache.set(method, new Map()).get(method)!;
    const address = this.#vtable.getBigUint64(method[0] * 8);
    if (!known.has(address)) {
      const [, ...parameters] = method;
      const definition: Deno.ForeignFunction = { parameters: ["usize", ...parameters], result: "i32", nonblocking };
      const pointer = Deno.UnsafePointer.create<Deno.ForeignFunction>(address)!;
      known.set(address, new Deno.UnsafeFnPointer(pointer, definition) as unknown as Callable);
    }
    return known.get(address)!;
  }
}

function bstrText(address: bigint): string {
  return memoryAt(address, oleaut32().SysStringLen(address) * 2).toString("utf16le");
}

export function bstr(text: string): Disposable & { address: bigint } {
  const address = oleaut32().SysAllocStringLen(wide(text), text.length);
  return { address, [Symbol.dispose]: () => oleaut32().SysFreeString(address) };
}

/** The NUL-terminated text at an address. */
export function wideAt(address: bigint): string {
  return memoryAt(address, kernel32().lstrlenW(address) * 2).toString("utf16le");
}

export type Variant = string | number | boolean | number[] | undefined;

/** Reads a VARIANT and frees what it holds. An object, such as UI Automation's "not supported", is undefined. */
export function takeVariant(bytes: Buffer<ArrayBuffer>): Variant {
  const [type, at] = [bytes.readUInt16LE(VARIANT.fields.vt[0]), VARIANT.fields.lVal[0]];
  if (type === win.VT_I4) return bytes.readInt32LE(at);
  if (type === win.VT_BOOL) return bytes.readInt16LE(at) !== 0;
  if (type === win.VT_R8) return bytes.readDoubleLE(at);
  const address = bytes.readBigUInt64LE(at);
  let value: Variant;
  if (type === win.VT_BSTR) value = bstrText(address);
  else if (type === (win.VT_ARRAY | win.VT_I4)) value = numbersIn(address, Int32Array);
  else if (type === (win.VT_ARRAY | win.VT_R8)) value = numbersIn(address, Float64Array);
  oleaut32().VariantClear(bytes);
  return value;
}

function numbersIn(safeArray: bigint, type: Int32ArrayConstructor | Float64ArrayConstructor): number[] {
  if (safeArray === 0n) return [];
  const { pvData, "rgsabound[0].cElements": count } = SAFEARRAY.read(memoryAt(safeArray, SAFEARRAY.size));
  return Array.from(new type(memoryAt(pvData, count * type.BYTES_PER_ELEMENT).buffer));
}
