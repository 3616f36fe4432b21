//! Trial logs, parameter files and other tables, in and out.

mod cell;
mod decode;
mod error;
mod files;
mod intake;
mod layouts;
mod log;
mod log_writer;
mod output;
mod params;
mod read;
mod records;
mod sheet;
mod table;
mod times;
mod workbook;

pub use error::{DataError, Origin};
pub use intake::{ColumnSix, MoveFrom, Need, ReadOptions};
pub use log::{ColumnId, Trial, TrialLog};
pub use log_writer::TrialWriter;
pub use output::{Cell, CsvFile, write_atomically};
pub use params::read_params;
pub use read::{Loaded, read_trials};
pub use table::{Row, Table};
pub use times::TimeUnit;
