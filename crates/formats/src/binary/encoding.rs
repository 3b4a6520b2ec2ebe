//! How numbers are stored.

use crate::passes;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Number {
    I8,
    U8,
    I16,
    U16,
    I24,
    I32,
    U32,
    I64,
    F32,
    F64,
}

impl Number {
    /// Reads the names that XDF and Unisens share, such as `int16`.
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name.to_lowercase().as_str() {
            "int8" => Self::I8,
            "uint8" => Self::U8,
            "int16" => Self::I16,
            "uint16" => Self::U16,
            "int32" => Self::I32,
            "uint32" => Self::U32,
            "int64" => Self::I64,
            "float" | "float32" => Self::F32,
            "double" | "double64" => Self::F64,
            _ => return None,
        })
    }

    pub(super) fn is_whole(self) -> bool {
        !matches!(self, Self::F32 | Self::F64)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Encoding {
    pub(super) number: Number,
    pub(super) is_big_endian: bool,
}

/// Where the numbers are among some bytes.
#[derive(Clone, Copy)]
pub(super) enum Places<'a> {
    /// One after another.
    All,
    /// At the same offset in each frame of some bytes.
    Framed { offset: usize, frame_bytes: usize },
    /// At these offsets.
    At(&'a [usize]),
}

impl Encoding {
    pub(super) const fn little(number: Number) -> Self {
        Self { number, is_big_endian: false }
    }

    pub(super) const fn width(self) -> usize {
        match self.number {
            Number::I8 | Number::U8 => 1,
            Number::I16 | Number::U16 => 2,
            Number::I24 => 3,
            Number::I32 | Number::U32 | Number::F32 => 4,
            Number::I64 | Number::F64 => 8,
        }
    }

    /// Appends the numbers at some places. Panics if one is out of bounds.
    pub(super) fn decode(self, bytes: &[u8], places: Places, values: &mut Vec<f64>) {
        let from = (bytes, places);
        match self.number {
            Number::I8 => self.gather(from, values, |raw| i8::from_le_bytes(raw).into()),
            Number::U8 => self.gather(from, values, |raw| u8::from_le_bytes(raw).into()),
            Number::I16 => self.gather(from, values, |raw| i16::from_le_bytes(raw).into()),
            Number::U16 => self.gather(from, values, |raw| u16::from_le_bytes(raw).into()),
            Number::I24 => self.gather(from, values, |[low, middle, high]| {
                (i32::from_le_bytes([0, low, middle, high]) >> 8).into()
            }),
            Number::I32 => self.gather(from, values, |raw| i32::from_le_bytes(raw).into()),
            Number::U32 => self.gather(from, values, |raw| u32::from_le_bytes(raw).into()),
            Number::I64 => self.gather(from, values, |raw| i64::from_le_bytes(raw) as f64),
            Number::F32 => self.gather(from, values, |raw| f32::from_le_bytes(raw).into()),
            Number::F64 => self.gather(from, values, f64::from_le_bytes),
        }
    }

    /// The number at an offset, if the bytes reach that far.
    pub(super) fn at(self, bytes: &[u8], offset: usize) -> Option<f64> {
        let mut value = Vec::with_capacity(1);
        self.decode(bytes.get(offset..)?.get(..self.width())?, Places::All, &mut value);
        value.pop()
    }

    fn gather<const WIDTH: usize>(
        self,
        (bytes, places): (&[u8], Places),
        values: &mut Vec<f64>,
        from_little: impl Fn([u8; WIDTH]) -> f64,
    ) {
        if !self.is_big_endian {
            return places.gather(bytes, values, from_little);
        }
        places.gather(bytes, values, |mut raw: [u8; WIDTH]| {
            raw.reverse();
            from_little(raw)
        });
    }
}

impl Places<'_> {
    fn gather<const WIDTH: usize>(
        self,
        bytes: &[u8],
        values: &mut Vec<f64>,
        convert: impl Fn([u8; WIDTH]) -> f64,
    ) {
        let at = |bytes: &[u8], offset: usize| {
            let mut raw = [0; WIDTH];
            raw.copy_from_slice(&bytes[offset..offset + WIDTH]);
            convert(raw)
        };
        match self {
            Self::All => passes::extend_mapped(values, bytes.as_chunks().0, convert),
            // The three axes of an accelerometer are the bulk of most wearables' files.
            Self::Framed { offset, frame_bytes } if frame_bytes == 3 * WIDTH => {
                let (frames, rest) = bytes[offset..].as_chunks::<WIDTH>().0.as_chunks::<3>();
                passes::extend_mapped(values, frames, |[first, ..]| convert(first));
                values.extend(rest.first().copied().map(convert));
            }
            Self::Framed { offset, frame_bytes } => {
                values.extend(bytes.chunks_exact(frame_bytes).map(move |frame| at(frame, offset)))
            }
            Self::At(offsets) => {
                values.extend(offsets.iter().map(move |&offset| at(bytes, offset)))
            }
        }
    }
}
