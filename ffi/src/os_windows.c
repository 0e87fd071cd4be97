#ifdef _WIN32
#include "os.h"
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

#define LONGEST_PATH 4096
#define BUSY_PIPE_WAIT_MS 5000

static SRWLOCK locks[] = {SRWLOCK_INIT, SRWLOCK_INIT};

void os_lock(Lock lock) { AcquireSRWLockExclusive(&locks[lock]); }
void os_unlock(Lock lock) { ReleaseSRWLockExclusive(&locks[lock]); }

static DWORD thread_slot = FLS_OUT_OF_INDEXES;
static HMODULE library;

static void WINAPI on_thread_end(void *value) { last_error_free(value); }

__attribute__((constructor)) static void on_load(void) {
  /* Pinned, since threads call back into it as they end. */
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, (LPCWSTR)locks, &library);
  thread_slot = FlsAlloc(on_thread_end);
}

void *os_thread_value(void) { return FlsGetValue(thread_slot); }
bool os_set_thread_value(void *value) { return FlsSetValue(thread_slot, value); }

typedef union {
  TOKEN_USER token;
  char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
} User;

static bool user_of(HANDLE process, User *user) {
  HANDLE token;
  DWORD size;
  if (!OpenProcessToken(process, TOKEN_QUERY, &token)) return false;
  bool known = GetTokenInformation(token, TokenUser, user, sizeof *user, &size);
  CloseHandle(token);
  return known;
}

static bool server_is_this_user(HANDLE pipe) {
  ULONG pid;
  User ours, theirs;
  HANDLE server = GetNamedPipeServerProcessId(pipe, &pid) ? OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid) : 0;
  if (!server) return false;
  bool known = user_of(GetCurrentProcess(), &ours) && user_of(server, &theirs);
  CloseHandle(server);
  return known && EqualSid(ours.token.User.Sid, theirs.token.User.Sid);
}

Channel os_connect(const char *address) {
  wchar_t name[MAX_PATH];
  if (!MultiByteToWideChar(CP_UTF8, 0, address, -1, name, MAX_PATH)) return NO_CHANNEL;
  /* Whoever listens may learn who we are, and may not act as us. */
  const DWORD flags = FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION;
  HANDLE pipe;
  do pipe = CreateFileW(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING, flags, NULL);
  while (pipe == INVALID_HANDLE_VALUE && GetLastError() == ERROR_PIPE_BUSY && WaitNamedPipeW(name, BUSY_PIPE_WAIT_MS));
  if (pipe == INVALID_HANDLE_VALUE) return NO_CHANNEL;
  if (server_is_this_user(pipe)) return (Channel)pipe;
  CloseHandle(pipe);
  return NO_CHANNEL;
}

/* Waits for a transfer that has been started. A channel has one at a time, so the pipe itself signals its end. */
static long finish(HANDLE pipe, OVERLAPPED *transfer, BOOL done) {
  if (!done && GetLastError() != ERROR_IO_PENDING) return 0;
  bool silent = !done && WaitForSingleObject(pipe, SILENCE_MS) == WAIT_TIMEOUT;
  if (silent) CancelIo(pipe);
  DWORD count;
  return GetOverlappedResult(pipe, transfer, &count, TRUE) ? (long)count : silent ? FROZEN : 0;
}

void os_send(Channel channel, Span bytes) {
  HANDLE pipe = (HANDLE)channel;
  for (long done = 0, count = 1; count > 0 && (size_t)done < bytes.length; done += count) {
    OVERLAPPED transfer = {0};
    count = finish(pipe, &transfer, WriteFile(pipe, bytes.start + done, (DWORD)(bytes.length - done), NULL, &transfer));
  }
}

long os_receive(Channel channel, char *buffer, size_t size) {
  OVERLAPPED transfer = {0};
  return finish((HANDLE)channel, &transfer, ReadFile((HANDLE)channel, buffer, (DWORD)size, NULL, &transfer));
}

void os_close(Channel channel) { CloseHandle((HANDLE)channel); }

static bool find_executable(wchar_t path[LONGEST_PATH]) {
  static const char *const nearby[] = NEARBY_EXECUTABLES;
  DWORD length = GetEnvironmentVariableW(L"AGENT_DESKTOP_BIN", path, LONGEST_PATH);
  if (length) return length < LONGEST_PATH;
  wchar_t *folder_end = GetModuleFileNameW(library, path, LONGEST_PATH - 64) ? wcsrchr(path, L'\\') : NULL;
  for (size_t index = 0; folder_end && index < COUNT(nearby); index++) {
    MultiByteToWideChar(CP_UTF8, 0, nearby[index], -1, folder_end, 48);
    wcscat(folder_end, L".exe");
    if (GetFileAttributesW(path) != INVALID_FILE_ATTRIBUTES) return true;
  }
  /* PATH alone: the default search would also run a program from the working directory. */
  const wchar_t *folders = _wgetenv(L"PATH");
  length = folders ? SearchPathW(folders, L"agent-desktop.exe", NULL, LONGEST_PATH, path, NULL) : 0;
  return length && length < LONGEST_PATH;
}

/* The daemon outlives the host, so the child inherits the one handle alone. */
static HANDLE spawn_apart(const wchar_t *executable, HANDLE output) {
  STARTUPINFOEXW startup = {.StartupInfo = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES}};
  startup.StartupInfo.hStdOutput = output;
  PROCESS_INFORMATION child = {0};
  wchar_t arguments[] = L"agent-desktop daemon start";
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(NULL, 1, 0, &size);
  LPPROC_THREAD_ATTRIBUTE_LIST list = startup.lpAttributeList = malloc(size);
  if (list && InitializeProcThreadAttributeList(list, 1, 0, &size)) {
    if (SetHandleInformation(output, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
        UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, &output, sizeof output, NULL, NULL) &&
        CreateProcessW(executable, arguments, NULL, NULL, TRUE, CREATE_NO_WINDOW | EXTENDED_STARTUPINFO_PRESENT, NULL,
                       NULL, &startup.StartupInfo, &child)) {
      CloseHandle(child.hThread);
    }
    DeleteProcThreadAttributeList(list);
  }
  free(list);
  return child.hProcess;
}

bool os_start_daemon(Text *output) {
  wchar_t executable[LONGEST_PATH];
  HANDLE reading, writing;
  if (!find_executable(executable) || !CreatePipe(&reading, &writing, NULL, 0)) return false;
  HANDLE child = spawn_apart(executable, writing);
  CloseHandle(writing);
  char buffer[4096];
  for (DWORD count; child && ReadFile(reading, buffer, sizeof buffer, &count, NULL) && count;) {
    text_add_span(output, (Span){buffer, count});
    if (buffer[count - 1] == '\n') break;
  }
  CloseHandle(reading);
  return child && CloseHandle(child);
}

static char *to_utf8(const wchar_t *wide) {
  int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
  char *utf8 = calloc((size_t)size + 1, 1);
  if (utf8) WideCharToMultiByte(CP_UTF8, 0, wide, -1, utf8, size, NULL, NULL);
  return utf8;
}

void os_add_surroundings(Text *origin) {
  wchar_t folder[LONGEST_PATH] = L"\\";
  GetCurrentDirectoryW(LONGEST_PATH, folder);
  char *cwd = to_utf8(folder);
  json_add_string(origin, "cwd", cwd);
  free(cwd);
  json_add_raw(origin, "env", "{");
  wchar_t *block = GetEnvironmentStringsW();
  for (const wchar_t *wide = block; wide && *wide; wide += wcslen(wide) + 1) {
    char *entry = to_utf8(wide), *equals = entry ? strchr(entry, '=') : NULL;
    /* An entry that starts with "=" is a drive's working directory. */
    if (equals && equals != entry) {
      *equals = '\0';
      json_add_string(origin, entry, equals + 1);
    }
    free(entry);
  }
  if (block) FreeEnvironmentStringsW(block);
  text_add(origin, "}");
}
#endif
