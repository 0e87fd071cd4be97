/*
 * An adapter's pointer is a number that is never reused or dereferenced. A call copies what it needs under the lock,
 * so an adapter can be destroyed while calls run, and one that was destroyed is refused.
 */
#include "internal.h"
#include "os.h"
#include <stdlib.h>
#include <string.h>

typedef struct Entry {
  uintptr_t id;
  char *session, *flags, *address;
  struct Entry *next;
} Entry;

static Entry default_entry = {.id = UINTPTR_MAX};
static Entry *entries = &default_entry;
static uintptr_t last_id;

const AdAdapter *default_adapter(void) { return (const AdAdapter *)UINTPTR_MAX; }

/* Takes the lock. What it gives points at NULL when there is no such adapter. */
static Entry **lock_and_find(const AdAdapter *adapter) {
  os_lock(LOCK_ADAPTERS);
  Entry **link = &entries;
  while (*link && (*link)->id != (uintptr_t)adapter) link = &(*link)->next;
  return link;
}

static bool is_identifier(const char *text) {
  size_t length = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-");
  return length >= 1 && length <= 64 && !text[length];
}

AdAdapter *ad_adapter_create(void) { return ad_adapter_create_with_session(NULL); }

AdAdapter *ad_adapter_create_with_session(const char *session) {
  if (session && !is_identifier(session)) {
    refuse(NULL, "session must be 1-64 letters, digits, _ or -");
    return NULL;
  }
  Entry *entry = calloc(1, sizeof *entry);
  if (!entry || (session && !(entry->session = span_copy(span_of(session))))) {
    free(entry);
    out_of_memory();
    return NULL;
  }
  os_lock(LOCK_ADAPTERS);
  uintptr_t id = entry->id = last_id += sizeof(void *);
  entry->next = entries;
  entries = entry;
  os_unlock(LOCK_ADAPTERS);
  return (AdAdapter *)id;
}

void ad_adapter_destroy(AdAdapter *adapter) {
  Entry **link = lock_and_find(adapter), *entry = *link;
  if (entry && entry != &default_entry) {
    *link = entry->next;
    free(entry->session);
    free(entry->flags);
    free(entry->address);
    free(entry);
  }
  os_unlock(LOCK_ADAPTERS);
}

AdResult ad_adapter_set_flags(AdAdapter *adapter, const char *flags_json) {
  if (flags_json && !json_is_object(flags_json)) return refuse(NULL, "flags_json is not a JSON object");
  /* Ignoring these would send input to the wrong desktop. The daemon is chosen by the environment alone. */
  if (flags_json && (strstr(flags_json, "\"desktop\"") || strstr(flags_json, "\"socket\""))) {
    return refuse(NULL, "Choose a private desktop with the environment variable AGENT_DESKTOP_DESKTOP");
  }
  char *flags = span_copy(span_of(flags_json));
  if (flags_json && !flags) return out_of_memory();
  Entry *entry = *lock_and_find(adapter);
  free(entry ? entry->flags : flags);
  if (entry) entry->flags = flags;
  os_unlock(LOCK_ADAPTERS);
  return entry ? AD_RESULT_OK : refuse(NULL, "adapter is NULL or was destroyed");
}

bool adapter_add_flags(const AdAdapter *adapter, Text *globals) {
  Entry *entry = *lock_and_find(adapter);
  if (entry && entry->flags) json_add_members(globals, entry->flags);
  if (entry) json_add_string(globals, "session", entry->session);
  os_unlock(LOCK_ADAPTERS);
  return entry != NULL;
}

char *adapter_address(const AdAdapter *adapter) {
  Entry *entry = *lock_and_find(adapter);
  char *address = entry ? span_copy(span_of(entry->address)) : NULL;
  os_unlock(LOCK_ADAPTERS);
  return address;
}

void adapter_set_address(const AdAdapter *adapter, const char *address) {
  Entry *entry = *lock_and_find(adapter);
  if (entry) {
    free(entry->address);
    entry->address = span_copy(span_of(address));
  }
  os_unlock(LOCK_ADAPTERS);
}
