//! A real one-node Slurm on loopback, which lives as long as its value.
#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use tempfile::TempDir;

pub struct Cluster {
    folder: TempDir,
    daemons: Vec<Child>,
}

impl Cluster {
    /// A cluster whose arrays hold two tasks at most.
    pub fn start() -> Self {
        let mut cluster = Self { folder: tempfile::tempdir().unwrap(), daemons: Vec::new() };
        let folder = cluster.folder.path().to_owned();
        fs::set_permissions(&folder, Permissions::from_mode(0o755)).unwrap();
        for name in ["state", "spool"] {
            fs::create_dir(folder.join(name)).unwrap();
        }
        cluster.write_configuration();

        let file_flag = |flag: &str, name: &str| format!("--{flag}={}", folder.join(name).display());
        cluster.ask("mungekey", &["--create", &file_flag("keyfile", "munge.key")]);
        let munge_files = [
            file_flag("key-file", "munge.key"),
            file_flag("socket", "munge.sock"),
            file_flag("pid-file", "munge.pid"),
            file_flag("seed-file", "munge.seed"),
        ];
        cluster.start_daemon("munged", "--foreground", &munge_files);
        cluster.wait_until("munge listens", || folder.join("munge.sock").exists());
        cluster.start_daemon("slurmctld", "-D", &[]);
        cluster.start_daemon("slurmd", "-D", &[]);
        cluster.wait_until("the node is idle", || cluster.ask("sinfo", &["-h", "-o", "%T"]) == "idle");
        cluster
    }

    /// The value for `SLURM_CONF`.
    pub fn configuration(&self) -> PathBuf {
        self.folder.path().join("slurm.conf")
    }

    pub fn wait_for_jobs(&self) {
        self.wait_until("the queue is empty", || self.ask("squeue", &["-h"]).is_empty());
    }

    fn write_configuration(&self) {
        let (host, folder) = (self.ask("hostname", &["-s"]), self.folder.path().display());
        // Free ports keep this cluster apart from any other on the machine.
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [controller_port, node_port] = listeners.map(|listener| listener.local_addr().unwrap().port());
        let text = format!(
            "ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
# Without this, Slurm listens on every interface.
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/munge.sock
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MailProg=/bin/true
MaxArraySize=3
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=1000
PartitionName=debug Nodes=ALL Default=YES State=UP
"
        );
        fs::write(self.configuration(), text).unwrap();
    }

    fn ask(&self, program: &str, arguments: &[&str]) -> String {
        let answer = Command::new(program).args(arguments).env("SLURM_CONF", self.configuration()).output();
        let answer = answer.unwrap_or_else(|error| panic!("{program} does not start: {error}"));
        assert!(
            answer.status.success(),
            "{program}: {}\n{}",
            String::from_utf8_lossy(&answer.stderr),
            self.log()
        );
        String::from_utf8_lossy(&answer.stdout).trim().to_owned()
    }

    fn start_daemon(&mut self, program: &str, foreground_flag: &str, arguments: &[String]) {
        let log = File::options().create(true).append(true).open(self.folder.path().join("log")).unwrap();
        let mut daemon = Command::new(program);
        daemon.arg(foreground_flag).args(arguments).env("SLURM_CONF", self.configuration());
        self.daemons.push(daemon.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap());
    }

    fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap_or_default()
    }

    fn wait_until(&self, what: &str, is_so: impl Fn() -> bool) {
        let deadline = Instant::now() + Duration::from_secs(180);
        while !is_so() {
            assert!(Instant::now() < deadline, "gave up waiting until {what}:\n{}", self.log());
            std::thread::sleep(Duration::from_millis(200));
        }
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        for daemon in self.daemons.iter_mut().rev() {
            // SIGTERM, unlike `Child::kill`, lets a daemon end its own children.
            let _ = Command::new("sh").args(["-c", &format!("kill {}", daemon.id())]).status();
            let _ = daemon.wait();
        }
    }
}
