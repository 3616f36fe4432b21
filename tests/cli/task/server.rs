//! Our own server, on loopback.

use super::*;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

/// Dropping it kills it outright.
struct Server(Child, SocketAddr);

impl Server {
    fn start(folder: &Path, port: u16) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_planfit"));
        command.current_dir(folder).args(["task", "serve", "study", "--quiet", "--port", &port.to_string()]);
        let mut server = Self(command.stdout(Stdio::piped()).spawn().unwrap(), ([0; 4], 0).into());
        let greeting = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        server.1 = greeting.split('/').nth(2).unwrap().parse().unwrap();
        server
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// A refusal may come before the request is out, and then close the connection.
fn ask(address: SocketAddr, request: &[u8]) -> io::Result<String> {
    let (mut stream, mut answer) = (TcpStream::connect(address)?, Vec::new());
    stream.set_read_timeout(Some(Duration::from_secs(60)))?;
    let _ = stream.write_all(request);
    let _ = stream.read_to_end(&mut answer);
    Ok(String::from_utf8_lossy(&answer).into())
}

const POST: &str = "POST /records HTTP/1.1\r\nContent-Type: application/x-ndjson\r\n";

fn post(body: &str) -> String {
    format!("{POST}Content-Length: {}\r\n\r\n{body}", body.len())
}

fn with_study(people: usize) -> TempDir {
    let folder = simulated("[[block]]\nkind = 'games'\ngames = 1", people);
    exits_with(0, folder.path(), "task s.toml --out study");
    folder
}

#[test]
fn two_hundred_people_at_once_lose_nothing_though_the_server_is_killed() {
    let folder = with_study(200);
    let (folder, lines) = (folder.path(), lines(folder.path()));
    let (mut server, confirmed) = (Server::start(folder, 0), AtomicUsize::new(0));
    let (address, deadline) = (server.1, Instant::now() + Duration::from_secs(300));
    let wait_for = |is_done: &dyn Fn() -> bool| {
        while !is_done() {
            assert!(Instant::now() < deadline, "the server has stopped confirming");
            thread::sleep(Duration::from_millis(10));
        }
    };
    let _last = thread::scope(|scope| {
        for run in lines.split_inclusive(|line| line.contains("\"event\":\"end\"")) {
            // As the page does, nobody sends a confirmed record again.
            scope.spawn(|| {
                for request in run.iter().map(|line| post(&format!("{line}\n"))) {
                    wait_for(&|| {
                        ask(address, request.as_bytes()).is_ok_and(|answer| answer.ends_with("saved 1"))
                    });
                    confirmed.fetch_add(1, Relaxed);
                }
            });
        }
        for quarter in 1..=3 {
            wait_for(&|| 4 * confirmed.load(Relaxed) >= quarter * lines.len());
            drop(server);
            server = Server::start(folder, address.port());
        }
        server
    });
    let trials = |input: &str| {
        let mut rows = Vec::from_iter(printed(folder, &format!("convert {input}")).lines().map(String::from));
        rows.sort();
        rows
    };
    assert_eq!(trials("study/data"), trials("sim/data"));
    assert_eq!(printed_column(folder, "task people study/data", "finished"), ["true"; 200]);
    assert!(!exits_with(0, folder, "task people study/data").contains("missing"));
    println!("{} records, {} moves", lines.len(), trials("sim/data").len() - 1);
}

#[test]
fn only_the_page_is_served_and_only_whole_records_are_kept() {
    let folder = with_study(1);
    let (folder, line) = (folder.path(), lines(folder.path()).remove(0));
    let server = Server::start(folder, 0);
    assert!(server.1.ip().is_loopback());
    let status =
        |request: &str| ask(server.1, request.as_bytes()).unwrap().get(9..12).unwrap_or_default().to_owned();
    let saved =
        || Vec::from_iter(fs::read_dir(folder.join("study/data")).unwrap().map(|it| it.unwrap().path()));

    let good = format!("{}\n", line.replace("sim-1", "../../<b>"));
    assert_eq!(status(&post(&good)), "200");
    let name = saved()[0].file_name().unwrap().to_str().unwrap().to_owned();
    assert_eq!(status("GET /?participant=1 HTTP/1.1\r\n\r\n"), "200");
    for path in ["/records", "/data/", &format!("/data/{name}"), "/settings.toml", "/../s.toml"] {
        assert_eq!(status(&format!("GET {path} HTTP/1.1\r\n\r\n")), "404", "{path}");
    }
    for (request, expected) in [
        // Refused by its length alone: the body never comes.
        (format!("{POST}Content-Length: 9000000000\r\n\r\n"), "413"),
        (format!("{POST}Transfer-Encoding: chunked\r\n\r\n40001\r\n{}", " ".repeat(0x40001)), "413"),
        (format!("{POST}Cookie: {}\r\n\r\n", "a".repeat(100_000)), "431"),
        ("not http\r\n\r\n".into(), "400"),
        (post(&good).replace("application/x-ndjson", "text/plain"), "415"),
        (post(""), "400"),
        (post(&line), "400"),
        (post(&format!("{good}{{}}\n")), "400"),
        (post(&format!("{}\n", "[".repeat(100_000))), "400"),
        (post(&good.replace("\"seq\":0", "\"seq\":-1")), "400"),
    ] {
        assert_eq!(status(&request), expected, "{}", &request[..request.len().min(150)]);
    }
    assert_eq!(Vec::from_iter(saved().iter().map(|file| fs::read_to_string(file).unwrap())), [&*good]);

    // A folder that is cleared, as after a pilot, is filled anew. One that cannot be written confirms nothing.
    fs::remove_dir_all(folder.join("study/data")).unwrap();
    assert_eq!((&*status(&post(&good)), saved().len()), ("200", 1));
    fs::remove_dir_all(folder.join("study/data")).unwrap();
    fs::write(folder.join("study/data"), "").unwrap();
    assert_eq!(status(&post(&good)), "507");
}
