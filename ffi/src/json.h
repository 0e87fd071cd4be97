/* Just enough JSON to write a request and to pick fields from a reply. The daemon does the real parsing. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* A growing, NUL-terminated string. Once memory runs out it is `failed`, and further writes do nothing. */
typedef struct {
  char *data;
  size_t length, capacity;
  bool failed;
} Text;

/* Part of a string. `start` is NULL when there is none. */
typedef struct {
  const char *start;
  size_t length;
} Span;

Span span_of(const char *string);
char *span_copy(Span span);
bool is_utf8(const char *string);

void text_add_span(Text *text, Span span);
void text_add(Text *text, const char *string);
void text_free(Text *text);

void json_add_quoted(Text *text, Span span);
/* These add a member to the object that `text` is in the middle of. A NULL string or a false flag adds nothing. */
void json_add_key(Text *text, Span key);
void json_add_raw(Text *text, const char *key, const char *json);
void json_add_string(Text *text, const char *key, const char *value);
void json_add_number(Text *text, const char *key, long long value);
void json_add_flag(Text *text, const char *key, bool value);
/* Adds the members of an object that passed json_is_object, on one line. */
void json_add_members(Text *text, const char *object);

/* Whether it is one balanced object and nothing more, so that it cannot reach outside its place in a request. */
bool json_is_object(const char *json);
Span json_member(Span object, const char *key);
/* Whether the value is this string, which needs no escapes. */
bool json_equals(Span value, const char *string);
/* A new string with the escapes undone, or NULL if the value is not a string. */
char *json_unquote(Span value);
