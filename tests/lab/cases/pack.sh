# What `achro pack` writes unpacks with BusyBox, and starts with only the calls of Linux 3.4 and no C library.
mkdir -p /opt /project /etc
chmod 750 /opt /project && chown 5:5 /opt /project
echo "the kit's own" >/etc/kept.txt
folders() { stat -c '%a %u %g' / /opt /project /etc /lib; }
before=$(folders)
for archive in *.tar.gz; do gunzip -c "$archive" | tar -x -C /; done
equal 'the modes and owners of the folders' "$(folders)" "$before"

gec6818
linux34 /opt/gec6818/run >taps.txt &
pid=$!
ms 500; shot picture
tap 100 100; ms 100; shot tapped
different_shot picture tapped
kill $pid
pixel() { tail -n +2 "$1.shot" | od -An -tx4 -j $((($3 * 800 + $2) * 4)) -N 4 | tr -d ' '; }
equal "the picture's middle" "$(pixel picture 400 240)" ffffc83c
equal 'the tapped place' "$(pixel tapped 100 100)" ffff0000

equal "the course program's output" "$(linux34 '/opt/my course/run' more)" "\
name: main
arguments: it's, more
variable: a \$value
library: 42
helper: 42
shell: no library path
by full path: picture
by relative path: picture
new system file: setting
old system file: the kit's own
done"
equal 'the file with a long name' "$(cat /project/pic/사진*.txt)" 'a long name'
[ -f /project/saved/score ] || fail 'the empty folder was not made'
equal 'the sources on the kit' "$(find /opt /project -name '*.[cho]' -o -name '*.rs' -o -name '*.toml')" ''

umount /proc/cpuinfo
achro_em
linux34 /opt/achro-em/run >presses.txt &
pid=$!
ms 200; press 3; ms 100
contains 'the LCD' "$(lcd_text)" 'Count: 1'
kill $pid
ms 100

linux34 /opt/rusty/run
equal 'the LEDs that the Rust program has set' "$(last_write fpga_led)" 5a
