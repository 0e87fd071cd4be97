/* Drives the fixture app through the C library, and tries its rules on the way. Usage: task APP */
#include <agent_desktop.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __LINE__)
#define THREADS 8

static const char *app;
static AdAdapter *adapter;

static void check(bool holds, const char *text, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s\nlast error: %s\n", line, text, ad_last_error_message() ? ad_last_error_message() : "");
  exit(1);
}

/* Whether the envelope holds this text. It is freed. */
static bool holds(char *envelope, const char *text) {
  bool found = envelope && strstr(envelope, text);
  if (!found) fprintf(stderr, "%s\n", envelope ? envelope : "no envelope");
  ad_free_string(envelope);
  return found;
}

static void find(const char *role, const char *name, char ref[64]) {
  char args[256], *out;
  snprintf(args, sizeof args, "{\n \"app\": \"%s\", \"role\": \"%s\", \"name\": \"%s\",\n \"exact\": true }", app, role, name);
  CHECK(ad_call(adapter, "find", args, &out) == AD_RESULT_OK);
  CHECK(strstr(out, "\"ref_id\":") && sscanf(strstr(out, "\"ref_id\":"), "\"ref_id\":\"%63[^\"]", ref) == 1);
  ad_free_string(out);
}

static void act(const char *ref, AdAction action, int32_t policy) {
  char *out;
  CHECK(ad_execute_by_ref_timeout(adapter, ref, &action, policy, 60000, &out) == AD_RESULT_OK);
  CHECK(holds(out, "\"delivered_"));
}

static void do_the_task(void) {
  char ref[64], *out;
  CHECK(ad_snapshot(adapter, app, AD_SNAPSHOT_SURFACE_WINDOW, 30, true, true, &out) == AD_RESULT_OK);
  CHECK(holds(out, "\"Press\""));
  find("textfield", "Name", ref);
  act(ref, (AdAction){.kind = AD_ACTION_KIND_SET_VALUE, .text = "From C \xc3\xa9"}, AD_POLICY_KIND_HEADLESS);
  find("textfield", "Notes", ref);
  act(ref, (AdAction){.kind = AD_ACTION_KIND_SET_VALUE, .text = "\"a\\b\"}"}, AD_POLICY_KIND_HEADLESS);
  AdKeyCombo mark = {"m", (int32_t[]){AD_MODIFIER_CTRL}, 1};
  act(ref, (AdAction){.kind = AD_ACTION_KIND_PRESS_KEY, .key = mark}, AD_POLICY_KIND_HEADED);
  find("button", "Press", ref);
  act(ref, (AdAction){.kind = AD_ACTION_KIND_CLICK}, AD_POLICY_KIND_HEADLESS);
  CHECK(ad_wait(adapter, &(AdWaitArgs){.mode.text = "Pressed 1", .scope.app = app}, &out) == AD_RESULT_OK);
  CHECK(holds(out, "\"found\":true"));
  CHECK(ad_status(adapter, &out) == AD_RESULT_OK && holds(out, "\"platform\""));
  CHECK(ad_version(&out) == AD_RESULT_OK && holds(out, "\"target\""));
}

static void trace_a_session(void) {
  char session[65], *out;
  CHECK(ad_call(adapter, "session start", NULL, &out) == AD_RESULT_OK);
  CHECK(sscanf(strstr(out, "\"session_id\":"), "\"session_id\":\"%64[^\"]", session) == 1);
  ad_free_string(out);
  AdAdapter *traced = ad_adapter_create_with_session(session);
  CHECK(ad_status(traced, &out) == AD_RESULT_OK && holds(out, session));
  CHECK(ad_trace_show(traced, -1, "command.", &out) == AD_RESULT_OK && holds(out, "command.end"));
  CHECK(ad_trace_export(traced, -1, NULL, &out) == AD_RESULT_OK && holds(out, ".html"));
  ad_adapter_destroy(traced);
}

#define REFUSES(call) (out = (char *)"not cleared", CHECK((call) == AD_RESULT_ERR_INVALID_ARGS && !out))

static void refuse_bad_arguments(void) {
  char *out;
  AdAction click = {0};
  REFUSES(ad_call(NULL, "status", NULL, &out));
  REFUSES(ad_call(adapter, NULL, NULL, &out));
  REFUSES(ad_call(adapter, "status", "[]", &out));
  REFUSES(ad_call(adapter, "status", "{\"a\":\"\\", &out));
  REFUSES(ad_call(adapter, "status", "{},\"globals\":{\"headed\":true}", &out));
  REFUSES(ad_snapshot(adapter, "\xff", 0, 10, false, false, &out));
  REFUSES(ad_snapshot(adapter, app, -1, 10, false, false, &out));
  REFUSES(ad_wait(adapter, NULL, &out));
  REFUSES(ad_execute_by_ref(adapter, NULL, &click, 0, &out));
  REFUSES(ad_execute_by_ref(adapter, "@s0000:e1", NULL, 0, &out));
  REFUSES(ad_execute_by_ref(adapter, "@s0000:e1", &click, 3, &out));
  REFUSES(ad_execute_by_ref(adapter, "@s0000:e1", &(AdAction){.kind = 21}, 0, &out));
  REFUSES(ad_execute_by_ref(adapter, "@s0000:e1", &(AdAction){.kind = AD_ACTION_KIND_TYPE_TEXT}, 0, &out));
  REFUSES(ad_execute_by_ref(adapter, "@s0000:e1", &(AdAction){AD_ACTION_KIND_KEY_UP, .key = {"a", NULL, 1}}, 0, &out));
  REFUSES(ad_execute_by_ref(adapter, "@s0000:e1", &(AdAction){AD_ACTION_KIND_DRAG, .drag.to.x = NAN}, 0, &out));
  char *huge = memset(calloc(5 << 20, 1), 'a', (5 << 20) - 1);
  REFUSES(ad_snapshot(adapter, huge, 0, 10, false, false, &out));
  free(huge);
  CHECK(ad_status(adapter, NULL) == AD_RESULT_ERR_INVALID_ARGS);
  CHECK(ad_call(adapter, "status", "{nonsense}", &out) == AD_RESULT_ERR_INVALID_ARGS && holds(out, "\"ok\":false"));
  CHECK(ad_init(AD_ABI_VERSION_MAJOR - 1) == AD_RESULT_ERR_INVALID_ARGS);
  CHECK(!ad_adapter_create_with_session("../elsewhere"));
  CHECK(ad_adapter_set_flags(adapter, "{\"desktop\":\"other\"}") == AD_RESULT_ERR_INVALID_ARGS);
  ad_free_string(NULL);
  ad_adapter_destroy(NULL);
}

/* Each thread fails with a name of its own, and must find just that name in its last error after a success. */
static void *read_and_fail(void *number) {
  char name[32], args[64], *out;
  snprintf(name, sizeof name, "\"absent-%d\"", (int)(intptr_t)number);
  snprintf(args, sizeof args, "{\"app\":%s}", name);
  CHECK(ad_last_error_code() == AD_RESULT_OK && !ad_last_error_message());
  for (int round = 0; round < 3; round++) {
    CHECK(ad_call(adapter, "list-windows", args, &out) == AD_RESULT_ERR_APP_NOT_FOUND && holds(out, "APP_NOT_FOUND"));
    const char *message = ad_last_error_message();
    CHECK(ad_snapshot(adapter, app, 0, 30, true, false, &out) == AD_RESULT_OK && holds(out, "\"snapshot_id\""));
    AdDeliverySemantics semantics;
    CHECK(ad_last_error_delivery_semantics(&semantics) == AD_RESULT_OK && strstr(message, name));
    CHECK(semantics.delivery == AD_DELIVERY_DISPOSITION_NOT_DELIVERED && semantics.retry == AD_RETRY_DISPOSITION_SAFE);
  }
  return NULL;
}

/* The wait may begin after the adapter is gone, and is then refused. It is never cut short. */
static void *pause_briefly(void *doomed) {
  char *out;
  AdResult result = ad_wait(doomed, &(AdWaitArgs){.mode.pause = {600, true}}, &out);
  CHECK(result == AD_RESULT_OK ? holds(out, "waited_ms") : result == AD_RESULT_ERR_INVALID_ARGS && !out);
  return NULL;
}

static void use_threads(void) {
  pthread_t threads[THREADS], waiter;
  AdAdapter *doomed = ad_adapter_create();
  char *out;
  CHECK(pthread_create(&waiter, NULL, pause_briefly, doomed) == 0);
  for (intptr_t n = 0; n < THREADS; n++) CHECK(pthread_create(&threads[n], NULL, read_and_fail, (void *)n) == 0);
  CHECK(pthread_join(threads[0], NULL) == 0);
  ad_adapter_destroy(doomed);
  for (int n = 1; n < THREADS; n++) CHECK(pthread_join(threads[n], NULL) == 0);
  CHECK(pthread_join(waiter, NULL) == 0);
  REFUSES(ad_status(doomed, &out));
}

int main(int argc, char **argv) {
  CHECK(argc == 2 && ad_init(AD_ABI_VERSION_MAJOR) == AD_RESULT_OK && (adapter = ad_adapter_create()));
  app = argv[1];
  use_threads();
  refuse_bad_arguments();
  do_the_task();
  trace_a_session();
  ad_adapter_destroy(adapter);
  return 0;
}
