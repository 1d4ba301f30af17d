//! Sets a page's words in an embedded font, so that a picture is the same on every machine. Only
//! letters that it lacks come from the system's fonts.

use puz_assets::FONT;
use puz_base::source::Diagnostic;
use resvg::usvg;

pub fn failed(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("can't draw the picture: {error}"))
}

/// The page with every letter found in some font.
pub fn outlined(page: &super::Page) -> Result<usvg::Tree, Diagnostic> {
    let mut options = usvg::Options::default();
    options.fontdb_mut().load_font_data(FONT.to_vec());
    let tree = usvg::Tree::from_str(&page.svg, &options).map_err(failed)?;
    if missing_letter(tree.root()).is_none() {
        return Ok(tree);
    }
    options.fontdb_mut().load_system_fonts();
    let tree = usvg::Tree::from_str(&page.svg, &options).map_err(failed)?;
    match missing_letter(tree.root()) {
        None => Ok(tree),
        Some(letter) => Err(failed(format!("no font on this computer has `{letter}`"))
            .hint("install a font that has it, or write an SVG, which its viewer finds fonts for")),
    }
}

/// The first letter that would be drawn as an empty box.
fn missing_letter(group: &usvg::Group) -> Option<String> {
    group.children().iter().find_map(|node| match node {
        usvg::Node::Group(inner) => missing_letter(inner),
        usvg::Node::Text(text) => {
            let mut glyphs = text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
            glyphs.find(|glyph| glyph.id.0 == 0).map(|glyph| glyph.text.clone())
        }
        _ => None,
    })
}
