# shellcheck shell=bash
chmod +x use-ticker
echo 'expect exit 0 within 60000' | "$ACHRO" exec --mock achro-em --module ticker.c --script - -- \
	sh -c 'insmod ticker.ko step=2 && ./use-ticker >mock.txt && rmmod ticker'
diff real.txt mock.txt
