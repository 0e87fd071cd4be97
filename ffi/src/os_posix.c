#ifndef _WIN32
#define _GNU_SOURCE
#include "os.h"
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#endif

static pthread_mutex_t locks[] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};

void os_lock(Lock lock) { pthread_mutex_lock(&locks[lock]); }
void os_unlock(Lock lock) { pthread_mutex_unlock(&locks[lock]); }

static pthread_key_t thread_key;
static bool has_thread_key;
static char library_folder[PATH_MAX];

/* At load time, as the library may have been named by a path from a working directory that changes later. */
__attribute__((constructor)) static void on_load(void) {
  has_thread_key = pthread_key_create(&thread_key, last_error_free) == 0;
  Dl_info library;
  if (dladdr(locks, &library) && realpath(library.dli_fname, library_folder)) *strrchr(library_folder, '/') = '\0';
  else library_folder[0] = '\0';
}

void *os_thread_value(void) { return has_thread_key ? pthread_getspecific(thread_key) : NULL; }
bool os_set_thread_value(void *value) { return has_thread_key && pthread_setspecific(thread_key, value) == 0; }

/* Each system's way to keep descriptors from the host's children, and SIGPIPE from the host. */
#ifdef __APPLE__
#define SEND_FLAGS 0
#define SPAWN_FLAGS POSIX_SPAWN_CLOEXEC_DEFAULT

static int open_socket(void) {
  int on = 1, fd = socket(AF_UNIX, SOCK_STREAM, 0);
  fcntl(fd, F_SETFD, FD_CLOEXEC);
  setsockopt(fd, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
  return fd;
}

static bool open_pipe(int ends[2]) {
  return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
}

static bool peer_is_this_user(int fd) {
  uid_t user;
  gid_t group;
  return getpeereid(fd, &user, &group) == 0 && user == geteuid();
}
#else
#define SEND_FLAGS MSG_NOSIGNAL
#define SPAWN_FLAGS 0

static int open_socket(void) { return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0); }
static bool open_pipe(int ends[2]) { return pipe2(ends, O_CLOEXEC) == 0; }

static bool peer_is_this_user(int fd) {
  struct ucred peer;
  socklen_t size = sizeof peer;
  return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}
#endif

Channel os_connect(const char *path) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  if (strlen(path) >= sizeof address.sun_path) return NO_CHANNEL;
  strcpy(address.sun_path, path);
  int fd = open_socket(), status;
  if (fd < 0) return NO_CHANNEL;
  struct timeval limit = {.tv_sec = SILENCE_MS / 1000};
  setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
  do status = connect(fd, (struct sockaddr *)&address, sizeof address);
  while (status < 0 && errno == EINTR);
  if (status == 0 && peer_is_this_user(fd)) return fd;
  close(fd);
  return NO_CHANNEL;
}

void os_send(Channel channel, Span bytes) {
  for (size_t done = 0; done < bytes.length;) {
    ssize_t count = send((int)channel, bytes.start + done, bytes.length - done, SEND_FLAGS);
    if (count >= 0) done += (size_t)count;
    else if (errno != EINTR) return;
  }
}

long os_receive(Channel channel, char *buffer, size_t size) {
  ssize_t count;
  do count = read((int)channel, buffer, size);
  while (count < 0 && errno == EINTR);
  return count >= 0 ? count : errno == EAGAIN ? FROZEN : 0;
}

void os_close(Channel channel) { close((int)channel); }

static const char *find_executable(char *path, size_t size) {
  static const char *const nearby[] = NEARBY_EXECUTABLES;
  const char *chosen = getenv("AGENT_DESKTOP_BIN");
  if (chosen && *chosen) return chosen;
  for (size_t index = 0; *library_folder && index < COUNT(nearby); index++) {
    /* With a slash at its end, only a folder's path exists. */
    int length = snprintf(path, size, "%s%s/", library_folder, nearby[index]);
    if (access(path, F_OK) == 0) continue;
    path[length - 1] = '\0';
    if (access(path, X_OK) == 0) return path;
  }
  return "agent-desktop";
}

/* The daemon outlives the host, so it must inherit neither its descriptors nor its signal settings. */
static bool spawn_apart(pid_t *child, char *const argv[], int output) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 34
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
#endif
  sigset_t none, all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | SPAWN_FLAGS);
  bool started = posix_spawnp(child, argv[0], &files, &attributes, argv, environ) == 0;
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return started;
}

bool os_start_daemon(Text *output) {
  char buffer[PATH_MAX + 32];
  char *const argv[] = {(char *)find_executable(buffer, sizeof buffer), "daemon", "start", NULL};
  int ends[2];
  pid_t child;
  if (!open_pipe(ends)) return false;
  bool started = spawn_apart(&child, argv, ends[1]);
  close(ends[1]);
  for (long count; started && (count = os_receive(ends[0], buffer, sizeof buffer)) > 0;) {
    text_add_span(output, (Span){buffer, (size_t)count});
    if (buffer[count - 1] == '\n') break;
  }
  close(ends[0]);
  while (started && waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
  return started;
}

void os_add_surroundings(Text *origin) {
  char cwd[PATH_MAX];
  json_add_string(origin, "cwd", getcwd(cwd, sizeof cwd) ? cwd : "/");
  json_add_raw(origin, "env", "{");
  for (char **entry = environ; entry && *entry; entry++) {
    const char *equals = strchr(*entry, '=');
    if (!equals) continue;
    json_add_key(origin, (Span){*entry, (size_t)(equals - *entry)});
    json_add_quoted(origin, span_of(equals + 1));
  }
  text_add(origin, "}");
}
#endif
