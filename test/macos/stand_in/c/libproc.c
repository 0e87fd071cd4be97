// Darwin's process calls, answered from Linux's /proc, with the structures of <sys/proc_info.h>.
#include <string.h>
#include <unistd.h>

#include "stand_in.h"

struct proc_bsdinfo {
  uint32_t pbi_flags, pbi_status, pbi_xstatus, pbi_pid, pbi_ppid, ids[6], rfu_1;
  char pbi_comm[16], pbi_name[32];
  uint32_t pbi_nfiles, pbi_pgid, pbi_pjobc, e_tdev, e_tpgid;
  int32_t pbi_nice;
  uint64_t pbi_start_tvsec, pbi_start_tvusec;
};

struct proc_bsdshortinfo {
  uint32_t pbsi_pid, pbsi_ppid, pbsi_pgid, pbsi_status;
  char pbsi_comm[16];
  uint32_t pbsi_flags, ids[6], pbsi_rfu;
};

static size_t read_proc(int pid, const char *name, char *text, size_t size) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
  FILE *file = fopen(path, "r");
  size_t length = file ? fread(text, 1, size - 1, file) : 0;
  if (file) fclose(file);
  return text[length] = 0, length;
}

int proc_pidinfo(int pid, int flavor, uint64_t argument, void *buffer, int size) {
  char text[1024], state;
  unsigned parent, terminal;
  unsigned long ticks;
  if (!read_proc(pid, "stat", text, sizeof text)) return 0;
  sscanf(strrchr(text, ')') + 2, "%c %u %*s %*s %u %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %lu", &state,
         &parent, &terminal, &ticks);
  uint32_t status = state == 'Z' ? 5 : state == 'T' ? 4 : 2, flags = terminal ? 0x80 : 0;
  if (flavor == 3 && size == sizeof(struct proc_bsdinfo)) {
    *(struct proc_bsdinfo *)buffer = (struct proc_bsdinfo){
        flags, status, 0, pid, parent, .pbi_start_tvsec = ticks / 100, .pbi_start_tvusec = ticks % 100 * 10000};
  } else if (flavor == 13 && size == sizeof(struct proc_bsdshortinfo)) {
    *(struct proc_bsdshortinfo *)buffer = (struct proc_bsdshortinfo){pid, parent, 0, status, .pbsi_flags = flags};
  } else {
    return fault("asked proc_pidinfo for flavor %d in %d bytes", flavor, size), 0;
  }
  return size;
}

int proc_pidpath(int pid, char *buffer, uint32_t size) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/exe", pid);
  ssize_t length = readlink(path, buffer, size);
  return length < 0 ? 0 : length;
}

// KERN_PROCARGS2 alone.
int sysctl(const int *name, unsigned name_length, char *old, size_t *old_size, void *new, size_t new_size) {
  enum { ROOM = 1 << 16 };
  if (name_length != 3 || name[0] != 1 || name[1] != 49) return -1;
  if (!old) return *old_size = ROOM, 0;
  memset(old, 0, ROOM);
  size_t used = 4 + proc_pidpath(name[2], old + 4, 4096) + 3, length = read_proc(name[2], "cmdline", old + used, ROOM / 2);
  for (size_t at = 0; at < length; at++) *(int *)old += old[used + at] == 0;
  strcpy(old + used + length, "SOME=environment");
  return *old_size = used + length + sizeof "SOME=environment", 0;
}

int responsibility_get_pid_responsible_for_pid(int pid) { return reply_number(ASK("responsiblePid", "")); }
