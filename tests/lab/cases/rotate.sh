# A turned screen is remembered for every user, and the panel and a mouse turn with it.
gec6818
mouse plug
mkdir -p /etc
linux34 achro mines --seed 1 --rotate 90 &
pid=$!
ms 400; shot covered
tap 400 240; ms 400; shot opened
different_shot covered opened
stop $pid
equal 'the saved rotation' "$(cat /etc/achro/screen-rotation)" 90

linux34 achro io watch >events.txt &
pid=$!
ms 300; tap 779 20; mouse to 30 700; mouse click right; ms 50
stop $pid
equal 'the events' "$(grep -e tap -e click events.txt | xargs)" 'touch tap 20 20 touch right-click 30 700'
