//! What the user states about a log that is to be read.

use crate::table::Table;
use crate::times::TimeUnit;

/// What a command needs of each trial.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Need {
    #[default]
    Boards,
    /// Every trial has a move and a participant.
    Moves,
}

crate::choice! {
    pub enum MoveFrom {
        Left = "left",
        Right = "right",
    }
}

crate::choice! {
    pub enum ColumnSix {
        Participant = "participant",
        Fold = "fold",
    }
}

crate::choice! {
    pub enum ParticipantFrom {
        Folder = "folder",
        File = "file",
    }
}

/// What the user has stated. The rest is worked out from each file.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub need: Need,
    pub k: Option<usize>,
    pub time_unit: Option<TimeUnit>,
    pub move_from: Option<MoveFrom>,
    pub column_six: Option<ColumnSix>,
    pub keep_practice: bool,
    /// It outranks the ids in the rows.
    pub participant_from: Option<ParticipantFrom>,
    pub own_layout: Option<OwnLayout>,
    /// With them, the web task's puzzles are read in place of its games.
    pub puzzle_boards: Option<Table>,
    /// Where a log is there both whole and split by fold, the whole is read: only that is in order of play.
    pub needs_order: bool,
    /// The blocks of the browser task to read, by name or kind. By default, those with free moves.
    pub task_blocks: Vec<String>,
    /// Then that default is the games alone.
    pub needs_games: bool,
}

crate::choice! {
    /// What a column holds.
    pub enum Role {
        Participant = "participant",
        XPlayer = "x_player",
        OPlayer = "o_player",
        Board = "board",
        Move = "move",
        MoveRow = "move_row",
        MoveCol = "move_col",
        ToMove = "to_move",
        Game = "game",
        Session = "session",
        Fold = "fold",
        Milliseconds = "rt_ms",
        Seconds = "rt_s",
    }
}

#[derive(Clone, Debug, Default)]
pub struct OwnLayout {
    /// A role that is not listed goes to the column of its own name, if there is one.
    pub columns: Vec<(Role, String)>,
    /// Rows and columns.
    pub size: Option<[usize; 2]>,
    /// The number of the first square, row and column.
    pub count_from: Option<u8>,
}
