/* Each function spells its parameters as a command's arguments. The daemon judges their values. */
#include "internal.h"
#include <stdlib.h>

static const char *const SURFACES[] = {
  "window", "focused", "menu", "menubar", "sheet", "popover", "alert", "desktop", "taskbar", "system-tray",
  "quick-settings", "notification-center", "toolbar", "dock", "spotlight", "menu-bar-extras", "system-tray-overflow",
  "start-menu", "action-center",
};

uint32_t ad_abi_version(void) { return AD_ABI_VERSION_MAJOR; }
size_t ad_action_size(void) { return sizeof(AdAction); }
size_t ad_wait_args_size(void) { return sizeof(AdWaitArgs); }
void ad_free_string(char *string) { free(string); }

AdResult ad_init(uint32_t expected_major) {
  if (expected_major == AD_ABI_VERSION_MAJOR) return AD_RESULT_OK;
  return refuse(NULL, "This library has another major version than the caller's header");
}

AdResult ad_call(const AdAdapter *adapter, const char *command, const char *args_json, char **out) {
  if (!command) return refuse(out, "command is NULL");
  if (args_json && !json_is_object(args_json)) return refuse(out, "args_json is not a JSON object");
  Text args = {0};
  if (args_json) json_add_members(&args, args_json);
  return run_command(adapter, command, &args, NULL, out);
}

AdResult ad_status(const AdAdapter *adapter, char **out) { return ad_call(adapter, "status", NULL, out); }
AdResult ad_version(char **out) { return ad_call(default_adapter(), "version", NULL, out); }

AdResult ad_snapshot(const AdAdapter *adapter, const char *app, int32_t surface, uint8_t max_depth,
                     bool interactive_only, bool compact, char **out) {
  if ((size_t)surface >= COUNT(SURFACES)) return refuse(out, "surface is not an AD_SNAPSHOT_SURFACE value");
  Text args = {0};
  json_add_string(&args, "app", app);
  json_add_string(&args, "surface", SURFACES[surface]);
  json_add_number(&args, "max_depth", max_depth);
  json_add_flag(&args, "interactive_only", interactive_only);
  json_add_flag(&args, "compact", compact);
  return run_command(adapter, "snapshot", &args, NULL, out);
}

AdResult ad_wait(const AdAdapter *adapter, const AdWaitArgs *wait, char **out) {
  if (!wait) return refuse(out, "args is NULL");
  Text args = {0};
  if (wait->mode.pause.present) json_add_number(&args, "ms", (long long)wait->mode.pause.value);
  json_add_string(&args, "element", wait->mode.element);
  json_add_string(&args, "window", wait->mode.window);
  json_add_string(&args, "text", wait->mode.text);
  json_add_flag(&args, "menu", wait->mode.surfaces.menu);
  json_add_flag(&args, "menu_closed", wait->mode.surfaces.menu_closed);
  json_add_flag(&args, "notification", wait->mode.surfaces.notification);
  json_add_string(&args, "predicate", wait->predicate.predicate);
  json_add_string(&args, "value", wait->predicate.value);
  json_add_string(&args, "action", wait->predicate.action);
  if (wait->predicate.count.present) json_add_number(&args, "count", (long long)wait->predicate.count.value);
  if (wait->scope.timeout_ms) json_add_number(&args, "timeout", (long long)wait->scope.timeout_ms);
  json_add_string(&args, "app", wait->scope.app);
  return run_command(adapter, "wait", &args, NULL, out);
}

static AdResult run_trace(const AdAdapter *adapter, const char *command, int32_t limit, const char *key,
                          const char *value, char **out) {
  if (limit < -1) return refuse(out, "limit must be -1 or more");
  Text args = {0};
  if (limit >= 0) json_add_number(&args, "limit", limit);
  json_add_string(&args, key, value);
  return run_command(adapter, command, &args, NULL, out);
}

AdResult ad_trace_show(const AdAdapter *adapter, int32_t limit, const char *event_prefix, char **out) {
  return run_trace(adapter, "trace show", limit, "event", event_prefix, out);
}

AdResult ad_trace_export(const AdAdapter *adapter, int32_t limit, const char *path, char **out) {
  return run_trace(adapter, "trace export", limit, "out", path, out);
}
