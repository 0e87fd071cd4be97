/* Each thread's last failure. */
#include "internal.h"
#include "os.h"
#include <stdlib.h>

typedef struct {
  AdResult code;
  AdDeliverySemantics semantics;
  char *message, *suggestion, *platform_detail, *details;
} LastError;

/* From -1 downwards. */
static const char *const CODES[] = {
  "PERM_DENIED", "ELEMENT_NOT_FOUND", "APP_NOT_FOUND", "ACTION_FAILED", "ACTION_NOT_SUPPORTED", "STALE_REF",
  "WINDOW_NOT_FOUND", "PLATFORM_NOT_SUPPORTED", "TIMEOUT", "INVALID_ARGS", "NOTIFICATION_NOT_FOUND", "INTERNAL",
  "SNAPSHOT_NOT_FOUND", "POLICY_DENIED", "AMBIGUOUS_TARGET", "APP_UNRESPONSIVE", "APPROVAL_REQUIRED",
  "CALLER_NOT_APPROVED", "PAUSED",
};
static const char *const DELIVERIES[] = {
  "unknown", "not_delivered", "delivery_uncertain", "delivered_unverified", "delivered_verified",
};
static const char *const RETRIES[] = {"unknown", "safe", "unsafe"};

static void free_strings(const LastError *error) {
  free(error->message);
  free(error->suggestion);
  free(error->platform_detail);
  free(error->details);
}

void last_error_free(void *value) {
  if (value) free_strings(value);
  free(value);
}

static AdResult record(LastError error) {
  LastError *slot = os_thread_value();
  if (slot) free_strings(slot);
  else if (!(slot = malloc(sizeof *slot)) || !os_set_thread_value(slot)) {
    free(slot);
    free_strings(&error);
    return error.code;
  }
  *slot = error;
  return error.code;
}

AdResult refuse(char **out, const char *message) {
  if (out) *out = NULL;
  const AdDeliverySemantics nothing_sent = {AD_DELIVERY_DISPOSITION_NOT_DELIVERED, AD_RETRY_DISPOSITION_SAFE};
  return record((LastError){AD_RESULT_ERR_INVALID_ARGS, nothing_sent, .message = span_copy(span_of(message))});
}

AdResult out_of_memory(void) {
  return record((LastError){AD_RESULT_ERR_INTERNAL, .message = span_copy(span_of("Out of memory"))});
}

static int32_t index_in(const char *const names[], size_t count, Span value, int32_t otherwise) {
  for (size_t index = 0; index < count; index++) {
    if (json_equals(value, names[index])) return (int32_t)index;
  }
  return otherwise;
}

AdResult result_of(Span envelope) {
  Span ok = json_member(envelope, "ok");
  if (ok.start && *ok.start == 't') return AD_RESULT_OK;
  Span error = json_member(envelope, "error"), disposition = json_member(error, "disposition");
  return record((LastError){
    .code = -1 - index_in(CODES, COUNT(CODES), json_member(error, "code"), -1 - AD_RESULT_ERR_INTERNAL),
    .semantics.delivery = index_in(DELIVERIES, COUNT(DELIVERIES), json_member(disposition, "delivery"), 0),
    .semantics.retry = index_in(RETRIES, COUNT(RETRIES), json_member(disposition, "retry"), 0),
    .message = json_unquote(json_member(error, "message")),
    .suggestion = json_unquote(json_member(error, "suggestion")),
    .platform_detail = json_unquote(json_member(error, "platform_detail")),
    .details = span_copy(json_member(error, "details")),
  });
}

void add_internal_error(Text *envelope, const char *command, const char *message, const char *suggestion, bool sent) {
  Span top_level = {command, 0};
  while (command[top_level.length] && command[top_level.length] != ' ') top_level.length++;
  text_add(envelope, "{\"version\":\"2.7\",\"ok\":false,\"command\":");
  json_add_quoted(envelope, top_level);
  json_add_raw(envelope, "error", "{\"code\":\"INTERNAL\"");
  json_add_string(envelope, "message", message);
  json_add_string(envelope, "suggestion", suggestion);
  json_add_raw(envelope, "disposition", "{");
  json_add_string(envelope, "delivery", sent ? "delivery_uncertain" : "not_delivered");
  json_add_string(envelope, "retry", sent ? "unsafe" : "safe");
  text_add(envelope, "}}}");
}

static const LastError *last(void) {
  static const LastError none;
  const LastError *error = os_thread_value();
  return error ? error : &none;
}

AdResult ad_last_error_code(void) { return last()->code; }
const char *ad_last_error_message(void) { return last()->message; }
const char *ad_last_error_suggestion(void) { return last()->suggestion; }
const char *ad_last_error_platform_detail(void) { return last()->platform_detail; }
const char *ad_last_error_details(void) { return last()->details; }

AdResult ad_last_error_delivery_semantics(AdDeliverySemantics *out) {
  if (!out) return AD_RESULT_ERR_INVALID_ARGS;
  *out = last()->semantics;
  return AD_RESULT_OK;
}
