//! Finds the files behind the paths that a user gives, and what their names say.

use super::cell::is_digits;
use super::error::{DataError, Origin, is_standard_stream};
use super::input::Input;
use super::jatos;
use super::options::{ParticipantFrom, ReadOptions};
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

const EXTENSIONS: [&str; 7] = ["csv", "tsv", "txt", "json", "xlsx", "jsonl", "jrzip"];
const MAX_DEPTH: usize = 8;
pub const USUAL_FOLDS: u64 = 5;
pub const MAX_LAB_FOLDS: u64 = 10;

#[derive(Debug)]
pub struct InputFile {
    pub input: Input,
    /// The id to use if the file names nobody.
    pub participant: String,
    /// Set in the lab's folder of one participant, whose files `1.csv`, `2.csv`, ... are folds.
    pub fold: Option<FoldFile>,
    /// A `.txt` or `.jsonl` that was found in a folder, not named by the user, may as well be notes.
    pub may_be_notes: bool,
    pub is_only_file: bool,
    pub is_named_after_folder: bool,
}

#[derive(Debug)]
pub struct FoldFile {
    /// From 1, even where the files count from 0.
    pub number: u32,
    /// The whole that it was split from, `data.csv`, stands beside it.
    pub was_split: bool,
    /// Another fold of the same folder.
    pub sibling: PathBuf,
}

impl InputFile {
    pub fn new(input: Input, in_folder: bool) -> Self {
        let participant =
            if is_standard_stream(input.label()) { "stdin".into() } else { stem(input.label()) };
        let may_be_notes = in_folder && ["txt", "jsonl"].contains(&&*extension(input.label()));
        Self {
            input,
            participant,
            fold: None,
            may_be_notes,
            is_only_file: true,
            is_named_after_folder: false,
        }
    }

    fn name_after_folder(&mut self) {
        let folder =
            self.input.label().parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        (self.participant, self.is_named_after_folder) = (folder_name(folder), true);
    }
}

#[derive(Default)]
pub struct Found {
    pub files: Vec<InputFile>,
    /// Files beside the folds of a participant, such as the lab's `data.csv` with the same moves.
    pub left_out: Vec<PathBuf>,
    /// Folders whose files are numbered like folds, but count as people.
    pub numbered: Vec<PathBuf>,
}

pub fn find(inputs: &[Input], options: &ReadOptions) -> Result<Found, DataError> {
    let (mut found, naming) = (Found::default(), options.participant_from);
    let by_folder = naming == Some(ParticipantFrom::Folder);
    let are_people = by_folder || inputs.iter().filter(|input| input.has_parts()).count() > 1;
    for input in inputs {
        let Some(path) = input.path().filter(|path| !is_standard_stream(path) && path.is_dir()) else {
            found.files.push(InputFile::new(input.clone(), false));
            continue;
        };
        let before = found.files.len();
        found.add_folder(path, 0, are_people || is_digits(&folder_name(path)))?;
        if found.files.len() == before {
            let cause = format!("the folder holds no log (.{}, or .gz of those)", EXTENSIONS.join(", ."));
            return Err(DataError::at(Origin::file(path), cause));
        }
    }
    found.open_archives()?;
    if options.needs_order {
        found.take_wholes();
    }
    let (mut seen, is_only_file) = (HashSet::new(), found.files.len() == 1);
    for file in &mut found.files {
        if file.input.path().is_some_and(|path| !seen.insert(fs::canonicalize(path).unwrap_or(path.into()))) {
            let cause = "it is given twice, so its moves would count twice";
            return Err(DataError::at(file.input.origin(), cause));
        }
        file.is_only_file = is_only_file;
        if naming == Some(ParticipantFrom::File) {
            file.fold = None;
        }
        if by_folder || file.fold.is_some() {
            file.name_after_folder();
        }
    }
    tell_namesakes_apart(&mut found.files);
    Ok(found)
}

impl Found {
    /// Reads the results in an export of JATOS in place of the archive.
    fn open_archives(&mut self) -> Result<(), DataError> {
        for file in std::mem::take(&mut self.files) {
            match jatos::results_in(&file.input)? {
                results if results.is_empty() => self.files.push(file),
                results => self.files.extend(results.into_iter().map(|result| InputFile::new(result, true))),
            }
        }
        Ok(())
    }

    /// Reads each `data.csv` in place of the folds that were split from it.
    fn take_wholes(&mut self) {
        for whole in self.left_out.extract_if(.., |path| stem(path) == "data") {
            let is_part =
                |file: &InputFile| file.fold.is_some() && file.input.label().parent() == whole.parent();
            let Some(first) = self.files.iter().position(is_part) else { continue };
            self.files.retain(|file| !is_part(file));
            self.files.insert(first, InputFile::new(Input::Path(whole), true));
            self.files[first].name_after_folder();
        }
    }

    fn add_folder(&mut self, folder: &Path, depth: usize, may_be_participant: bool) -> Result<(), DataError> {
        let refuse = |cause: String| DataError::at(Origin::file(folder), cause);
        if depth > MAX_DEPTH {
            return Err(refuse(format!("folders are nested deeper than the limit of {MAX_DEPTH}")));
        }
        let entries = entries(folder).map_err(|error| refuse(format!("cannot list it: {error}")))?;
        let (mut folders, mut files): (Vec<_>, Vec<_>) = entries.into_iter().partition(|path| path.is_dir());
        files.retain(|path| EXTENSIONS.contains(&extension(path).as_str()));
        files.retain(|path| !jatos::is_metadata(path, &folders) && !is_unwritten(path));

        let folds: Vec<&PathBuf> = files.iter().filter(|path| is_digits(&stem(path))).collect();
        let was_split = files.iter().any(|path| stem(path) == "data");
        if (may_be_participant || was_split) && are_folds(&folds) {
            for (index, &path) in folds.iter().enumerate() {
                let sibling = folds[(index + 1) % folds.len()].clone();
                let fold = Some(FoldFile { number: index as u32 + 1, was_split, sibling });
                self.files.push(InputFile { fold, ..InputFile::new(path.into(), true) });
            }
            self.left_out.extend(files.iter().filter(|path| !folds.contains(path)).cloned());
            // There ninarow keeps the same folds in an older layout.
            self.left_out.extend(folders.extract_if(.., |inner| was_split && name(inner) == "legacy"));
        } else {
            self.numbered.extend(
                (folds.len() == USUAL_FOLDS as usize && are_folds(&folds)).then(|| folder.to_owned()),
            );
            self.files.extend(files.into_iter().map(|path| InputFile::new(Input::Path(path), true)));
        }
        // A folder with a `run.json` holds our own results.
        for inner in folders.iter().filter(|inner| !inner.join("run.json").exists()) {
            self.add_folder(inner, depth + 1, true)?;
        }
        Ok(())
    }
}

/// Those that are not hidden, with `p2` before `p10`.
pub fn entries(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut entries =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    entries.retain(|path| !name(path).starts_with(['.', '~']) && name(path) != "__MACOSX");
    entries.sort_by_cached_key(|path| (natural_order(&name(path)), path.clone()));
    Ok(entries)
}

/// JATOS leaves an empty result for somebody who saved nothing, and so may our server if it is killed.
fn is_unwritten(path: &Path) -> bool {
    (jatos::is_result(path) || extension(path) == "jsonl")
        && path.metadata().is_ok_and(|file| file.len() == 0)
}

fn are_folds(numbered: &[&PathBuf]) -> bool {
    let first = usize::from(numbered.first().is_some_and(|path| stem(path) != "0"));
    let in_place = |(index, path): (usize, &&PathBuf)| {
        stem(path) == (index + first).to_string() && extension(path) != "json"
    };
    (2..=MAX_LAB_FOLDS).contains(&(numbered.len() as u64)) && numbered.iter().enumerate().all(in_place)
}

/// `a/log.csv` and `b/log.csv` are two people, `a/log` and `b/log`.
fn tell_namesakes_apart(files: &mut [InputFile]) {
    let home = |file: &InputFile| {
        let folders = file.input.label().ancestors().nth(if file.is_named_after_folder { 2 } else { 1 });
        folders.unwrap_or(Path::new("")).to_owned()
    };
    let mut homes: HashMap<String, HashSet<PathBuf>> = HashMap::new();
    for file in files.iter() {
        homes.entry(file.participant.clone()).or_default().insert(home(file));
    }
    for file in files {
        let (namesakes, own) = (&homes[&file.participant], home(file));
        if namesakes.len() > 1 {
            let shared = own.ancestors().find(|above| namesakes.iter().all(|other| other.starts_with(above)));
            let below = shared.and_then(|shared| own.strip_prefix(shared).ok()).unwrap_or(&own);
            file.participant = below.join(&file.participant).to_string_lossy().replace('\\', "/");
        }
    }
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn folder_name(folder: &Path) -> String {
    if folder.file_name().is_some() { name(folder) } else { name(&folder.canonicalize().unwrap_or_default()) }
}

fn without_gz(path: &Path) -> PathBuf {
    let is_gz = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    if is_gz { path.with_extension("") } else { path.to_owned() }
}

pub fn stem(path: &Path) -> String {
    without_gz(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn extension(path: &Path) -> String {
    without_gz(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Sorts `p2` before `p10`.
fn natural_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.to_vec())).collect()
}
