//! The colours of CSS that links have, and the language's names for them.

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Paint {
    /// As it looks on white paper.
    rgb: [u8; 3],
    code: String,
}

impl Paint {
    /// Reads a colour of CSS. `None` if nothing can be seen of it. An unknown one is taken for grey.
    pub fn new(code: &str) -> Option<Paint> {
        let code = code.trim();
        let hex = code.trim_start_matches('#');
        let digits: Option<Vec<u32>> = hex.chars().map(|it| it.to_digit(16)).collect();
        let mut channels = match (digits.as_deref(), code.to_lowercase().as_str()) {
            (_, "" | "none" | "transparent") => return None,
            (Some(digits @ ([_, _, _] | [_, _, _, _])), _) => {
                digits.iter().map(|it| it * 17).collect()
            }
            (Some(digits), _) if matches!(digits.len(), 6 | 8) => {
                digits.chunks(2).map(|two| two[0] * 16 + two[1]).collect()
            }
            (_, name)
                if let Some(list) =
                    name.trim_start_matches(['r', 'g', 'b', 'a']).strip_prefix('(') =>
            {
                let numbers = list
                    .trim_end_matches(')')
                    .split(',')
                    .map(|it| it.trim().parse().unwrap_or(0.5f32));
                let mut scaled = Vec::from_iter(
                    numbers.zip([1.0, 1.0, 1.0, 255.0]).map(|(it, by)| ((it * by) as u32).min(255)),
                );
                scaled.resize(scaled.len().max(3), 0);
                scaled
            }
            (_, "black") => vec![0; 3],
            (_, "white") => vec![255; 3],
            _ => vec![128; 3],
        };
        channels.push(255);
        let alpha = channels[3];
        let rgb = [0, 1, 2].map(|at| (255 - (255 - channels[at]) * alpha / 255) as u8);
        let code = if digits.is_some() { format!("#{hex}") } else { code.into() };
        (alpha > 0).then_some(Paint { rgb, code })
    }

    pub fn is_near(&self, other: &Paint) -> bool {
        self.rgb.iter().zip(other.rgb).all(|(one, other)| one.abs_diff(other) <= 24)
    }

    /// The nearest of the language's colours.
    pub fn name(&self) -> &'static str {
        let [red, green, blue] = self.rgb.map(i32::from);
        let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
        let chroma = most - least;
        let hue = match chroma {
            ..24 if most < 72 => return "black",
            ..24 if least > 245 => return "white",
            ..24 => return "grey",
            _ if most == red => 60 * (green - blue) / chroma,
            _ if most == green => 120 + 60 * (blue - red) / chroma,
            _ => 240 + 60 * (red - green) / chroma,
        };
        match hue.rem_euclid(360) {
            15..45 if most < 170 => "brown",
            15..45 => "orange",
            45..70 => "yellow",
            70..160 => "green",
            160..185 => "teal",
            185..250 => "blue",
            250..310 => "purple",
            310..345 => "pink",
            _ => "red",
        }
    }

    pub fn in_words(paint: Option<&Paint>) -> String {
        paint
            .filter(|it| !it.code.is_empty())
            .map(|it| format!(" in {}", it.code))
            .unwrap_or_default()
    }
}
