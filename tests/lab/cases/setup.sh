# From no modules to a game in one command, and each way in which that can go wrong.
hardware_line BCM2835
mkdir -p /etc
echo 'student:x:1000:1000::/tmp:/bin/sh' >/etc/passwd
as_student() { su student -c "/lab/achro $*"; }
refused() {
	exits 1 "$@" >said.txt 2>&1
	said=$(cat said.txt)
}

refused linux34 achro detect
contains 'the remedy' "$said" 'sudo achro setup'
refused linux34 achro setup
contains 'the error without modules' "$said" 'No fpga_*_driver.ko'
refused as_student setup --modules /modules
contains 'the error without root' "$said" 'needs root'

mkdir /other /alone /cut
cp /modules/fpga_*.ko /other
place=$(strings -t d /other/fpga_interface_driver.ko | awk '/vermagic=/ { print $1 }')
printf 'vermagic=4.14.98-v7+ SMP ARMv6 ' | dd of=/other/fpga_interface_driver.ko bs=1 seek="$place" conv=notrunc 2>/dev/null
refused linux34 achro setup --modules /other
contains 'the mismatch' "$said" "built for Linux 4.14.98-v7+, but this kernel is $(uname -r)"
cp /modules/fpga_dot_driver.ko /alone
refused linux34 achro setup --modules /alone
contains 'the error without the interface' "$said" 'needs fpga_interface_driver.ko'
head -c 999 /modules/fpga_interface_driver.ko >/cut/fpga_interface_driver.ko
cp /modules/fpga_dot_driver.ko /cut
refused linux34 achro setup --modules /cut
contains 'the error for a cut file' "$said" 'is damaged'

umask 077
linux34 achro setup --modules /modules >said.txt && { linux34 achro snake --seed 1 & }
pid=$!
contains 'the report' "$(cat said.txt)" '8 of 8 devices are ready.'
ms 300
before=$(last_write fpga_dot)
press 5
ms 900
differs 'the matrix' "$(last_write fpga_dot)" "$before"

contains 'the holder' "$(linux34 achro detect)" "/dev/fpga_dot is busy: process $pid (achro)"
contains 'the holder in JSON' "$(linux34 achro detect --json)" "\"pid\":$pid,\"process\":\"achro\""
contains 'what a student sees of it' "$(as_student detect)" 'another program has it open'
equal 'a second run' "$(linux34 achro setup --modules /modules)" '8 of 8 devices are ready. Nothing was changed.'
stop $pid

rm /dev/fpga_dot /dev/fpga_fnd /dev/fpga_led
mknod /dev/fpga_dot c 267 0
echo 1234 >/dev/fpga_fnd
chmod 644 /dev/fpga_buzzer
rmmod fpga_dip_switch_driver
as_student detect >said.txt
for state in 'dot  *wrong major' 'fnd  *wrong major' 'led  *node missing' 'buzzer  *no permission' 'dip  *driver not loaded' 'lcd  *unchecked'; do
	grep -q "^  $state" said.txt || fail "detect does not say '$state': $(cat said.txt)"
done
refused linux34 achro io dot 00000000000000000000
equal 'the writes through the wrong node' "$(write_count fpga_step_motor)" 0

(cd /modules && linux34 achro setup >/dev/null)
# A student cannot read the kernel's log, which alone shows a dead bus.
equal "the student's usable devices" "$(as_student detect | grep -c ' unchecked  */dev/fpga_')" 8
as_student io fnd 77
equal 'the FND' "$(last_write fpga_fnd)" 00000707
