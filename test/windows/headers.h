/* Every Windows header that the bindings take a name from. */
#define _WIN32_WINNT 0x0A00
#define NTDDI_VERSION 0x0A00000A
#define UNICODE
#define INITGUID
#include <windows.h>
#include <aclapi.h>
#include <appmodel.h>
#include <commctrl.h>
#include <dwmapi.h>
#include <oleacc.h>
#include <sddl.h>
#include <shellscalingapi.h>
#include <shlobj.h>
#include <shlguid.h>
#include <shlwapi.h>
#include <uiautomation.h>
#include <winternl.h>
