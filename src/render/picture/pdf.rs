//! Binds pages as a PDF, with vector drawings and the fonts that they use.

use pdf_writer::{Content, Name, Pdf, Rect, Ref, TextStr};
use puz_base::source::Diagnostic;
use rustc_hash::FxHashMap;

use super::Page;
use super::fonts::{failed, outlined};
use crate::scene::Sheet;

/// The longest side of a page that PDF viewers accept, in points.
const LONGEST_SIDE: f32 = 14_400.0;

/// One page, just as large as the sheet.
pub fn pdf(sheet: &Sheet) -> Result<Vec<u8>, Diagnostic> {
    bind(sheet.title.as_deref(), &mut std::iter::once(super::page(sheet)))
}

/// A pixel of a page becomes a point.
pub(super) fn bind(
    title: Option<&str>,
    pages: &mut dyn Iterator<Item = Page>,
) -> Result<Vec<u8>, Diagnostic> {
    const DRAWING: Name = Name(b"Drawing");
    let (mut pdf, mut next, mut leaves) = (Pdf::new(), Ref::new(1), Vec::new());
    let [catalogue, tree, information] = [(); 3].map(|()| next.bump());
    for page in pages {
        let (chunk, drawing) =
            svg2pdf::to_chunk(&outlined(&page)?, Default::default()).map_err(failed)?;
        let mut numbers = FxHashMap::default();
        pdf.extend(&chunk.renumber(|old| *numbers.entry(old).or_insert_with(|| next.bump())));

        let scale = (LONGEST_SIDE / page.size[0].max(page.size[1])).min(1.0);
        let [width, height] = page.size.map(|length| length * scale);
        let [leaf, stream] = [(); 2].map(|()| next.bump());
        let mut content = Content::new();
        content.transform([width, 0.0, 0.0, height, 0.0, 0.0]).x_object(DRAWING);
        pdf.stream(stream, &content.finish());
        let mut writer = pdf.page(leaf);
        writer.parent(tree).media_box(Rect::new(0.0, 0.0, width, height)).contents(stream);
        writer.resources().x_objects().pair(DRAWING, numbers[&drawing]);
        leaves.push(leaf);
    }
    pdf.catalog(catalogue).pages(tree);
    pdf.pages(tree).count(leaves.len() as i32).kids(leaves);
    pdf.document_info(information)
        .title(TextStr(title.unwrap_or_default()))
        .creator(TextStr("puz"));
    Ok(pdf.finish())
}
