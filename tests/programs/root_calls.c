/* What course programs do as root. It runs only in the namespaces that its test makes, where none of this can harm. */
#include "check.h"
#include <linux/rtnetlink.h>
#include <net/if.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>

static void change_network(void) {
    struct ifreq up = {.ifr_name = "lo", .ifr_flags = IFF_UP};
    FAILS(ioctl(socket(AF_INET, SOCK_DGRAM, 0), SIOCSIFFLAGS, &up), EPERM);
    struct {
        struct nlmsghdr header;
        struct ifinfomsg link;
    } request = {{sizeof request, RTM_SETLINK, NLM_F_REQUEST | NLM_F_ACK}, {.ifi_index = 1, .ifi_flags = IFF_UP}};
    int answer[64], netlink = socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE);
    CHECK(write(netlink, &request, sizeof request) > 0 && read(netlink, answer, sizeof answer) > 0 && answer[4] == -EPERM);
}

static void ask_desktop(void) {
    struct sockaddr_un bus = {AF_UNIX, "/run/dbus/system_bus_socket"};
    int stand_in = socket(AF_UNIX, SOCK_STREAM, 0);
    CHECK(bind(stand_in, (struct sockaddr *)&bus, sizeof bus) == 0 && listen(stand_in, 1) == 0);
    FAILS(connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)&bus, sizeof bus), EACCES);
    FAILS(open("/run/initctl", O_RDWR), EACCES);
    CHECK(system("/usr/sbin/poweroff 2> /dev/null") != 0);
}

int main(void) {
    char name[64];
    CHECK(gethostname(name, sizeof name) == 0 && strcmp(name, "achro-namespace") == 0);
    CHECK(syscall(SYS_finit_module, -1, "", 0) == -1);
    FAILS(mount("none", "/run/dbus", "tmpfs", 0, NULL), EPERM);
    FAILS(sethostname("kit", 3), EPERM);
    FAILS(open("/proc/sys/kernel/hostname", O_WRONLY), EACCES);
    FAILS(mknod("node", S_IFCHR | 0600, 0), EPERM);
    change_network();
    ask_desktop();
    FAILS(reboot(RB_POWER_OFF), EPERM);
    return 0;
}
