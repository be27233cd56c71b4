//! A kubeconfig's `exec` credential helper, run as client-go runs it.
//!
//! kube can neither stop a helper nor keep it from the terminal, and its errors quote the token.

use std::io::{self, IsTerminal, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use jiff::Timestamp;
use kube::config::{ExecConfig, ExecInteractiveMode};
use process_wrap::std::{ChildWrapper, CommandWrap};
use serde::Deserialize;
use serde_json::json;
use tokio::task::{JoinHandle, spawn_blocking};
use triage_text::{self as text, redact};

const VERSIONS: [&str; 2] =
    ["client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1"];
const LARGEST_OUTPUT: u64 = 1 << 20;
const LONGEST_QUOTE: usize = 400;

/// Whether somebody may be asked to log in.
#[derive(Clone, Copy)]
pub(super) enum Prompts {
    /// A helper has the terminal, and all the time that it needs.
    Allowed,
    /// A helper has no terminal, and is killed after `limit`.
    Forbidden { limit: Option<Duration> },
}

#[derive(Clone)]
pub(super) struct Helper {
    pub program: String,
    config: ExecConfig,
    prompts: Prompts,
}

/// What a helper prints.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Printed {
    api_version: Option<String>,
    status: Granted,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Granted {
    pub token: Option<String>,
    pub client_certificate_data: Option<String>,
    pub client_key_data: Option<String>,
    pub expiration_timestamp: Option<Timestamp>,
}

impl Helper {
    pub fn new(config: ExecConfig, prompts: Prompts) -> Result<Self, String> {
        let program = config.command.clone().ok_or("the credential helper has no command")?;
        match config.api_version.as_deref() {
            Some(version) if !VERSIONS.contains(&version) => Err(format!(
                "the credential helper's apiVersion is {version}: use {} or {}",
                VERSIONS[0], VERSIONS[1]
            )),
            _ => Ok(Self { program, config, prompts }),
        }
    }

    /// Runs it once. If this future is dropped, the helper is killed.
    pub async fn run(&self) -> Result<Granted, String> {
        let outcome = async { self.decode(&self.output().await?) };
        let program = text::printable(&self.program);
        outcome.await.map_err(|cause| format!("the credential helper {program} {cause}"))
    }

    fn is_interactive(&self) -> Result<bool, String> {
        let may_ask = matches!(self.prompts, Prompts::Allowed) && io::stdin().is_terminal();
        match self.config.interactive_mode {
            Some(ExecInteractiveMode::Never) => Ok(false),
            Some(ExecInteractiveMode::Always) if !may_ask => {
                Err("needs a terminal (interactiveMode: Always), and this run has none".to_owned())
            }
            _ => Ok(may_ask),
        }
    }

    /// The value of `KUBERNETES_EXEC_INFO`.
    fn exec_info(&self, interactive: bool) -> String {
        let mut spec = json!({"interactive": interactive});
        if let Some(cluster) = &self.config.cluster {
            spec["cluster"] = json!(cluster);
        }
        let version = self.config.api_version.as_deref().unwrap_or(VERSIONS[0]);
        json!({"kind": "ExecCredential", "apiVersion": version, "spec": spec}).to_string()
    }

    /// It searches `PATH`, so it may block.
    fn spawn(&self, interactive: bool) -> io::Result<Running> {
        // Unlike `Command`, this finds `gcloud.cmd` on Windows.
        let program = which::which(&self.program).unwrap_or(self.program.clone().into());
        let mut command = Command::new(program);
        for variable in self.config.env.iter().flatten() {
            if let Some(name) = variable.get("name") {
                command.env(name, variable.get("value").map_or("", String::as_str));
            }
        }
        command
            .args(self.config.args.iter().flatten())
            .env("KUBERNETES_EXEC_INFO", self.exec_info(interactive))
            .stdin(if interactive { Stdio::inherit() } else { Stdio::null() })
            .stdout(Stdio::piped());
        let mut command = CommandWrap::from(command);
        if let Prompts::Forbidden { .. } = self.prompts {
            detach(&mut command);
        }
        Ok(Running(Some(command.spawn()?)))
    }

    async fn start(&self) -> Result<Running, String> {
        let interactive = self.is_interactive()?;
        let helper = self.clone();
        let started = spawn_blocking(move || helper.spawn(interactive)).await;
        let error = match started.map_err(io::Error::other).flatten() {
            Ok(running) => return Ok(running),
            Err(error) => error,
        };
        if error.kind() != io::ErrorKind::NotFound {
            return Err(format!("could not be started: {error}"));
        }
        match &self.config.install_hint {
            Some(hint) => Err(format!("was not found. {}", quote(hint))),
            None => Err("was not found".to_owned()),
        }
    }

    async fn output(&self) -> Result<Vec<u8>, String> {
        let mut running = self.start().await?;
        let stdout = read_start(running.child().stdout().take(), Rest::Unread);
        let stderr = read_start(running.child().stderr().take(), Rest::Drained);
        let ending = async move { (stdout.await.unwrap_or_default(), running.wait().await) };
        let ended = match self.prompts {
            Prompts::Forbidden { limit: Some(limit) } => {
                tokio::time::timeout(limit, ending).await.map_err(|_| limit)
            }
            _ => Ok(ending.await),
        };
        let cause = match ended {
            Ok((stdout, Ok(status))) if status.success() => return Ok(stdout),
            Ok((_, Ok(status))) => format!("failed ({status})"),
            Ok((_, Err(error))) => format!("failed ({error})"),
            Err(limit) => format!("did not finish within {}s", limit.as_secs_f32()),
        };
        // A program that it started may hold the pipe open.
        let said = tokio::time::timeout(Duration::from_secs(1), stderr).await;
        let said = said.ok().and_then(Result::ok).unwrap_or_default();
        let said = quote(&String::from_utf8_lossy(&said));
        Err(if said.is_empty() { cause } else { format!("{cause}: {said}") })
    }

    /// The parser's words would quote the output, which holds a credential.
    fn decode(&self, output: &[u8]) -> Result<Granted, String> {
        let printed: Printed =
            serde_saphyr::from_slice(output).map_err(|_| "printed no valid ExecCredential")?;
        match (&printed.api_version, &self.config.api_version) {
            (Some(got), Some(wanted)) if got != wanted => {
                Err(format!("did not answer in the kubeconfig's apiVersion, {wanted}"))
            }
            _ => Ok(printed.status),
        }
    }
}

/// Masked while it still has its lines.
fn quote(said: &str) -> String {
    let line = text::one_line(&redact::text(said));
    text::printable(&text::cut_middle(&line, LONGEST_QUOTE)).into_owned()
}

/// A password prompt opens the terminal itself, so closing standard input is not enough.
fn detach(command: &mut CommandWrap) {
    command.command_mut().stderr(Stdio::piped());
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessSession);
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(
            command.command_mut(),
            CREATE_NO_WINDOW,
        );
    }
}

/// What becomes of output past [`LARGEST_OUTPUT`].
#[derive(PartialEq)]
enum Rest {
    /// The pipe is closed, which stops a helper that prints without end.
    Unread,
    Drained,
}

fn read_start(pipe: Option<impl Read + Send + 'static>, rest: Rest) -> JoinHandle<Vec<u8>> {
    spawn_blocking(move || {
        let mut bytes = Vec::new();
        if let Some(mut pipe) = pipe {
            // What is cut short does not parse, which is reported.
            let _ = pipe.by_ref().take(LARGEST_OUTPUT).read_to_end(&mut bytes);
            if rest == Rest::Drained {
                let _ = io::copy(&mut pipe, &mut io::sink());
            }
        }
        bytes
    })
}

/// A helper that is killed on drop. One that was detached takes what it started along.
struct Running(Option<Box<dyn ChildWrapper>>);

impl Running {
    fn child(&mut self) -> &mut dyn ChildWrapper {
        self.0.as_deref_mut().expect("it is taken only at the end")
    }

    /// It has closed its output, so it is about to end.
    async fn wait(mut self) -> io::Result<ExitStatus> {
        loop {
            if let Some(status) = self.child().try_wait()? {
                self.0 = None;
                return Ok(status);
            }
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            let _ = child.start_kill();
            let _ = std::thread::Builder::new().spawn(move || child.wait());
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    fn unattended(script: &str, limit: Option<Duration>) -> Helper {
        let config = ExecConfig {
            command: Some("/bin/sh".into()),
            args: Some(vec!["-c".into(), script.into()]),
            ..Default::default()
        };
        Helper::new(config, Prompts::Forbidden { limit }).unwrap()
    }

    #[tokio::test]
    async fn unattended_it_has_no_input_and_no_terminal_and_is_told_so() {
        // A process that leads its own session has no terminal.
        let script = r#"set -e
            test "$(readlink /proc/$$/fd/0)" = /dev/null
            test "$(cut -d' ' -f6,7 /proc/$$/stat)" = "$$ 0"
            echo "$KUBERNETES_EXEC_INFO" | grep -q '"interactive":false'
            echo '{"status": {"token": "t"}}'"#;
        let granted = unattended(script, None).run().await.unwrap();
        assert_eq!(granted.token.unwrap(), "t");
    }

    #[tokio::test]
    async fn unattended_its_complaint_is_the_error_with_secrets_masked() {
        let script = r"echo CANARY; printf 'session expired\n\033[2J token=CANARY\n' >&2; exit 7";
        let error = unattended(script, None).run().await.err().unwrap();
        assert!(error.contains("failed (exit status: 7): session expired"), "{error}");
        assert!(!error.contains("CANARY") && !error.contains(['\n', '\x1b']), "{error}");

        let waiting = unattended("echo please log in >&2; sleep 600", Some(Duration::from_secs(2)));
        let error = waiting.run().await.err().unwrap();
        assert!(error.ends_with("did not finish within 2s: please log in"), "{error}");
    }

    /// The runtime has one thread, so this would hang if the helper blocked it.
    #[tokio::test]
    async fn dropping_it_kills_it_and_what_it_started() {
        let scratch = tempfile::tempdir().unwrap();
        let file = scratch.path().join("pids");
        let helper = unattended(&format!("sleep 600 & echo $$ $! >{}; wait", file.display()), None);
        let pids = || std::fs::read_to_string(&file).ok().filter(|text| text.ends_with('\n'));
        let started = async {
            while pids().is_none() {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
        };
        tokio::select! {
            _ = helper.run() => panic!("it ended by itself"),
            () = started => {}
        }
        for pid in pids().unwrap().split_whitespace() {
            let state = || std::fs::read_to_string(format!("/proc/{pid}/stat"));
            harness::eventually("it ends", || !state().is_ok_and(|state| !state.contains(") Z ")));
        }
    }
}
