# The solver picks the same cells on ARM, and Korean has the same pixels.
{
	echo 'expect screen ready.png'
	for y in 28 76 124 172; do
		for x in 52 148 244 340 436 532 628; do printf 'tap %s %s\nwait 12000\n' "$x" "$y"; done
	done
	printf 'expect screen over.png\nprint state\n'
} >duel.txt
contains 'the state' "$("$ACHRO" mines --versus solver --seed 1 --lang ko --mock gec6818 --script duel.txt)" '"winner":2'
