# A whole duel on the Achro-EM: between two people, and then against the solver.
achro_em
printf '%s\n' '*.*.*' ..... ..... ..... '*...*' >layout.txt
presses() { for switch; do press "$switch" 30; ms 60; done; }

linux34 achro mines --players 2 --layout layout.txt &
pid=$!
ms 200
equal 'the waiting LCD' "$(lcd_text)" '2,2       2:pick###|###|###  >P1'
presses 1 1 2
equal "the LCD after the first player's mine" "$(lcd_text)" '0,2        1 : 0---|#A#|###  >P1'
presses 4 4 2
equal "the LEDs in the second player's turn" "$(last_write fpga_led)" c0
presses 4 4 3 3 2 5 5 5 5 2
equal 'the FND' "$(last_write fpga_fnd)" 00010002
presses 1 1 1 1 2
contains 'the LCD' "$(lcd_text)" 'P2 wins! 1:3'
stop $pid

linux34 achro mines --versus solver --layout layout.txt &
pid=$!
ms 200
presses 1 1 2 4 4 2
contains "the LCD in the solver's turn" "$(lcd_text)" '>cpu'
ms 3000
contains 'the result' "$(lcd_text)" 'cpu wins! 1:3'
stop $pid
equal 'the records' "$(achro scores)" 'No scores yet.'
