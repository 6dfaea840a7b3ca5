# The gzip copy arrives by XMODEM, which pads it with 0x1A to a multiple of 128 or 1024 bytes.
[ -f achro.gz ] || gzip <achro >achro.gz
for padding in 0 1 2 127 1023; do
	{ cat achro.gz; head -c $padding /dev/zero | tr '\000' '\032'; } >/tmp/achro.gz
	gunzip -f /tmp/achro.gz
	cmp /tmp/achro achro
done
chmod +x /tmp/achro
contains 'the version' "$(linux34 /tmp/achro --version)" achro
