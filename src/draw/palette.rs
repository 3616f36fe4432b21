//! Colours that stay apart with any colour vision: those of Okabe and Ito, greys and one blue ramp.

use std::fmt;

/// Red, green and blue, as in `0xrrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(u32);

pub const INK: Color = Color(0x1a1a1a);
pub const GREY: Color = Color(0x6b6b6b);
pub const RULE: Color = Color(0xc8c8c8);
pub const WHITE: Color = Color(0xffffff);
pub const BLUE: Color = Color(0x0072b2);
pub const SKY: Color = Color(0x56b4e9);
pub const ORANGE: Color = Color(0xe69f00);
pub const VERMILION: Color = Color(0xd55e00);
const DEEP_BLUE: Color = Color(0x08458c);

impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "#{:06x}", self.0)
    }
}

/// The colour of a share from 0 to 1, and one for text on it. The square root keeps small shares visible.
pub fn heat(share: f64) -> (Color, Color) {
    let depth = share.clamp(0.0, 1.0).sqrt();
    let mixed = DEEP_BLUE.0.to_be_bytes().map(|channel| (255.0 - depth * f64::from(255 - channel)) as u8);
    (Color(u32::from_be_bytes(mixed) & WHITE.0), if depth > 0.7 { WHITE } else { INK })
}
