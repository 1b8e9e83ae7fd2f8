//! A wiki's own colour, made legible on the light and on the dark theme.

use tera::Value;

use super::variables::object;

/// What WCAG asks of text.
const LEAST_CONTRAST: f64 = 4.5;
/// The darkest background of the light theme, and the lightest of the dark one.
const BACKGROUNDS: [[u8; 3]; 2] = [[0xe6, 0xe6, 0xe6], [0x30, 0x36, 0x3f]];

/// The template variable `site.accent`.
pub(super) fn variable(colour: [u8; 3]) -> Value {
    let hex = |[red, green, blue]: [u8; 3]| format!("#{red:02x}{green:02x}{blue:02x}").into();
    object([("light", hex(legible(colour, BACKGROUNDS[0], 0))), ("dark", hex(legible(colour, BACKGROUNDS[1], 255)))])
}

/// Mixes in as little as it must of black or white, which is the grey `towards`.
fn legible(colour: [u8; 3], background: [u8; 3], towards: u8) -> [u8; 3] {
    let mix = |percent: u32| {
        colour.map(|own| ((u32::from(own) * (100 - percent) + u32::from(towards) * percent) / 100) as u8)
    };
    (0..100).map(mix).find(|&mixed| contrast(mixed, background) >= LEAST_CONTRAST).unwrap_or([towards; 3])
}

fn contrast(a: [u8; 3], b: [u8; 3]) -> f64 {
    let [a, b] = [a, b].map(|colour| luminance(colour) + 0.05);
    a.max(b) / a.min(b)
}

fn luminance(colour: [u8; 3]) -> f64 {
    let linear = |part: f64| if part <= 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4) };
    let [red, green, blue] = colour.map(|part| linear(f64::from(part) / 255.0));
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_changes_only_where_it_is_hard_to_read() {
        // WCAG's extremes, and the lightest grey that passes on white.
        assert!((contrast([0; 3], [255; 3]) - 21.0).abs() < 1e-9);
        assert!(contrast([0x76; 3], [255; 3]) >= 4.5 && contrast([0x77; 3], [255; 3]) < 4.5);
        let (navy, yellow) = ([0, 0, 128], [255, 255, 0]);
        assert_eq!((legible(navy, BACKGROUNDS[0], 0), legible(yellow, BACKGROUNDS[1], 255)), (navy, yellow));
        assert!((4.5..4.8).contains(&contrast(legible(yellow, BACKGROUNDS[0], 0), BACKGROUNDS[0])));
        assert!((4.5..4.8).contains(&contrast(legible(navy, BACKGROUNDS[1], 255), BACKGROUNDS[1])));
    }
}
