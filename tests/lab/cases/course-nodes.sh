# The LED and buzzer nodes of courses come before the stock ones, in the tools and in the games.
gec6818
leds_are() { equal "$1" "$(for led in 1 2 3 4; do last_write "$1$led"; done | xargs)" "$2"; }

course_nodes leds=Led
linux34 achro io led 0xd0
leds_are Led '01 01 00 01'
linux34 achro io buzzer 60000 &
ms 200
stop $!
equal 'the buzzer' "$(writes buzz_misc | xargs)" '01 00'
contains detect "$(linux34 achro detect)" '/dev/Led: course interface'

rmmod course_nodes; course_nodes iow=1
linux34 achro io led 0x60
leds_are leds_misc '00 01 01 00'

rmmod course_nodes; course_nodes
linux34 achro breakout --seed 1 --demo &
ms 1000
equal 'the first LED during the game' "$(last_write leds_misc1)" 01
stop $!
leds_are leds_misc '00 00 00 00'
equal 'the buzzer after the game' "$(last_write buzz_misc)" 00
equal 'the writes to the stock devices' "$(($(write_count beep) + $(write_count led1)))" 0
