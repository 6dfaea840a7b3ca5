# A release that is lost at the edge, and a queue of 64 events that overflows.
gec6818
set +m # or the shell would forget the status of a job that stops or ends by itself
linux34 achro io watch >events.txt &
pid=$!
ms 300
finger 400 300; ms 16; finger 400 400; ms 16; finger 400 467; ms 1000
tap 100 100; ms 100
equal 'the touch after a flick' "$(tail -n 4 events.txt | xargs)" 'touch cancel touch down 100 100 touch tap 100 100 touch up 100 100'

# 30 moves are 92 events.
finger 200 200; ms 50
kill -STOP $pid; ms 50
for step in $(seq 30); do finger $((200 + 2 * step)) $((200 + 2 * step)); done
finger up
kill -CONT $pid; ms 100
equal 'the overflow' "$(tail -n 2 events.txt | xargs)" 'touch down 200 200 touch cancel'
tap 500 100; ms 100
contains 'the next tap' "$(cat events.txt)" 'touch tap 500 100'
stop $pid
