# A whole duel against the solver on the GEC6818, in Korean. The host script plays the same on the mock.
gec6818
linux34 achro mines --versus solver --seed 1 --lang ko &
pid=$!
ms 300; shot ready
# Each wait is long enough for the solver to find 13 mines in a row.
for y in 28 76 124 172; do
	for x in 52 148 244 340 436 532 628; do tap $x $y; ms 12000; done
done
shot over
stop $pid
equal 'the saves after a finished duel' "$(achro saves)" 'No saved games.'
