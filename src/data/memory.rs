//! Whether there is memory for a large piece of work. Without it the system would end the program unexplained.

use std::fs::read_to_string;
use std::path::Path;

/// Less is not worth asking for.
const SMALL: usize = 32 << 20;

#[derive(Debug, thiserror::Error)]
#[error("about {:.1} GB more memory, which is not at hand", (*.0 as f64 / 1e9).max(0.1))]
pub struct Shortage(usize);

pub fn require(bytes: usize) -> Result<(), Shortage> {
    let is_granted = || {
        let mut untouched = Vec::<u8>::new();
        let granted = untouched.try_reserve_exact(bytes);
        std::hint::black_box(untouched);
        granted.is_ok()
    };
    let fits = bytes < SMALL || (free_on_linux().is_none_or(|free| bytes <= free) && is_granted());
    if fits { Ok(()) } else { Err(Shortage(bytes)) }
}

/// Linux grants more than it has, and more than Slurm or a container allows, and kills whoever uses it.
fn free_on_linux() -> Option<usize> {
    let read = |path| read_to_string(path).ok();
    let machine = read("/proc/meminfo")?;
    let free = bytes_of("MemAvailable:", &machine)? + bytes_of("SwapFree:", &machine)?;
    let used = bytes_of("VmRSS:", &read("/proc/self/status")?)?;
    let cap = read("/proc/self/cgroup").and_then(|groups| cap(&groups, Path::new("/sys/fs/cgroup")));
    Some(cap.map_or(free, |cap| free.min(cap.saturating_sub(used))))
}

fn bytes_of(name: &str, listing: &str) -> Option<usize> {
    let kilobytes = listing.split_once(name)?.1.split_whitespace().next()?;
    kilobytes.parse::<usize>().ok()?.checked_mul(1024)
}

/// The lowest limit of this process's control groups and those above them, in either version.
fn cap(groups: &str, root: &Path) -> Option<usize> {
    let of_group = |line: &str| {
        let (root, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => (root.to_owned(), "memory.max", group),
            [_, "memory", group] => (root.join("memory"), "memory.limit_in_bytes", group),
            _ => return None,
        };
        let limit = |group: &Path| read_to_string(root.join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(limit).min()
    };
    groups.lines().filter_map(of_group).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_has_the_cap_of_the_group_above_it() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(root.path().join("job/step")).unwrap();
        std::fs::write(root.path().join("job/step/memory.max"), "max\n").unwrap();
        std::fs::write(root.path().join("job/memory.max"), "2000000000\n").unwrap();
        assert_eq!(cap("3:cpu:/other\n0::/job/step\n", root.path()), Some(2_000_000_000));
        assert_eq!(cap("0::/\n", root.path()), None);
    }
}
