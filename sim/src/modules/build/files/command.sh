#!/bin/sh
# insmod, rmmod, modprobe, lsmod, dmesg and sudo for a program on a mock kit. See ../../commands.rs.
name=${0##*/}
[ "$name" != sudo ] || exec "$@"
exec 3<>/sys/kernel/achro
printf '%s\0' "$name" "$@" >&3
read -r status <&3
[ "$status" = 0 ] || exec >&2
cat <&3
exit "$status"
