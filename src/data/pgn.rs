//! The results of games: a table, or the PGN that Bayeselo reads.

use crate::cell::{Decimals, trim};
use crate::error::{DataError, quoted};
use crate::input::Input;
use crate::table::Table;
use game::Player;

const TAGS: [&str; 3] = ["White", "Black", "Result"];

/// The name and the value of each tag at the start of a line, as in `[White "ann"]`.
fn tags(mut line: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (name, rest) = trim(line).strip_prefix('[')?.split_once('"')?;
        let end = rest.match_indices('"').find(|&(at, _)| rest[at + 1..].trim_start().starts_with(']'))?.0;
        line = &rest[end + 1..].trim_start()[1..];
        Some((name.trim(), rest[..end].trim()))
    })
}

/// `white` is the side that White plays in a PGN file.
pub fn read_results(input: &Input, white: Player) -> Result<Table, DataError> {
    let input = input.rereadable()?;
    let text = input.text().unwrap_or_default();
    // Each game's first line, and its tags. One begins after moves, or with a tag that the last one has.
    let (mut games, mut is_open) = (Vec::<(u32, [Option<&str>; 3])>::new(), false);
    for (line, text) in (1..).zip(text.split(if text.contains('\n') { '\n' } else { '\r' })) {
        is_open &= trim(text).is_empty() || tags(text).next().is_some();
        for (name, value) in tags(text) {
            let Some(at) = TAGS.iter().position(|tag| tag.eq_ignore_ascii_case(name)) else { continue };
            if games.last().is_none_or(|(_, own)| !is_open || own[at].is_some()) {
                games.push((line, [None; 3]));
            }
            is_open = true;
            games.last_mut().expect("one has begun").1[at] = Some(value);
        }
    }
    if games.is_empty() {
        return Table::read(&input);
    }
    let row = |(line, own): (u32, [Option<&str>; 3])| {
        let fault = |cause: String| DataError::at(input.origin().at(line), cause);
        let tag =
            |at: usize| own[at].ok_or_else(|| fault(format!("this game lacks the tag {}; add it", TAGS[at])));
        let result = match tag(2)? {
            "1-0" => "win",
            "0-1" => "loss",
            "1/2-1/2" | "½-½" => "draw",
            "*" => "unfinished",
            other => {
                return Err(fault(format!("the result is {}; write 1-0, 0-1, 1/2-1/2 or *", quoted(other))));
            }
        };
        let player = |at| tag(at).map(|name| if name == "?" { String::new() } else { name.into() });
        Ok((line, vec![player(0)?, player(1)?, white.to_string(), result.into()]))
    };
    let rows = games.into_iter().map(row).collect::<Result<_, _>>()?;
    let columns = ["participant", "opponent", "side", "result"].map(String::from);
    Ok(Table::new(input.origin(), Decimals::Point, columns.into(), rows))
}
