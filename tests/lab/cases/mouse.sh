# A USB mouse: plugged in during a game, used beside the panel, unplugged, and alone.
gec6818
linux34 achro mines --seed 1 &
pid=$!
ms 300; shot no-pointer
mouse plug; ms 100
mouse to 340 240; ms 100; shot pointer
different_shot no-pointer pointer
mouse unplug; ms 100; shot unplugged
same_shot no-pointer unplugged
before=$(cpu_us $pid); ms 5000
at_most 'microseconds of CPU after the mouse is gone' $(($(cpu_us $pid) - before)) 100

mouse plug; ms 100
mouse to 340 240; mouse click left; ms 100
mouse to 20 420; ms 50; shot opened
different_shot pointer opened
mouse click right; ms 100; shot flagged
different_shot opened flagged
mouse click right; ms 100; shot unflagged
same_shot opened unflagged
stop $pid

finger unplug
contains detect "$(linux34 achro detect)" 'a mouse at /dev/input/event'
linux34 achro io watch >events.txt &
pid=$!
ms 300
mouse to 10 20; mouse click left; mouse move 5 5; mouse click right; ms 50
finger plug; ms 100; tap 500 100; ms 50
stop $pid
equal 'the events' "$(grep -v -e down -e ' up' events.txt | xargs)" 'touch tap 10 20 touch right-click 15 25 touch plugged touch tap 500 100'
