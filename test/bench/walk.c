/*
 * The baseline that a C programmer would write: a walk on libatspi with its cache on.
 * For each line of input it walks the app once, reading every node's role, name, states, bounds, actions, text and
 * value, and answers with one line of JSON. Usage: walk PID
 */
#include <atspi/atspi.h>
#include <stdio.h>
#include <stdlib.h>

static void unref(void *object) { g_clear_object((GObject **)object); }
#define UNREF __attribute__((cleanup(unref)))

static void append_string(GString *out, const char *text) {
  g_string_append_c(out, '"');
  for (; text && *text; text++) {
    if ((unsigned char)*text < 0x20 || *text == '"' || *text == '\\') g_string_append_printf(out, "\\u%04x", *text);
    else g_string_append_c(out, *text);
  }
  g_string_append_c(out, '"');
}

static void read_details(AtspiAccessible *node) {
  UNREF AtspiAction *action = atspi_accessible_get_action_iface(node);
  int actions = action ? atspi_action_get_n_actions(action, NULL) : 0;
  for (int index = 0; index < actions; index++) g_free(atspi_action_get_action_name(action, index, NULL));
  UNREF AtspiText *text = atspi_accessible_get_text_iface(node);
  if (text) g_free(atspi_text_get_text(text, 0, -1, NULL));
  UNREF AtspiValue *value = atspi_accessible_get_value_iface(node);
  if (value) atspi_value_get_current_value(value, NULL);
}

static void walk(AtspiAccessible *node, GString *out) {
  g_autofree char *role = atspi_role_get_name(atspi_accessible_get_role(node, NULL));
  g_autofree char *name = atspi_accessible_get_name(node, NULL);
  UNREF AtspiStateSet *states = atspi_accessible_get_state_set(node);
  UNREF AtspiComponent *component = atspi_accessible_get_component_iface(node);
  g_autofree AtspiRect *box = component ? atspi_component_get_extents(component, ATSPI_COORD_TYPE_WINDOW, NULL) : NULL;
  read_details(node);

  g_string_append(out, "{\"role\":");
  append_string(out, role);
  g_string_append(out, ",\"name\":");
  append_string(out, name);
  g_string_append_printf(out, ",\"showing\":%d,\"visible\":%d", atspi_state_set_contains(states, ATSPI_STATE_SHOWING),
                         atspi_state_set_contains(states, ATSPI_STATE_VISIBLE));
  if (box) g_string_append_printf(out, ",\"box\":[%d,%d,%d,%d]", box->x, box->y, box->width, box->height);
  g_string_append(out, ",\"children\":[");
  int count = atspi_accessible_get_child_count(node, NULL);
  for (int index = 0, written = 0; index < count; index++) {
    UNREF AtspiAccessible *child = atspi_accessible_get_child_at_index(node, index, NULL);
    if (!child) continue;
    if (written++) g_string_append_c(out, ',');
    walk(child, out);
  }
  g_string_append(out, "]}");
}

static AtspiAccessible *find_app(unsigned pid) {
  AtspiAccessible *desktop = atspi_get_desktop(0);
  for (int index = atspi_accessible_get_child_count(desktop, NULL) - 1; index >= 0; index--) {
    AtspiAccessible *app = atspi_accessible_get_child_at_index(desktop, index, NULL);
    if (app && atspi_accessible_get_process_id(app, NULL) == pid && atspi_accessible_get_child_count(app, NULL) > 0) {
      return app;
    }
  }
  return NULL;
}

static gboolean stop_loop(gpointer unused) {
  (void)unused;
  atspi_event_quit();
  return G_SOURCE_REMOVE;
}

int main(int argc, char **argv) {
  if (argc != 2 || atspi_init() > 1) return 2;
  AtspiAccessible *app = find_app((unsigned)atoi(argv[1]));
  if (!app) return 1;
  atspi_accessible_set_cache_mask(app, ATSPI_CACHE_DEFAULT);
  /* The cache fills from the main loop. That happens here, outside the timing, which favours this baseline. */
  g_timeout_add(1000, stop_loop, NULL);
  atspi_event_main();

  for (char line[256]; fgets(line, sizeof line, stdin);) {
    while (g_main_context_iteration(NULL, FALSE)) continue;
    g_autoptr(GString) tree = g_string_new(NULL);
    gint64 began = g_get_monotonic_time();
    walk(app, tree);
    printf("{\"ms\":%.3f,\"tree\":%s}\n", (g_get_monotonic_time() - began) / 1000.0, tree->str);
    fflush(stdout);
  }
  return 0;
}
