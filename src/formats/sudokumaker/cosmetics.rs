//! What SudokuMaker only draws.

use puz_base::source::Diagnostic;
use puz_language::grid::Spot;
use serde_json::Value as Json;

use super::Reader;
use crate::draft::names;
use crate::grouping::distinct;
use crate::paint::Paint;
use crate::sketch::{Shape, Stroke, spot};
use crate::values::{is_blank, items, shown};

fn paint(code: &Json) -> Option<Paint> {
    Paint::new(code.as_str()?)
}

fn length(value: &Json) -> f32 {
    value.as_f64().unwrap_or_default().clamp(-1e3, 1e3) as f32
}

fn position(y: &Json, x: &Json) -> Option<Spot> {
    Some(spot(y.as_f64()?, x.as_f64()?))
}

impl Reader<'_> {
    pub(super) fn read_cosmetic(&mut self, kind: i64, json: &Json) -> Result<(), Diagnostic> {
        match kind {
            2000 => {
                for line in self.list(json, "lines")? {
                    let stroke = Stroke {
                        points: items(line)
                            .iter()
                            .filter_map(|it| position(&it["y"], &it["x"]))
                            .collect(),
                        paint: paint(&json["style"]["color"]).unwrap_or_default(),
                        thickness: length(&json["style"]["thickness"]),
                        is_headed: false,
                    };
                    self.sketch.add_stroke(&stroke, &mut self.draft);
                }
            }
            2001 => {
                self.list(json, "cages")?.iter().try_for_each(|cage| self.read_drawn_cage(cage))?
            }
            _ => {
                for symbol in self.list(json, "symbols")? {
                    let centre =
                        position(&symbol[1], &symbol[0]).ok_or_else(|| self.damaged("symbols"))?;
                    let look = &json["params"][symbol[2].as_u64().unwrap_or(0) as usize];
                    self.read_symbol(centre, look);
                }
            }
        }
        Ok(())
    }

    fn read_drawn_cage(&mut self, cage: &Json) -> Result<(), Diagnostic> {
        let cells = distinct(self.cells(&cage["cells"], "cages")?);
        let label = Some(&cage["value"]).filter(|it| !is_blank(it)).map(shown);
        let labelled = label.as_ref().map(|label| format!(" labelled {label}")).unwrap_or_default();
        self.draft.unread.push(format!("a cage{labelled} at {}", names(&cells)));
        let cells = Vec::from_iter(cells.iter().map(|&(row, column)| (row as i64, column as i64)));
        self.sketch.add_figure("dashed outline", &cells, &mut self.draft);
        self.sketch.add_text(
            "{} in corner",
            &label.unwrap_or_default(),
            &cells[..cells.len().min(1)],
        );
        Ok(())
    }

    fn read_symbol(&mut self, centre: Spot, look: &Json) {
        let (angle, rim) = (length(&look["angle"]), paint(&look["stroke"]));
        let outlined =
            Shape { centre, fill: paint(&look["fill"]), rim: rim.clone(), ..Shape::default() };
        let shape = match look["type"].as_str().unwrap_or_default() {
            "arrow" => {
                let (y, x) = angle.to_radians().sin_cos();
                let half = Spot { x, y } * (length(&look["length"]) / 2.0);
                let (points, paint) = (vec![centre - half, centre + half], rim.unwrap_or_default());
                let stroke = Stroke { points, paint, thickness: 0.0, is_headed: true };
                return self.sketch.add_stroke(&stroke, &mut self.draft);
            }
            "text" => Shape { centre, text: shown(&look["text"]), ..Shape::default() },
            "ellipse" => {
                let (width, height) = (2.0 * length(&look["rx"]), 2.0 * length(&look["ry"]));
                Shape { width, height, is_round: true, ..outlined }
            }
            _ => {
                let (width, height) = (length(&look["width"]), length(&look["height"]));
                Shape {
                    width,
                    height,
                    is_turned: (angle.rem_euclid(90.0) - 45.0).abs() < 10.0,
                    ..outlined
                }
            }
        };
        self.sketch.add_shape(&shape, &mut self.draft);
    }
}
