//! How much memory this process may use.

use std::fs;
use std::path::Path;

/// The bytes that this process can hold: the least of the machine's memory, the limit of its control
/// group or any group above it, as containers and Slurm set them, and its `ulimit -v` and `-d`.
pub fn memory_limit() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let text = |path: &str| fs::read_to_string(path).unwrap_or_default();
    let limits = [
        Some(system.total_memory()).filter(|&total| total > 0),
        of_groups(&text("/proc/self/cgroup"), Path::new("/sys/fs/cgroup")),
        of_process(&text("/proc/self/limits")),
    ];
    limits.into_iter().flatten().min().unwrap_or(u64::MAX)
}

/// `memberships` has lines of `number:controllers:path`, with no controllers in version 2.
fn of_groups(memberships: &str, root: &Path) -> Option<u64> {
    let of_line = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let file = match controllers {
            "" => "memory.max",
            _ if controllers.split(',').any(|name| name == "memory") => "memory.limit_in_bytes",
            _ => return None,
        };
        let read = |group: &Path| fs::read_to_string(root.join(controllers).join(group).join(file));
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        groups
            .filter_map(|group| read(group).ok()?.trim().parse().ok())
            .min()
    };
    memberships.lines().filter_map(of_line).min()
}

fn of_process(limits: &str) -> Option<u64> {
    let soft = |line: &str| {
        let values = line
            .strip_prefix("Max address space")
            .or(line.strip_prefix("Max data size"))?;
        values.split_whitespace().next()?.parse().ok()
    };
    limits.lines().filter_map(soft).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_enclosing_group_decides() {
        let root = tempfile::tempdir().unwrap();
        for (path, limit) in [
            ("slurm/memory.max", "9000\n"),
            ("slurm/job/memory.max", "4000\n"),
            ("slurm/job/step/memory.max", "max\n"),
            ("memory/batch/memory.limit_in_bytes", "3000\n"),
        ] {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, limit).unwrap();
        }
        assert_eq!(of_groups("0::/slurm/job/step\n", root.path()), Some(4000));
        assert_eq!(
            of_groups("5:cpu:/slurm\n4:memory:/batch/task\n", root.path()),
            Some(3000)
        );
        assert_eq!(of_groups("0::/\n", root.path()), None);
    }
}
