# The modules' adapters on the kernel's own terminals. Each reply has noise before it, and bytes that a cooked port changes.
gec6818
far-end /dev/ttySAC1 a551f6=005a5a155a5a150400000d03dd a552f7=5a5a450a0c4e009a9c141113fff4be &
far-end /dev/ttySAC2 ff0186000000000079=ffff860d0a0000000063 &
far-end /dev/ttySAC3 0702410152e803=080200020400f303 0802420293002603=030a020004e77e7ba7b603 &
# shellcheck disable=SC2016
far-end /dev/ttySAC4 "=$(printf '0,E*1\r\n$GPGGA,123519,4807.038,N,01131.000,E,1,08,0.9,545.4,M,46.9,M,,*47\r\n' | xxd -p | tr -d '\n')" &
far-end /dev/ttyUSB0 ff0186000000000079=ff860d0a0000000064 &
adapter=$!
ms 200

equal 'the weather' "$(linux34 achro io read gy39 ttySAC1)" \
	'{"lux":33.31,"temperature":31.5,"humidity":43.71,"pressure":101325,"altitude":-12}'
equal 'the smoke' "$(linux34 achro io read smoke ttySAC2)" '{"smoke":3338}'
equal 'the card' "$(linux34 achro io read rfid /dev/ttySAC3)" '{"card":"a77b7ee7"}'
equal 'the position' "$(linux34 achro io read gps ttySAC4 --baud 4800)" '{"position":"48.1173 11.516667"}'
equal 'the rate' "$(stty -F /dev/ttySAC4 speed)" 4800
contains 'the ports' "$(linux34 achro detect)" 'ttySAC1, ttySAC2, ttySAC3, ttySAC4, ttyUSB0'

exits 1 linux34 achro io read gy39 ttySAC2 2>said.txt
contains 'silence' "$(cat said.txt)" 'does not answer'
exits 1 linux34 achro io read smoke ttyUSB0 2>said.txt
contains 'a wrong checksum' "$(cat said.txt)" 'no valid frame'
{ ms 500; kill $adapter; } &
exits 1 linux34 achro io read gps ttyUSB0 2>said.txt
contains 'a port that goes away' "$(cat said.txt)" 'plug it in'
