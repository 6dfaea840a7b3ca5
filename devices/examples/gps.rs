//! Prints where the kit is.

use achro_devices::{Board, Gps, Result};

fn main() -> Result<()> {
    println!("{}", place(&mut Board::open()?)?);
    Ok(())
}

fn place(board: &mut Board) -> Result<String> {
    let position = Gps::new(board.serial_port("ttySAC1", 9600)?).read()?;
    Ok(format!("{:.4}, {:.4}", position.latitude, position.longitude))
}

#[test]
fn gives_degrees() -> Result<()> {
    use achro_devices::mock::{MockKit, Module};
    let kit = MockKit::gec6818().attach("ttySAC1", Module::Gps);
    kit.set("position", "37.5665 126.978");
    assert_eq!(place(&mut Board::detect(kit.backend())?)?, "37.5665, 126.9780");
    Ok(())
}
