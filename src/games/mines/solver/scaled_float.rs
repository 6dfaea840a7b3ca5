//! Numbers of arrangements, which reach 10^19000 on the largest field.

use std::ops::{AddAssign, Mul};

/// 2^128. Scaling by a power of two is exact.
const BASE: f64 = 340_282_366_920_938_463_463_374_607_431_768_211_456.0;

/// `mantissa * BASE^scale`, with `mantissa` zero or in `1.0..BASE`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ScaledFloat {
    mantissa: f64,
    scale: i32,
}

impl ScaledFloat {
    pub const ZERO: Self = Self { mantissa: 0.0, scale: 0 };
    pub const ONE: Self = Self { mantissa: 1.0, scale: 0 };

    fn normalized(mut mantissa: f64, mut scale: i32) -> Self {
        while mantissa >= BASE {
            (mantissa, scale) = (mantissa / BASE, scale + 1);
        }
        while mantissa < 1.0 && mantissa > 0.0 {
            (mantissa, scale) = (mantissa * BASE, scale - 1);
        }
        Self { mantissa, scale }
    }

    pub fn is_zero(self) -> bool {
        self.mantissa == 0.0
    }

    /// `self / whole`. It is zero only if `self` is, since a zero is taken as a proof.
    pub fn ratio_to(self, whole: Self) -> f64 {
        if self.is_zero() {
            return 0.0;
        }
        let shift = (self.scale - whole.scale).clamp(-9, 9);
        let factor = if shift < 0 { 1.0 / BASE } else { BASE };
        (0..shift.abs()).fold(self.mantissa / whole.mantissa, |ratio, _| ratio * factor).max(1e-300)
    }
}

impl Mul for ScaledFloat {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::normalized(self.mantissa * other.mantissa, self.scale + other.scale)
    }
}

impl Mul<f64> for ScaledFloat {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::normalized(self.mantissa * factor, self.scale)
    }
}

impl AddAssign for ScaledFloat {
    fn add_assign(&mut self, other: Self) {
        if other.is_zero() {
            return;
        }
        *self = match self.scale - other.scale {
            _ if self.is_zero() => other,
            0 => Self::normalized(self.mantissa + other.mantissa, self.scale),
            1 => Self::normalized(self.mantissa + other.mantissa / BASE, self.scale),
            -1 => Self::normalized(self.mantissa / BASE + other.mantissa, other.scale),
            2.. => *self,
            _ => other,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratios_survive_far_beyond_a_float() {
        let huge = (0..65_000).fold(ScaledFloat::ONE, |product, _| product * 3.0);
        let mut sum = huge * 0.25;
        sum += huge;
        sum += ScaledFloat::ONE;
        assert!((huge.ratio_to(sum) - 0.8).abs() < 1e-15);
        assert!(ScaledFloat::ONE.ratio_to(huge) > 0.0);
    }
}
