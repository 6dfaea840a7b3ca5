# The camera's adapter on the kernel's own V4L2 core. Its test picture is bars of 75% colours.
gec6818
exits 1 linux34 achro io camera none.bmp 2>said.txt
contains 'no camera' "$(cat said.txt)" 'Plug in a USB camera'

load vivid num_inputs=1 input_types=0 node_types=0x1 vid_cap_nr=7
contains 'the camera' "$(linux34 achro detect)" '/dev/video7: vivid'
linux34 achro io camera bars.bmp
width=$(od -An -tu4 -j18 -N4 bars.bmp)
equal 'the width' $((width)) 640
# Blue, green and red in the middle of the second bar, which is yellow, and of the seventh, which is blue.
for bar in '1 0 191 191' '6 191 0 0'; do
	# shellcheck disable=SC2046,SC2086
	set -- $bar $(od -An -tu1 -j$((54 + 3 * (80 * ${bar%% *} + 40))) -N3 bars.bmp)
	between "blue in bar $1" "$5" $(($2 - 6)) $(($2 + 6))
	between "green in bar $1" "$6" $(($3 - 6)) $(($3 + 6))
	between "red in bar $1" "$7" $(($4 - 6)) $(($4 + 6))
done
