use std::io::Write;

fn main() -> std::io::Result<()> {
    let bits = std::thread::spawn(|| std::fs::read("bits.txt")).join().unwrap()?;
    std::fs::OpenOptions::new().write(true).open("/dev/fpga_led")?.write_all(&bits[..1])
}
