# The buzzer and the motor stop on a signal, commands share the bus, and the self-test runs without a terminal.
achro_em

for signal in TERM INT HUP; do
	linux34 achro io motor left 5 60000 &
	motor=$!
	linux34 achro io buzzer 60000 &
	buzzer=$!
	ms 200
	kill -TSTP $motor
	kill -QUIT $buzzer
	equal 'the running pair' "$(last_write fpga_step_motor) $(last_write fpga_buzzer)" '010005 01'
	stop $motor $signal
	stop $buzzer $signal
	equal "the pair after SIG$signal" "$(last_write fpga_step_motor) $(last_write fpga_buzzer)" '000000 00'
done

# On a slow bus the watcher's reads fill half the time, so a write that took no lock would collide with one.
echo 1000 >"$FPGA/byte_us"
linux34 achro io watch >events.txt &
pid=$!
for turn in $(seq 12); do linux34 achro io lcd "turn $turn"; done
press 8
echo 5 >"$FPGA/dip"
ms 300
stop $pid
equal 'the events' "$(xargs <events.txt)" 'dip 0xff switch 8 pressed switch 8 released dip 0x05'
equal 'the LCD' "$(lcd_text | xargs)" 'turn 12'

# Without a terminal the answers come from standard input, and their end is no consent.
echo 20 >"$FPGA/byte_us"
rmmod fpga_push_switch_driver fpga_dip_switch_driver
dmesg -c >/dev/null
echo yes y n s | exits 1 linux34 achro selftest >table.txt
equal 'the table' "$(tail -n 8 table.txt | awk '{ print $2 }' | xargs)" 'ok ok FAILED skipped skipped absent absent skipped'
equal "the motor's writes" "$(write_count fpga_step_motor)" 0
