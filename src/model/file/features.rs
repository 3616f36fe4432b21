//! The statement `feature`, and the lines under it.

use super::{BadModelFile, Statement, is_word};
use crate::Model;
use crate::feature::{Feature, MOST_PIECES, Picture, Shape};
use crate::parameter::{Effect, Parameter};
use game::MAX_SQUARES;

const MOST_PICTURES: usize = 32;

#[derive(Default)]
pub struct Draft {
    name: String,
    /// Rows joined by `/`.
    pictures: Vec<String>,
    squares: Vec<String>,
    room: Option<usize>,
    until_pieces: Option<usize>,
    is_as_drawn: bool,
}

impl Draft {
    /// Also returns the statements after the feature.
    pub fn read<'a>(
        first: &Statement,
        mut rest: &'a [Statement],
    ) -> Result<(Self, &'a [Statement]), BadModelFile> {
        let name = match first.words()[..] {
            [_, name] if is_weight_name(name) => name.to_owned(),
            _ => first.blame(Err(
                "name a feature by its weight, such as `feature w_corner`: `w_`, then letters, digits and \
                 underscores, not ending in `_lo` or `_hi`"
                    .into(),
            ))?,
        };
        let mut draft = Self { name, ..Self::default() };
        while let [statement, after @ ..] = rest {
            let mut drawn_rows = 0;
            match statement.words()[..] {
                ["picture"] => {
                    let is_row = |row: &&Statement| {
                        row.words.iter().all(|word| {
                            !word.contains(char::is_alphanumeric)
                                || word.chars().all(|mark| "xo+.".contains(mark))
                        })
                    };
                    let rows: Vec<String> =
                        after.iter().take_while(is_row).map(|row| row.words.concat()).collect();
                    drawn_rows = rows.len();
                    statement.blame(draft.add_picture(rows.join("/")))?;
                }
                ["picture", ref marks @ ..] => statement.blame(draft.add_picture(marks.concat()))?,
                ["squares", ref names @ ..] => statement.blame(draft.add_squares(names))?,
                ["empty", count] => statement.blame(set_once(&mut draft.room, count))?,
                ["until", count, "pieces" | "piece"] => {
                    statement.blame(set_once(&mut draft.until_pieces, count))?
                }
                ["as-drawn"] => draft.is_as_drawn = true,
                ["empty" | "until" | "as-drawn", ..] => {
                    statement
                        .blame(Err("write these as `empty 2`, `until 6 pieces` and `as-drawn`".into()))?;
                }
                _ => break,
            }
            rest = &after[drawn_rows..];
        }
        Ok((draft, rest))
    }

    fn add_picture(&mut self, rows: String) -> Result<(), String> {
        if let Some(stray) = rows.chars().find(|mark| !"x+./".contains(*mark)) {
            return Err(format!(
                "the picture holds {stray:?}; draw it with `x` (one's own piece), `+` (an empty square) and `.` (anything)"
            ));
        }
        let width = rows.find('/').unwrap_or(rows.len());
        if rows.split('/').any(|row| row.len() != width) {
            return Err("the picture's rows differ in length; fill them with `.`".into());
        }
        if !(1..=MOST_PIECES).contains(&rows.matches('x').count()) {
            return Err(format!("a picture needs 1 to {MOST_PIECES} pieces, drawn as `x`"));
        }
        if rows.len() > 2 * MAX_SQUARES || self.pictures.len() == MOST_PICTURES {
            return Err(format!("a feature has at most {MOST_PICTURES} pictures, none larger than a board"));
        }
        self.pictures.push(rows);
        Ok(())
    }

    fn add_squares(&mut self, names: &[&str]) -> Result<(), String> {
        let names: Vec<&str> =
            names.iter().flat_map(|name| name.split(',')).filter(|name| !name.is_empty()).collect();
        let is_square = |name: &str| {
            let digits = name.strip_prefix(|letter: char| letter.is_ascii_lowercase());
            name == "corners" || digits.is_some_and(|digits| digits.parse::<u8>().is_ok_and(|row| row > 0))
        };
        if names.is_empty() || !names.iter().all(|name| is_square(name)) {
            return Err(
                "list squares by column letter and row from the bottom, such as `a1 i4`, or `corners`".into(),
            );
        }
        self.squares.extend(names.iter().map(|&name| name.to_owned()));
        Ok(())
    }

    pub fn add_to(self, mut model: Model) -> Result<Model, String> {
        let Self { name, pictures, squares, room, until_pieces, is_as_drawn } = self;
        let searching = Model::all().iter().filter(|model| model.searches());
        let is_taken = model
            .all_parameters()
            .chain(searching.flat_map(|model| model.all_parameters()))
            .any(|parameter| *parameter.name == name);
        if is_taken {
            return Err(format!("there is a parameter {name} already; choose another name"));
        }
        let picture = |rows: String| {
            let surround = rows.matches('+').count();
            match room.unwrap_or(surround) {
                room if room > surround => {
                    Err(format!("{name} asks for `empty {room}`, but {rows} has only {surround} `+`"))
                }
                room => Ok(Picture { rows, room }),
            }
        };
        let shape = match (pictures.is_empty(), squares.is_empty()) {
            (false, true) => {
                let pictures = pictures.into_iter().map(picture).collect::<Result<Vec<_>, _>>()?;
                Shape::Pictures { pictures, with_turns: !is_as_drawn }
            }
            (true, false) if room.is_none() && !is_as_drawn => Shape::Squares(squares),
            (true, false) => {
                return Err(format!("`empty` and `as-drawn` are for pictures, and {name} has squares"));
            }
            _ => return Err(format!("{name} needs either `picture` or `squares` on the lines under it")),
        };
        let weight = Parameter::weight_about_zero(&name, Effect::OwnFeature(model.features.len()));
        model.features.push(Feature::new(&name, shape, until_pieces.unwrap_or(usize::MAX)));
        Ok(model.with(weight))
    }
}

/// Readers of `params.csv` tell such a column from a key by its name alone.
fn is_weight_name(name: &str) -> bool {
    is_word(name, '_')
        && name.len() > 2
        && name.starts_with("w_")
        && !name.ends_with("_lo")
        && !name.ends_with("_hi")
}

fn set_once(setting: &mut Option<usize>, count: &str) -> Result<(), String> {
    let count = count.parse().map_err(|_| format!("{count:?} is not a whole number"))?;
    setting.replace(count).map_or(Ok(()), |_| Err("this is given twice for one feature".into()))
}
