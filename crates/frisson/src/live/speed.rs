use std::str::FromStr;

/// How fast a recording is replayed, as a multiple of real time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Speed(f64);

impl Speed {
    /// As it was recorded.
    pub const REAL_TIME: Self = Self(1.0);
    /// As fast as it can be analysed.
    pub const MAX: Self = Self(f64::INFINITY);

    /// How far into the recording a replay is, some seconds after it began.
    pub fn position_s(self, elapsed_s: f64) -> f64 {
        if self == Self::MAX { f64::INFINITY } else { elapsed_s * self.0 }
    }
}

impl FromStr for Speed {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "max" => Some(Self::MAX),
            factor => factor.trim_end_matches(['x', '×']).parse().ok().map(Self),
        }
        .filter(|speed| speed.0 > 0.0)
        .ok_or_else(|| format!("the speed must be a number above 0, or `max`, not {text}"))
    }
}
