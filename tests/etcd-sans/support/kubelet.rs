//! A stand-in for the kubelet's exec and log endpoints, which the real API server proxies to.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use harness::{Leaf, Output, Pki};
use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::json;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocket};

/// The API server must reach kubelets at their ExternalIP, which the tests set to loopback, and
/// pass WebSockets through as they are.
pub const API_FLAGS: [&str; 2] = [
    "--kubelet-preferred-address-types=ExternalIP",
    "--feature-gates=TranslateStreamCloseWebsocketRequests=false",
];

#[derive(Debug, Clone)]
pub struct Exec {
    pub pod: String,
    pub container: String,
    pub command: Vec<String>,
}

type Handler = Arc<dyn Fn(&Exec) -> Output + Send + Sync>;

#[derive(Default)]
struct State {
    handler: Mutex<Option<Handler>>,
    log: Mutex<String>,
    execs: Mutex<Vec<Exec>>,
    is_stopped: AtomicBool,
}

pub struct Kubelet {
    pub port: u16,
    state: Arc<State>,
}

pub fn output(code: i32, stdout: &str, stderr: &str) -> Output {
    Output { command: String::new(), code, stdout: stdout.into(), stderr: stderr.into() }
}

impl Kubelet {
    pub fn start() -> Self {
        let identity = Pki::new("kubelet-ca").issue(&Leaf::new("kubelet").server());
        let key = PrivateKeyDer::try_from(identity.key_der).unwrap();
        #[allow(deprecated, reason = "ring is the only provider")]
        let config = ServerConfig::builder().with_no_client_auth();
        let config =
            Arc::new(config.with_single_cert(vec![identity.cert_der.into()], key).unwrap());
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let kubelet = Self { port: listener.local_addr().unwrap().port(), state: Arc::default() };
        let state = kubelet.state.clone();
        thread::spawn(move || {
            let sockets = listener.incoming().flatten();
            for socket in sockets.take_while(|_| !state.is_stopped.load(Ordering::SeqCst)) {
                let tls = ServerConnection::new(config.clone()).unwrap();
                let state = state.clone();
                // The client may hang up at any point, and sees any failure for itself.
                thread::spawn(move || drop(serve(StreamOwned::new(tls, socket), &state)));
            }
        });
        kubelet
    }

    pub fn on_exec(&self, handler: impl Fn(&Exec) -> Output + Send + Sync + 'static) {
        *self.state.handler.lock().unwrap() = Some(Arc::new(handler));
    }

    /// The log of every container.
    pub fn set_log(&self, log: &str) {
        *self.state.log.lock().unwrap() = log.to_owned();
    }

    /// The execs since the last call.
    pub fn take_execs(&self) -> Vec<Exec> {
        std::mem::take(&mut self.state.execs.lock().unwrap())
    }
}

impl Drop for Kubelet {
    fn drop(&mut self) {
        self.state.is_stopped.store(true, Ordering::SeqCst);
        let _ = TcpStream::connect(("127.0.0.1", self.port));
    }
}

fn serve(mut stream: StreamOwned<ServerConnection, TcpStream>, state: &State) -> io::Result<()> {
    let lines = BufReader::new(&mut stream).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let target = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let ["", "exec", _, pod, container] = path.split('/').collect::<Vec<_>>()[..] else {
        let tail = query.split('&').find_map(|pair| pair.strip_prefix("tailLines=")?.parse().ok());
        let log = state.log.lock().unwrap().clone();
        let skipped = log.lines().count().saturating_sub(tail.unwrap_or(usize::MAX));
        let log = String::from_iter(log.split_inclusive('\n').skip(skipped));
        let length = log.len();
        write!(
            stream,
            "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{log}"
        )?;
        return stream.flush();
    };
    let decode = |word: &str| {
        percent_encoding::percent_decode_str(&word.replace('+', " "))
            .decode_utf8_lossy()
            .into_owned()
    };
    let command = query.split('&').filter_map(|pair| pair.strip_prefix("command=")).map(decode);
    let exec = Exec { pod: pod.into(), container: container.into(), command: command.collect() };
    state.execs.lock().unwrap().push(exec.clone());

    let mut headers = head.iter().filter_map(|line| line.split_once(": "));
    let key = headers.find(|(name, _)| name.eq_ignore_ascii_case("sec-websocket-key"));
    let accept = tungstenite::handshake::derive_accept_key(key.expect("a WebSocket").1.as_bytes());
    write!(
        stream,
        "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\
         Sec-WebSocket-Accept: {accept}\r\nSec-WebSocket-Protocol: v5.channel.k8s.io\r\n\r\n"
    )?;
    stream.flush()?;
    let handler = state.handler.lock().unwrap().clone().expect("on_exec was called");
    let output = handler(&exec);
    let status = match output.code {
        0 => json!({"metadata": {}, "status": "Success"}),
        code => json!({
            "metadata": {},
            "status": "Failure",
            "reason": "NonZeroExitCode",
            "message": "command terminated with non-zero exit code",
            "details": {"causes": [{"reason": "ExitCode", "message": code.to_string()}]},
        }),
    };
    let mut socket = WebSocket::from_raw_socket(stream, Role::Server, None);
    for (channel, text) in [(1, output.stdout), (2, output.stderr), (3, status.to_string())] {
        if !text.is_empty() {
            socket.send([&[channel], text.as_bytes()].concat().into()).map_err(io::Error::other)?;
        }
    }
    let normal = CloseFrame { code: CloseCode::Normal, reason: "".into() };
    socket.close(Some(normal)).map_err(io::Error::other)?;
    while socket.read().is_ok() {}
    Ok(())
}
