# The keys' adapter on the kernel's own input core, with another input device before it.
other_input
achro_em push_switch
printf 'Hardware\t: Freescale i.MX 6Quad\n' >/tmp/cpuinfo
load uinput
{ ms 1500; echo 115 158; ms 2000; } | keypad &
ms 300
contains 'the keys' "$(linux34 achro detect | grep keys)" '/dev/input/event1'
linux34 achro io watch >seen.txt &
pid=$!
ms 2000
stop $pid
equal 'the events' "$(tr '\n' , <seen.txt)" 'key vol+ pressed,key vol+ released,key back pressed,key back released,'
