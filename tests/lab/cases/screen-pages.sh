# At 1366x768 a page is no multiple of 4 KiB, and nxp-fb starts the second one later than its line says.
gec6818 width=1366 height=768
linux34 achro --seed 1 &
pid=$!
ms 500; shot second-page
equal 'the page of the first frame' "$(cat "$GEC/yoffset")" 768
linux34 achro io screenshot /tmp/second-page.bmp
stop $pid
linux34 achro io show /tmp/second-page.bmp
equal 'the page after show' "$(cat "$GEC/yoffset")" 0
shot first-page
same_shot second-page first-page
head -c $((1366 * 768 * 4)) /dev/fb0 >/tmp/page.raw
differs 'the count of bytes that are not black' "$(tr -d '\000\377' </tmp/page.raw | wc -c)" 0
