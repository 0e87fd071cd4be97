#include "json.h"
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Span span_of(const char *string) { return (Span){string, string ? strlen(string) : 0}; }

char *span_copy(Span span) {
  Text copy = {0};
  if (span.start) text_add_span(&copy, span);
  return copy.data;
}

bool is_utf8(const char *string) {
  static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
  for (const unsigned char *at = (const unsigned char *)string; *at;) {
    unsigned lead = *at++;
    if (lead < 0x80) continue;
    if (lead < 0xc0 || lead > 0xf7) return false;
    int more = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
    uint32_t point = lead & (0x3fu >> more);
    for (int left = more; left > 0; left--) {
      if ((*at & 0xc0) != 0x80) return false;
      point = point << 6 | (*at++ & 0x3f);
    }
    if (point < least[more] || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff)) return false;
  }
  return true;
}

void text_add_span(Text *text, Span span) {
  if (text->failed) return;
  size_t needed = text->length + span.length + 1;
  if (needed > text->capacity) {
    char *grown = realloc(text->data, needed * 2);
    if (!grown) {
      text_free(text);
      text->failed = true;
      return;
    }
    text->data = grown;
    text->capacity = needed * 2;
  }
  if (span.length) memcpy(text->data + text->length, span.start, span.length);
  text->length += span.length;
  text->data[text->length] = '\0';
}

void text_add(Text *text, const char *string) { text_add_span(text, span_of(string)); }

void text_free(Text *text) {
  free(text->data);
  *text = (Text){0};
}

void json_add_quoted(Text *text, Span span) {
  text_add(text, "\"");
  for (size_t index = 0; index < span.length; index++) {
    unsigned char byte = (unsigned char)span.start[index];
    char written[8] = {(char)byte};
    if (byte < 0x20 || byte == '"' || byte == '\\') snprintf(written, sizeof written, "\\u%04x", byte);
    text_add(text, written);
  }
  text_add(text, "\"");
}

static void add_comma(Text *text) {
  if (text->length && text->data[text->length - 1] != '{') text_add(text, ",");
}

void json_add_key(Text *text, Span key) {
  add_comma(text);
  json_add_quoted(text, key);
  text_add(text, ":");
}

void json_add_raw(Text *text, const char *key, const char *json) {
  json_add_key(text, span_of(key));
  text_add(text, json);
}

void json_add_string(Text *text, const char *key, const char *value) {
  if (!value) return;
  json_add_key(text, span_of(key));
  json_add_quoted(text, span_of(value));
}

void json_add_number(Text *text, const char *key, long long value) {
  char digits[24];
  snprintf(digits, sizeof digits, "%lld", value);
  json_add_raw(text, key, digits);
}

void json_add_flag(Text *text, const char *key, bool value) {
  if (value) json_add_raw(text, key, "true");
}

static const char *skip_space(const char *at) { return at + strspn(at, " \t\r\n"); }

void json_add_members(Text *text, const char *object) {
  const char *first = skip_space(strchr(object, '{') + 1), *end = strrchr(object, '}');
  if (first == end) return;
  add_comma(text);
  size_t from = text->length;
  text_add_span(text, (Span){first, (size_t)(end - first)});
  for (; from < text->length; from++) {
    if (text->data[from] == '\n') text->data[from] = ' ';
  }
}

/* Each skip gives the place just past what it skipped, or NULL if that is malformed. */
static const char *skip_string(const char *at) {
  for (at++; *at != '"'; at++) {
    if (*at == '\\') at++;
    if ((unsigned char)*at < 0x20) return NULL;
  }
  return at + 1;
}

static const char *skip_value(const char *at) {
  if (*at != '"' && *at != '{' && *at != '[') return at + strcspn(at, ",}]");
  size_t depth = 0;
  do {
    if (!*at) return NULL;
    if (*at == '{' || *at == '[') depth++;
    if (*at == '}' || *at == ']') depth--;
    at = *at == '"' ? skip_string(at) : at + 1;
  } while (at && depth);
  return at;
}

bool json_is_object(const char *json) {
  const char *start = skip_space(json), *end = *start == '{' ? skip_value(start) : NULL;
  return end && end[-1] == '}' && !*skip_space(end);
}

/* Replies come from JSON.stringify, so they hold no white space between tokens. */
Span json_member(Span object, const char *key) {
  const char *at = object.start;
  if (!at || *at != '{') return (Span){0};
  while (*++at == '"') {
    const char *colon = skip_string(at), *end = colon && *colon == ':' ? skip_value(colon + 1) : NULL;
    if (!end) break;
    if (json_equals((Span){at, (size_t)(colon - at)}, key)) return (Span){colon + 1, (size_t)(end - colon - 1)};
    if (*(at = end) != ',') break;
  }
  return (Span){0};
}

bool json_equals(Span value, const char *string) {
  return value.length == strlen(string) + 2 && !memcmp(value.start + 1, string, value.length - 2);
}

/* JSON.stringify writes \u only for control characters and lone surrogates. C strings hold neither those nor NUL. */
static void add_escaped_unit(Text *text, const char *hex) {
  char digits[5] = {hex[0], hex[1], hex[2], hex[3]};
  unsigned long unit = strtoul(digits, NULL, 16);
  char ascii[2] = {(char)unit};
  text_add(text, unit > 0 && unit < 0x80 ? ascii : "\xef\xbf\xbd");
}

char *json_unquote(Span value) {
  static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
  if (value.length < 2 || *value.start != '"') return NULL;
  Text text = {0};
  text_add(&text, "");
  for (const char *at = value.start + 1, *end = value.start + value.length - 1; at < end; at++) {
    bool escaped = *at == '\\';
    if (escaped && *++at == 'u' && end - at > 4) {
      add_escaped_unit(&text, at + 1);
      at += 4;
      continue;
    }
    const char *letter = escaped ? strchr(letters, *at) : NULL;
    text_add_span(&text, (Span){letter ? &meanings[letter - letters] : at, 1});
  }
  return text.data;
}
