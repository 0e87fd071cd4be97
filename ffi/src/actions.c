/* Spells an AdAction as a command. */
#include "internal.h"
#include <stdio.h>

static const char *const COMMANDS[] = {
  "click", "double-click", "right-click", "triple-click", "set-value", "focus", "expand", "collapse", "select",
  "toggle", "check", "uncheck", "scroll", "scroll-to", "press", "key-down", "key-up", "type", "clear", "hover", "drag",
};
static const char *const DIRECTIONS[] = {"up", "down", "left", "right"};
static const char *const MODIFIERS[] = {"meta+", "ctrl+", "alt+", "shift+"};
static const char *const POLICIES[] = {
  "{\"headed\":false,\"borrow_focus\":false}",
  "{\"headed\":false,\"borrow_focus\":true}",
  "{\"headed\":true,\"borrow_focus\":false}",
};

/* Each of these gives what is wrong with its input, or NULL. */

static const char *add_combo(Text *args, const AdKeyCombo *key) {
  if (!key->key) return "action.key.key is NULL";
  if (key->modifier_count > COUNT(MODIFIERS)) return "action.key has more than four modifiers";
  if (key->modifier_count && !key->modifiers) return "action.key.modifiers is NULL";
  for (uint32_t index = 0; index < key->modifier_count; index++) {
    if ((size_t)key->modifiers[index] >= COUNT(MODIFIERS)) return "A modifier is not an AD_MODIFIER value";
  }
  Text combo = {0};
  for (uint32_t index = 0; index < key->modifier_count; index++) text_add(&combo, MODIFIERS[key->modifiers[index]]);
  text_add(&combo, key->key);
  json_add_string(args, "combo", combo.data);
  text_free(&combo);
  return NULL;
}

/* In hundredths with an exponent, as printf would write a fraction with the host's decimal comma. */
static const char *add_point(Text *args, const char *key, AdPoint point) {
  if (!(point.x > -1e9 && point.x < 1e9 && point.y > -1e9 && point.y < 1e9)) return "A point is not a finite place";
  char text[64];
  snprintf(text, sizeof text, "%.0fe-2,%.0fe-2", point.x * 100, point.y * 100);
  json_add_string(args, key, text);
  return NULL;
}

static const char *add_drag(Text *args, const AdDragParams *drag) {
  if (drag->duration_ms) json_add_number(args, "duration", (long long)drag->duration_ms);
  if (drag->drop_delay_ms) json_add_number(args, "drop_delay", (long long)drag->drop_delay_ms);
  const char *fault = add_point(args, "from_xy", drag->from);
  return fault ? fault : add_point(args, "to_xy", drag->to);
}

static const char *add_arguments(Text *args, const char *ref, const AdAction *action, int64_t timeout_ms) {
  if (action->kind == AD_ACTION_KIND_KEY_DOWN || action->kind == AD_ACTION_KIND_KEY_UP) {
    return add_combo(args, &action->key);
  }
  if (timeout_ms >= 0) json_add_number(args, "timeout_ms", timeout_ms);
  if (action->kind == AD_ACTION_KIND_DRAG) return add_drag(args, &action->drag);
  json_add_string(args, "ref_id", ref);
  switch (action->kind) {
  case AD_ACTION_KIND_SET_VALUE:
  case AD_ACTION_KIND_SELECT:
  case AD_ACTION_KIND_TYPE_TEXT:
    json_add_string(args, action->kind == AD_ACTION_KIND_TYPE_TEXT ? "text" : "value", action->text);
    return action->text ? NULL : "action.text is NULL";
  case AD_ACTION_KIND_SCROLL:
    if ((size_t)action->scroll.direction >= COUNT(DIRECTIONS)) return "direction is not an AD_DIRECTION value";
    json_add_string(args, "direction", DIRECTIONS[action->scroll.direction]);
    if (action->scroll.amount) json_add_number(args, "amount", action->scroll.amount);
    return NULL;
  case AD_ACTION_KIND_PRESS_KEY:
    return add_combo(args, &action->key);
  default:
    return NULL;
  }
}

AdResult ad_execute_by_ref_timeout(const AdAdapter *adapter, const char *ref, const AdAction *action, int32_t policy,
                                   int64_t timeout_ms, char **out) {
  if (!ref || !action) return refuse(out, "ref or action is NULL");
  if ((size_t)action->kind >= COUNT(COMMANDS)) return refuse(out, "action.kind is not an AD_ACTION_KIND value");
  if ((size_t)policy >= COUNT(POLICIES)) return refuse(out, "policy is not an AD_POLICY_KIND value");
  if (timeout_ms < -1) return refuse(out, "timeout_ms must be -1 or more");
  Text args = {0};
  const char *fault = add_arguments(&args, ref, action, timeout_ms);
  if (!fault) return run_command(adapter, COMMANDS[action->kind], &args, POLICIES[policy], out);
  text_free(&args);
  return refuse(out, fault);
}

AdResult ad_execute_by_ref(const AdAdapter *adapter, const char *ref, const AdAction *action, int32_t policy,
                           char **out) {
  return ad_execute_by_ref_timeout(adapter, ref, action, policy, -1, out);
}
