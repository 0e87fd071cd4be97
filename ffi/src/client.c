/* One call over one connection, in the protocol of core/daemon/protocol.ts. */
#include "internal.h"
#include "os.h"
#include <stdlib.h>
#include <string.h>

#define MAX_REQUEST_BYTES (4 * 1024 * 1024)
#define MAX_RESTARTS 8
#define FROZEN_ADVICE "Resume or kill the process that has __daemon among its arguments; the next call starts another"

static Channel connect_to_known_daemon(const AdAdapter *adapter) {
  char *address = adapter_address(adapter);
  Channel channel = address ? os_connect(address) : NO_CHANNEL;
  free(address);
  return channel;
}

/* The executable knows which daemon belongs to its build and desktop. On failure, `envelope` says why. */
static Channel start_daemon(const AdAdapter *adapter, const char *command, Text *envelope) {
  Text output = {0};
  bool found = os_start_daemon(&output);
  Span reply = {output.data, output.data ? strcspn(output.data, "\r\n") : 0};
  char *address = json_unquote(json_member(json_member(reply, "data"), "socket"));
  Channel channel = address ? os_connect(address) : NO_CHANNEL;
  if (channel != NO_CHANNEL) adapter_set_address(adapter, address);
  else if (json_member(reply, "error").start) text_add_span(envelope, reply);
  else if (found) add_internal_error(envelope, command, "The daemon did not start", "agent-desktop doctor", false);
  else {
    add_internal_error(envelope, command, "The agent-desktop executable was not found",
                       "Put it beside this library or on PATH, or name it in AGENT_DESKTOP_BIN", false);
  }
  free(address);
  text_free(&output);
  return channel;
}

static Channel connect_or_start(const AdAdapter *adapter, const char *command, Text *envelope) {
  Channel channel = connect_to_known_daemon(adapter);
  if (channel != NO_CHANNEL) return channel;
  os_lock(LOCK_STARTING);
  channel = connect_to_known_daemon(adapter);
  if (channel == NO_CHANNEL) channel = start_daemon(adapter, command, envelope);
  os_unlock(LOCK_STARTING);
  return channel;
}

/* Writes the envelope, unless the daemon did nothing and asks to be started again. */
static void receive_answer(Channel channel, const char *command, Text *envelope) {
  Text received = {0};
  size_t line_start = 0;
  bool sent = false, finished = false;
  char buffer[16384];
  long count = 0;
  while (!finished && (count = os_receive(channel, buffer, sizeof buffer)) > 0) {
    size_t unsearched = received.length;
    text_add_span(&received, (Span){buffer, (size_t)count});
    finished = envelope->failed = received.failed;
    for (char *end; !finished && (end = strchr(received.data + unsearched, '\n'));) {
      Span line = {received.data + line_start, (size_t)(end - received.data) - line_start};
      Span answer = json_member(line, "envelope");
      if (answer.start) text_add_span(envelope, answer);
      finished = answer.start || json_member(line, "restart").start;
      sent = sent || (!finished && json_member(line, "sending").start);
      unsearched = line_start += line.length + 1;
    }
  }
  /* Should a frozen daemon wake, it may still run the command. */
  if (count == FROZEN) add_internal_error(envelope, command, "The daemon is frozen", FROZEN_ADVICE, true);
  else if (!finished) add_internal_error(envelope, command, "The daemon stopped before it answered", NULL, sent);
  text_free(&received);
}

static AdResult exchange(const AdAdapter *adapter, const char *command, Span message, char **out) {
  Text envelope = {0};
  for (int restarts = 0; !envelope.data && !envelope.failed; restarts++) {
    Channel channel = connect_or_start(adapter, command, &envelope);
    if (channel == NO_CHANNEL) break;
    if (restarts == MAX_RESTARTS) add_internal_error(&envelope, command, "The daemon keeps restarting", NULL, false);
    else {
      os_send(channel, message);
      receive_answer(channel, command, &envelope);
    }
    os_close(channel);
  }
  *out = envelope.data;
  return envelope.data ? result_of((Span){envelope.data, envelope.length}) : out_of_memory();
}

static AdResult send_request(const AdAdapter *adapter, const char *command, Text *message, char **out) {
  /* Checked before the environment is added, which may hold any bytes. */
  if (!message->failed && !is_utf8(message->data)) return refuse(out, "A string is not valid UTF-8");
  json_add_raw(message, "origin", "{\"door\":\"library\"");
  os_add_surroundings(message);
  text_add(message, "}}\n");
  if (message->failed) return out_of_memory();
  if (message->length > MAX_REQUEST_BYTES) return refuse(out, "The request is larger than 4 MiB");
  return exchange(adapter, command, (Span){message->data, message->length}, out);
}

AdResult run_command(const AdAdapter *adapter, const char *command, Text *args, const char *flags, char **out) {
  Text message = {.failed = args->failed};
  text_add(&message, "{\"request\":{");
  json_add_string(&message, "command", command);
  json_add_raw(&message, "args", "{");
  text_add(&message, args->data);
  text_free(args);
  text_add(&message, "}");
  json_add_raw(&message, "globals", "{");
  bool exists = adapter_add_flags(adapter, &message);
  if (flags) json_add_members(&message, flags);
  text_add(&message, "}}");

  if (out) *out = NULL;
  AdResult result = !out      ? refuse(out, "out is NULL")
                    : !exists ? refuse(out, "adapter is NULL or was destroyed")
                              : send_request(adapter, command, &message, out);
  text_free(&message);
  return result;
}
