// Every app and every tool of the stand-in Mac. It tells the model that it runs, and exits with the byte sent back.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

int main(void) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  strncpy(address.sun_path, getenv("STAND_IN_SOCKET"), sizeof address.sun_path - 1);
  int fd = socket(AF_UNIX, SOCK_STREAM, 0);
  if (connect(fd, (struct sockaddr *)&address, sizeof address) != 0) return 70;
  dprintf(fd, "[%d,0,\"exec\"]\n", getpid());
  unsigned char status = 0;
  return read(fd, &status, 1) < 0 ? 70 : status;
}
