use super::Kit;
use crate::BoardKind;
use crate::mock::MockKit;
use crate::mock::models::io_board;

impl MockKit {
    /// An Achro-EM with every driver loaded.
    pub fn achro_em() -> Self {
        Self::new(Kit {
            kind: BoardKind::AchroEm,
            hardware: "BCM2835",
            release: "4.19.97-v7+",
            drivers: io_board(false),
        })
    }
}
