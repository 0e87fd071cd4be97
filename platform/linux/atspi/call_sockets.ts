import type { Deadline } from "../../deadline.ts";
import { DesktopError, elementGone } from "../../errors.ts";
import { Descriptor } from "../bindings/descriptors.ts";
import { watchFd } from "../bindings/poller.ts";
import { type Connection, isDBusError, type MethodCall } from "../dbus/mod.ts";
import type { Accessible } from "./accessible.ts";
import { greet } from "./own_socket.ts";

/**
 * Sockets to an app that uses atk-bridge, for the calls that run its own handlers. A handler may run a modal dialog,
 * and its socket must then stay silent and open: if a message or a hang-up waits there, the bridge dispatches it at the
 * next key press, within the first dispatch, and libdbus deadlocks.
 *
 * So each call carries two more descriptors, which the bridge ignores and libdbus closes once the handler has returned.
 * A pipe's end tells us when that is. Our end of the socket keeps it open until then, even if this process dies.
 */
export class CallSockets {
  private readonly all = new Set<Connection>();
  private readonly idle = new Set<Connection>();

  constructor(private readonly address: string, private readonly root: Accessible) {}

  async call(request: MethodCall, deadline: Deadline): Promise<unknown[]> {
    const socket = this.takeIdle() ?? await this.connect(deadline);
    const pipe = Descriptor.pipe();
    using writer = pipe.writer;
    const watch = watchFd(pipe.reader.fd, () => {
      watch[Symbol.dispose]();
      pipe.reader.close();
      if (socket.open) this.idle.add(socket);
    });
    const { signature = "", args = [] } = request;
    // It is sent at once, with copies of the descriptors.
    return socket.call({ ...request, signature: `${signature}hh`, args: [...args, writer.fd, socket.fd] }, deadline);
  }

  close(): void {
    for (const socket of this.all) socket.close();
  }

  private takeIdle(): Connection | undefined {
    const [socket] = this.idle;
    if (socket) this.idle.delete(socket);
    return socket;
  }

  private async connect(deadline: Deadline): Promise<Connection> {
    const socket = await greet(this.address, this.root, deadline).catch((error) => {
      const failure = isDBusError(error) ? elementGone("the app has quit") : DesktopError.from(error);
      throw failure.with({ delivery: "not_delivered" });
    });
    this.all.add(socket);
    void socket.closed.then(() => [this.all, this.idle].forEach((sockets) => sockets.delete(socket)));
    return socket;
  }
}
