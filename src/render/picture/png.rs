//! Rasterises a page.

use puz_base::limits::PICTURE_PIXELS;
use puz_base::source::Diagnostic;
use resvg::{tiny_skia, usvg};

use super::fonts::{failed, outlined};
use crate::scene::Sheet;

/// A page is drawn at twice its size while that stays under this many pixels.
const SHARP_PIXELS: f32 = 24e6;
/// Below this, a cell is too small to read.
const LEAST_SCALE: f32 = 0.35;

pub fn png(sheet: &Sheet) -> Result<Vec<u8>, Diagnostic> {
    let page = super::page(sheet);
    let pixels =
        |scale: f32| page.size.map(|length| (length * scale).ceil()).iter().product::<f32>();
    let scale = [2.0, 1.0]
        .into_iter()
        .find(|&scale| pixels(scale) <= SHARP_PIXELS)
        .or_else(|| {
            [1.0, 0.5, LEAST_SCALE]
                .into_iter()
                .find(|&scale| pixels(scale) <= PICTURE_PIXELS as f32)
        })
        .ok_or_else(|| {
            let message = format!(
                "the picture would pass the limit of {} megapixels",
                PICTURE_PIXELS / 1_000_000
            );
            Diagnostic::new(message).hint("write an SVG, which has no such limit")
        })?;
    rasterise(&outlined(&page)?, page.size, scale).map_err(failed)
}

fn rasterise(
    tree: &usvg::Tree,
    size: [f32; 2],
    scale: f32,
) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let [width, height] = size.map(|length| (length * scale).ceil() as u32);
    let mut pixels = tiny_skia::Pixmap::new(width, height).ok_or("it has no size")?;
    resvg::render(tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixels.as_mut());
    Ok(pixels.encode_png()?)
}
