//! Suggested commands and next steps.

use std::path::PathBuf;

use triage_text::{redact, shell_word};

/// What the reader should do next.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Next {
    pub kind: NextKind,
    pub text: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum NextKind {
    /// It can be run as it stands. It is never wrapped, so that it can be pasted.
    Command,
    /// A command that can be run as it stands, and changes the cluster.
    Write,
    /// A command that the reader must fill in, or run on another host. It is never wrapped.
    Template,
    /// A sentence.
    #[default]
    Advice,
}

impl Next {
    /// `text` comes from [`Commands`].
    pub fn command(text: impl Into<String>) -> Self {
        Self::runnable(NextKind::Command, text.into())
    }

    pub fn write(text: impl Into<String>) -> Self {
        Self::runnable(NextKind::Write, text.into())
    }

    /// A command that is printed with a mask in it cannot be run as it stands.
    fn runnable(kind: NextKind, text: String) -> Self {
        if redact::has_secret(&text) { Self::template(text) } else { Self { kind, text } }
    }

    pub fn template(text: impl Into<String>) -> Self {
        Self { kind: NextKind::Template, text: text.into() }
    }

    pub fn advice(text: impl Into<String>) -> Self {
        Self { kind: NextKind::Advice, text: text.into() }
    }
}

/// Writes suggested commands: quoted, in a spelling that works here, and aimed at the same cluster.
#[derive(Debug, Clone, Default)]
pub struct Commands {
    client: &'static str,
    plugin: String,
    /// The flags that chose the cluster and the identity, without credentials.
    connection: Vec<String>,
    /// The `-f` flags.
    inputs: Vec<String>,
}

impl Commands {
    /// `kubectl NAME`, with no flags.
    pub fn plain(plugin: &str) -> Self {
        Self::spelled("kubectl", plugin)
    }

    /// `oc csr audit`, with no flags.
    pub fn spelled(client: &'static str, plugin: &str) -> Self {
        Self { client, plugin: plugin.to_owned(), ..Self::default() }
    }

    /// Makes the commands repeat the flags that chose the source.
    pub fn aimed_at(self, connection: Vec<String>, inputs: &[PathBuf]) -> Self {
        let inputs = inputs.iter().flat_map(|path| ["-f".into(), path.display().to_string()]);
        Self { connection, inputs: inputs.collect(), ..self }
    }

    /// The same for another of the plugins.
    pub fn of_plugin(&self, plugin: &str) -> Self {
        let is_same = self.plugin.replace(' ', "-") == plugin;
        Self {
            plugin: if is_same { self.plugin.clone() } else { plugin.to_owned() },
            ..self.clone()
        }
    }

    /// Whether the evidence came from files.
    pub fn is_from_files(&self) -> bool {
        !self.inputs.is_empty()
    }

    /// The paths of the `-f` flags.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().skip(1).step_by(2).map(String::as_str)
    }

    /// `kubectl` or `oc`.
    pub fn client_name(&self) -> &str {
        self.client
    }

    /// `kubectl csr-audit`.
    pub fn name(&self) -> String {
        format!("{} {}", self.client, self.plugin)
    }

    /// This plugin against the cluster: `kubectl csr-audit approve NAME --context prod`.
    pub fn plugin<A: AsRef<str>>(&self, args: impl IntoIterator<Item = A>) -> String {
        join(self.name(), args, &self.connection)
    }

    /// This plugin on the same source, `-f` included. Use it for every suggested read.
    pub fn again<A: AsRef<str>>(&self, args: impl IntoIterator<Item = A>) -> String {
        join(
            self.name(),
            args,
            if self.inputs.is_empty() { &self.connection } else { &self.inputs },
        )
    }

    /// kubectl or oc itself: `kubectl --context prod get nodes`.
    pub fn client<A: AsRef<str>>(&self, args: impl IntoIterator<Item = A>) -> String {
        join(join(self.client.to_owned(), &self.connection, &[]), args, &[])
    }
}

fn join<A: AsRef<str>>(
    mut command: String,
    args: impl IntoIterator<Item = A>,
    flags: &[String],
) -> String {
    let args: Vec<A> = args.into_iter().collect();
    let args: Vec<&str> = args.iter().map(AsRef::as_ref).collect();
    let (options, operands) =
        args.split_at(args.iter().position(|arg| *arg == "--").unwrap_or(args.len()));
    let flags = flags.iter().map(String::as_str);
    for word in options.iter().copied().chain(flags).chain(operands.iter().copied()) {
        command.push(' ');
        command += &shell_word(word);
    }
    command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_masked_command_is_not_offered_to_run() {
        let kinds = ["deny csr/a", "deny csr/password=a"].map(|text| Next::write(text).kind);
        assert_eq!(kinds, [NextKind::Write, NextKind::Template]);
    }

    #[test]
    fn a_suggestion_aims_at_the_same_cluster() {
        let commands =
            Commands { connection: vec!["--context=a b".into()], ..Commands::plain("p") };
        assert_eq!(
            commands.plugin(["deny", "--", "$(x)"]),
            "kubectl p deny '--context=a b' -- '$(x)'"
        );
        assert_eq!(commands.client(["get", "csr"]), "kubectl '--context=a b' get csr");
    }
}
