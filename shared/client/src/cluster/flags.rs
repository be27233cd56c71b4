use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use secrecy::SecretString;
use triage_text as text;

use super::Deadline;

/// kubectl waits for ever by default. Mid-incident, a message serves better.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "Connection, as in kubectl")]
pub struct ConnectionFlags {
    /// The kubeconfig file [default: $KUBECONFIG, or ~/.kube/config]
    #[arg(long, value_name = "FILE", global = true)]
    pub kubeconfig: Option<PathBuf>,
    /// The kubeconfig context
    #[arg(long, value_name = "NAME", global = true)]
    pub context: Option<String>,
    /// The kubeconfig cluster
    #[arg(long, value_name = "NAME", global = true, hide_short_help = true)]
    pub cluster: Option<String>,
    /// The kubeconfig user
    #[arg(long, value_name = "NAME", global = true, hide_short_help = true)]
    pub user: Option<String>,
    /// The API server's address
    #[arg(short = 's', long, value_name = "URL", global = true, hide_short_help = true)]
    pub server: Option<String>,
    /// The CA that signed the server's certificate
    #[arg(long, value_name = "FILE", global = true, hide_short_help = true)]
    pub certificate_authority: Option<PathBuf>,
    /// The name to expect in the server's certificate
    #[arg(long, value_name = "NAME", global = true, hide_short_help = true)]
    pub tls_server_name: Option<String>,
    /// Do not check the server's certificate
    #[arg(long, value_name = "BOOL", global = true, hide_short_help = true, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub insecure_skip_tls_verify: Option<bool>,
    /// Do not ask for compressed replies
    #[arg(long, value_name = "BOOL", global = true, hide_short_help = true, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub disable_compression: Option<bool>,
    /// The longest that one request may take; 0 is no limit [default: until 30s pass with no byte]
    #[arg(long, value_name = "DURATION", global = true, value_parser = text::parse_duration)]
    pub request_timeout: Option<Duration>,
    /// A bearer token
    #[arg(long, value_name = "TOKEN", global = true, hide_short_help = true)]
    pub token: Option<SecretString>,
    /// A client certificate
    #[arg(long, value_name = "FILE", global = true, hide_short_help = true)]
    pub client_certificate: Option<PathBuf>,
    /// Its key
    #[arg(long, value_name = "FILE", global = true, hide_short_help = true)]
    pub client_key: Option<PathBuf>,
    /// The user name for basic authentication
    #[arg(long, value_name = "NAME", global = true, hide_short_help = true)]
    pub username: Option<String>,
    /// The password for basic authentication
    #[arg(long, value_name = "PASSWORD", global = true, hide_short_help = true)]
    pub password: Option<SecretString>,
    /// The user to impersonate
    #[arg(long = "as", value_name = "USER", global = true)]
    pub as_user: Option<String>,
    /// A group to impersonate. Repeatable
    #[arg(long, value_name = "GROUP", global = true, hide_short_help = true)]
    pub as_group: Vec<String>,
    /// The UID to impersonate
    #[arg(long, value_name = "UID", global = true, hide_short_help = true)]
    pub as_uid: Option<String>,
    /// An extra attribute to impersonate. Repeatable
    #[arg(long, value_name = "KEY=VALUE", global = true, hide_short_help = true)]
    pub as_user_extra: Vec<String>,
    /// Log each request and its time to standard error, at any level above 0
    #[arg(short = 'v', long = "v", alias = "loglevel", value_name = "LEVEL", global = true, hide_short_help = true, num_args = 0..=1, default_missing_value = "6")]
    verbosity: Option<u32>,

    /// No credential helper may ask the user anything, as when a fleet is read.
    #[arg(skip)]
    pub never_prompts: bool,
    /// A cluster of a fleet has one.
    #[arg(skip)]
    pub deadline: Option<Deadline>,

    // A runbook may pass these to every command. Only a plugin that asks for the namespace uses it.
    #[arg(short = 'n', long, global = true, hide = true)]
    pub namespace: Option<String>,
    #[arg(long, global = true, hide = true)]
    cache_dir: Option<PathBuf>,
    #[arg(long, global = true, hide = true, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    match_server_version: Option<bool>,
    #[arg(long, global = true, hide = true, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    warnings_as_errors: Option<bool>,
}

impl ConnectionFlags {
    /// How long a silent server is waited for. `None` is for ever.
    pub fn request_timeout_or_default(&self) -> Option<Duration> {
        let timeout = self.request_timeout.unwrap_or(DEFAULT_TIMEOUT);
        if timeout.is_zero() { None } else { Some(timeout) }
    }

    pub fn is_verbose(&self) -> bool {
        self.verbosity.is_some_and(|level| level > 0)
    }

    /// The flags that a suggested command needs, to reach the same cluster as the same user.
    pub fn to_repeat(&self) -> Vec<String> {
        let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        let single = [
            ("kubeconfig", path(&self.kubeconfig)),
            ("context", self.context.clone()),
            ("cluster", self.cluster.clone()),
            ("user", self.user.clone()),
            ("server", self.server.clone()),
            ("certificate-authority", path(&self.certificate_authority)),
            ("tls-server-name", self.tls_server_name.clone()),
            (
                "insecure-skip-tls-verify",
                self.insecure_skip_tls_verify.map(|skip| skip.to_string()),
            ),
            ("client-certificate", path(&self.client_certificate)),
            ("client-key", path(&self.client_key)),
            ("as", self.as_user.clone()),
            ("as-uid", self.as_uid.clone()),
        ];
        let mut flags = Vec::new();
        for (flag, value) in single {
            flags.extend(value.map(|value| format!("--{flag}={value}")));
        }
        flags.extend(self.as_group.iter().map(|group| format!("--as-group={group}")));
        flags.extend(self.as_user_extra.iter().map(|extra| format!("--as-user-extra={extra}")));
        flags
    }
}
