import { lazyLibrary } from "./library.ts";

export const O_NONBLOCK = 0o4000;
export const O_CLOEXEC = 0o2000000;
export const F_SETFL = 4;
export const POLLIN = 0x1;
export const POLLOUT = 0x4;
export const EPOLL_CTL_ADD = 1;
export const EPOLL_CTL_DEL = 2;
export const EPOLL_CTL_MOD = 3;
export const MFD_CLOEXEC = 1;
export const PROT_READ = 1;

export const libc = lazyLibrary("libc.so.6", "libc6", {
  close: { parameters: ["i32"], result: "i32" },
  read: { parameters: ["i32", "buffer", "usize"], result: "isize" },
  write: { parameters: ["i32", "buffer", "usize"], result: "isize" },
  shutdown: { parameters: ["i32", "i32"], result: "i32" },
  pipe2: { parameters: ["buffer", "i32"], result: "i32" },
  fcntl: { parameters: ["i32", "i32", "i32"], result: "i32" },
  poll: { parameters: ["buffer", "u32", "i32"], result: "i32" },
  eventfd: { parameters: ["u32", "i32"], result: "i32" },
  epoll_create1: { parameters: ["i32"], result: "i32" },
  epoll_ctl: { parameters: ["i32", "i32", "i32", "buffer"], result: "i32" },
  epoll_wait: { parameters: ["i32", "buffer", "i32", "i32"], result: "i32", nonblocking: true },
  memfd_create: { parameters: ["buffer", "u32"], result: "i32" },
  ftruncate: { parameters: ["i32", "i64"], result: "i32" },
  mmap: { parameters: ["pointer", "usize", "i32", "i32", "i32", "i64"], result: "pointer" },
  munmap: { parameters: ["pointer", "usize"], result: "i32" },
  free: { parameters: ["pointer"], result: "void" },
});

/** `struct epoll_event` in 32-bit words. It is packed on x86-64 alone. */
export const EPOLL_EVENT = Deno.build.arch === "x86_64" ? { words: 3, data: 1 } : { words: 4, data: 2 };

const pollfd = new Int32Array(new ArrayBuffer(8));

/** Whether a read would return at once, with data or with the end of the stream. */
export function isReadable(fd: number, waitMs = 0): boolean {
  pollfd[0] = fd;
  pollfd[1] = POLLIN;
  return libc().poll(pollfd, 1, waitMs) > 0;
}
