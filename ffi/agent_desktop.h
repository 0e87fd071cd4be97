/*
 * agent-desktop from C. This library is a client: the work is done in the per-user daemon, which it finds or starts.
 *
 * Strings are UTF-8. A call returns 0 or a negative AdResult. `out` receives the JSON envelope, also when the command
 * fails, and is set to NULL when an argument is refused. Free it with ad_free_string. Any thread may call.
 */
#ifndef AGENT_DESKTOP_H
#define AGENT_DESKTOP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if !defined(AD_BUILDING)
#define AD_API
#elif defined(_WIN32)
#define AD_API __declspec(dllexport)
#else
#define AD_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define AD_ABI_VERSION_MAJOR 7

typedef int32_t AdResult;
enum {
  AD_RESULT_OK = 0,
  AD_RESULT_ERR_PERM_DENIED = -1,
  AD_RESULT_ERR_ELEMENT_NOT_FOUND = -2,
  AD_RESULT_ERR_APP_NOT_FOUND = -3,
  AD_RESULT_ERR_ACTION_FAILED = -4,
  AD_RESULT_ERR_ACTION_NOT_SUPPORTED = -5,
  AD_RESULT_ERR_STALE_REF = -6,
  AD_RESULT_ERR_WINDOW_NOT_FOUND = -7,
  AD_RESULT_ERR_PLATFORM_NOT_SUPPORTED = -8,
  AD_RESULT_ERR_TIMEOUT = -9,
  AD_RESULT_ERR_INVALID_ARGS = -10,
  AD_RESULT_ERR_NOTIFICATION_NOT_FOUND = -11,
  AD_RESULT_ERR_INTERNAL = -12,
  AD_RESULT_ERR_SNAPSHOT_NOT_FOUND = -13,
  AD_RESULT_ERR_POLICY_DENIED = -14,
  AD_RESULT_ERR_AMBIGUOUS_TARGET = -15,
  AD_RESULT_ERR_APP_UNRESPONSIVE = -16,
  AD_RESULT_ERR_APPROVAL_REQUIRED = -17,
  AD_RESULT_ERR_CALLER_NOT_APPROVED = -18,
  AD_RESULT_ERR_PAUSED = -19
};

/* FOCUS_FALLBACK is the command line's --borrow-focus. */
enum { AD_POLICY_KIND_HEADLESS, AD_POLICY_KIND_FOCUS_FALLBACK, AD_POLICY_KIND_HEADED };

enum {
  AD_SNAPSHOT_SURFACE_WINDOW, AD_SNAPSHOT_SURFACE_FOCUSED, AD_SNAPSHOT_SURFACE_MENU, AD_SNAPSHOT_SURFACE_MENUBAR,
  AD_SNAPSHOT_SURFACE_SHEET, AD_SNAPSHOT_SURFACE_POPOVER, AD_SNAPSHOT_SURFACE_ALERT, AD_SNAPSHOT_SURFACE_DESKTOP,
  AD_SNAPSHOT_SURFACE_TASKBAR, AD_SNAPSHOT_SURFACE_SYSTEM_TRAY, AD_SNAPSHOT_SURFACE_QUICK_SETTINGS,
  AD_SNAPSHOT_SURFACE_NOTIFICATION_CENTER, AD_SNAPSHOT_SURFACE_TOOLBAR, AD_SNAPSHOT_SURFACE_DOCK,
  AD_SNAPSHOT_SURFACE_SPOTLIGHT, AD_SNAPSHOT_SURFACE_MENU_BAR_EXTRAS, AD_SNAPSHOT_SURFACE_SYSTEM_TRAY_OVERFLOW,
  AD_SNAPSHOT_SURFACE_START_MENU, AD_SNAPSHOT_SURFACE_ACTION_CENTER
};

enum {
  AD_ACTION_KIND_CLICK, AD_ACTION_KIND_DOUBLE_CLICK, AD_ACTION_KIND_RIGHT_CLICK, AD_ACTION_KIND_TRIPLE_CLICK,
  AD_ACTION_KIND_SET_VALUE, AD_ACTION_KIND_SET_FOCUS, AD_ACTION_KIND_EXPAND, AD_ACTION_KIND_COLLAPSE,
  AD_ACTION_KIND_SELECT, AD_ACTION_KIND_TOGGLE, AD_ACTION_KIND_CHECK, AD_ACTION_KIND_UNCHECK, AD_ACTION_KIND_SCROLL,
  AD_ACTION_KIND_SCROLL_TO, AD_ACTION_KIND_PRESS_KEY, AD_ACTION_KIND_KEY_DOWN, AD_ACTION_KIND_KEY_UP,
  AD_ACTION_KIND_TYPE_TEXT, AD_ACTION_KIND_CLEAR, AD_ACTION_KIND_HOVER, AD_ACTION_KIND_DRAG
};

enum { AD_DIRECTION_UP, AD_DIRECTION_DOWN, AD_DIRECTION_LEFT, AD_DIRECTION_RIGHT };
enum { AD_MODIFIER_META, AD_MODIFIER_CTRL, AD_MODIFIER_ALT, AD_MODIFIER_SHIFT };

enum {
  AD_DELIVERY_DISPOSITION_UNKNOWN, AD_DELIVERY_DISPOSITION_NOT_DELIVERED, AD_DELIVERY_DISPOSITION_DELIVERY_UNCERTAIN,
  AD_DELIVERY_DISPOSITION_DELIVERED_UNVERIFIED, AD_DELIVERY_DISPOSITION_DELIVERED_VERIFIED
};
enum { AD_RETRY_DISPOSITION_UNKNOWN, AD_RETRY_DISPOSITION_SAFE, AD_RETRY_DISPOSITION_UNSAFE };

typedef struct AdAdapter AdAdapter;

typedef struct AdDeliverySemantics { int32_t delivery, retry; } AdDeliverySemantics;
typedef struct AdPoint { double x, y; } AdPoint;
typedef struct AdScrollParams { int32_t direction; uint32_t amount; } AdScrollParams;
typedef struct AdKeyCombo { const char *key; const int32_t *modifiers; uint32_t modifier_count; } AdKeyCombo;
typedef struct AdDragParams { AdPoint from, to; uint64_t duration_ms, drop_delay_ms; } AdDragParams;

/* Zero it, then set `kind` and the member that this kind uses. An amount or a time of 0 means the default. */
typedef struct AdAction {
  int32_t kind;
  const char *text; /* SET_VALUE, SELECT and TYPE_TEXT */
  AdScrollParams scroll;
  AdKeyCombo key;
  AdDragParams drag;
} AdAction;

typedef struct AdOptionalU64 { uint64_t value; bool present; } AdOptionalU64;
typedef struct AdOptionalUsize { size_t value; bool present; } AdOptionalUsize;
typedef struct AdWaitSurfaceModes { bool menu, menu_closed, notification; } AdWaitSurfaceModes;
typedef struct AdWaitMode {
  AdOptionalU64 pause;
  const char *element, *window, *text;
  AdWaitSurfaceModes surfaces;
} AdWaitMode;
typedef struct AdWaitPredicate { const char *predicate, *value, *action; AdOptionalUsize count; } AdWaitPredicate;
typedef struct AdWaitScope { uint64_t timeout_ms; const char *app; } AdWaitScope;

/* The flags of the `wait` command. Zero it, then set one mode. A timeout of 0 means the default. */
typedef struct AdWaitArgs { AdWaitMode mode; AdWaitPredicate predicate; AdWaitScope scope; } AdWaitArgs;

AD_API uint32_t ad_abi_version(void);
/* Pass AD_ABI_VERSION_MAJOR. A library of another major version gives AD_RESULT_ERR_INVALID_ARGS. */
AD_API AdResult ad_init(uint32_t expected_major);
/* For a binding to check its own layouts against. */
AD_API size_t ad_action_size(void);
AD_API size_t ad_wait_args_size(void);

/* NULL on failure. Nothing starts until the adapter's first call. */
AD_API AdAdapter *ad_adapter_create(void);
AD_API AdAdapter *ad_adapter_create_with_session(const char *session);
/* Calls that are running finish. Later ones are refused. */
AD_API void ad_adapter_destroy(AdAdapter *adapter);
/* Global flags for the adapter's later calls, as a JSON object: {"headed":true}. NULL removes them. */
AD_API AdResult ad_adapter_set_flags(AdAdapter *adapter, const char *flags_json);

/* Any command, such as "read" or "session start". `args_json` is an object named as in a batch, or NULL. */
AD_API AdResult ad_call(const AdAdapter *adapter, const char *command, const char *args_json, char **out);

/* A NULL app means the focused window. */
AD_API AdResult ad_snapshot(const AdAdapter *adapter, const char *app, int32_t surface, uint8_t max_depth,
                            bool interactive_only, bool compact, char **out);
AD_API AdResult ad_execute_by_ref(const AdAdapter *adapter, const char *ref, const AdAction *action, int32_t policy,
                                  char **out);
/* A timeout of -1 is the default, and 0 is one try. */
AD_API AdResult ad_execute_by_ref_timeout(const AdAdapter *adapter, const char *ref, const AdAction *action,
                                          int32_t policy, int64_t timeout_ms, char **out);
AD_API AdResult ad_wait(const AdAdapter *adapter, const AdWaitArgs *args, char **out);
AD_API AdResult ad_status(const AdAdapter *adapter, char **out);
AD_API AdResult ad_version(char **out);
/* A limit of -1 is the default. The prefix and the path may be NULL. */
AD_API AdResult ad_trace_show(const AdAdapter *adapter, int32_t limit, const char *event_prefix, char **out);
AD_API AdResult ad_trace_export(const AdAdapter *adapter, int32_t limit, const char *path, char **out);

/* Accepts NULL. Never use free(). */
AD_API void ad_free_string(char *string);

/* This thread's last failure. The strings are borrowed, may be NULL, and stay valid until its next failure. */
AD_API AdResult ad_last_error_code(void);
AD_API const char *ad_last_error_message(void);
AD_API const char *ad_last_error_suggestion(void);
AD_API const char *ad_last_error_platform_detail(void);
AD_API const char *ad_last_error_details(void); /* a JSON object */
AD_API AdResult ad_last_error_delivery_semantics(AdDeliverySemantics *out);

#ifdef __cplusplus
}
#endif
#endif
