# shellcheck shell=dash
# What a module does on a real kernel. The host script runs the same source, and the same program, under achro.
insmod /modules/ticker.ko step=2
use-ticker >real.txt
rmmod ticker
cp /bin/use-ticker .
diff expected.txt real.txt
