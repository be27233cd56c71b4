//! Tab completion, by the protocol that kubectl and oc use with plugins.

use std::ffi::OsString;
use std::time::Duration;

use clap::{Arg, Command, FromArgMatches, ValueHint};
use triage_health::Commands;
use triage_text::{printable, shell_word};

use super::flags::Flags;
use super::{Exit, Plugin, Session, Slot, parse};
use crate::output::print_plain;

const LIVE_TIMEOUT: Duration = Duration::from_secs(2);
const OFFER_FILES: &str = ":0";
const OFFER_NO_FILES: &str = ":4";

pub(super) async fn run<P: Plugin>(words: &[OsString], commands: Commands) -> anyhow::Result<Exit> {
    let mut root = parse::command::<P>(&commands);
    root.build();
    let (typed, before) = words
        .split_last()
        .map_or((Default::default(), words), |(last, before)| (last.to_string_lossy(), before));
    let subcommand =
        parse::subcommand_position(&root, before).and_then(|at| root.find_subcommand(&before[at]));
    let scope = subcommand.unwrap_or(&root);
    let Typing { arg, prefix, mut candidates } = Typing::of(scope, before, &typed);

    let takes_files = arg.is_some_and(|arg| {
        matches!(
            arg.get_value_hint(),
            ValueHint::AnyPath | ValueHint::FilePath | ValueHint::DirPath
        )
    });
    if let Some(arg) = arg
        && !takes_files
    {
        let slot =
            Slot { subcommand: subcommand.map(Command::get_name), arg: arg.get_id().as_str() };
        let values = values::<P>(arg, slot, connection_words(&root, before), commands).await;
        // A shell may expand what it is offered, so a name that needs quoting is left out.
        let is_plain = |value: &String| shell_word(value) == **value;
        candidates
            .extend(values.into_iter().filter(is_plain).map(|value| Candidate::new(value, None)));
    }

    let mut out = String::new();
    for Candidate { value, description } in &candidates {
        if !value.starts_with(prefix) {
            continue;
        }
        out += format!("{value}\t{}", printable(description)).trim_end();
        out.push('\n');
    }
    print_plain(&format!("{out}{}\n", if takes_files { OFFER_FILES } else { OFFER_NO_FILES }))?;
    Ok(Exit::Ok)
}

struct Candidate {
    value: String,
    description: String,
}

impl Candidate {
    fn new(value: String, help: Option<&clap::builder::StyledStr>) -> Self {
        Self { value, description: help.map(ToString::to_string).unwrap_or_default() }
    }
}

/// What the last word is going to be.
struct Typing<'a> {
    /// The argument whose value it may be.
    arg: Option<&'a Arg>,
    prefix: &'a str,
    /// The flags or subcommands that it may be.
    candidates: Vec<Candidate>,
}

impl<'a> Typing<'a> {
    fn of(scope: &'a Command, before: &[OsString], typed: &'a str) -> Self {
        let awaiting = |word: &str| parse::flag_awaiting_value(scope, word);
        let value_of = |arg, prefix| Self { arg, prefix, candidates: Vec::new() };
        if let Some(flag) = before.last().and_then(|word| awaiting(&word.to_string_lossy())) {
            return value_of(Some(flag), typed);
        }
        let mut candidates = Vec::new();
        if !typed.starts_with('-') {
            for command in scope.get_subcommands() {
                candidates.push(Candidate::new(command.get_name().to_owned(), command.get_about()));
            }
            return Self { arg: scope.get_positionals().next(), prefix: typed, candidates };
        }
        if let Some((flag, value)) = typed.split_once('=') {
            return value_of(awaiting(flag), value);
        }
        for arg in scope.get_arguments().filter(|arg| !arg.is_hide_set()) {
            if let Some(long) = arg.get_long() {
                candidates.push(Candidate::new(format!("--{long}"), arg.get_help()));
            }
        }
        Self { arg: None, prefix: typed, candidates }
    }
}

/// Of the words so far, the shared flags and their values, which say where to look.
fn connection_words(root: &Command, words: &[OsString]) -> Vec<OsString> {
    let is_shared =
        |flag: &str| parse::flag_awaiting_value(root, flag).is_some_and(Arg::is_global_set);
    let mut kept = vec![OsString::new()];
    let mut words = words.iter();
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        let flag = text.split('=').next().unwrap_or_default();
        if is_shared(&text) {
            kept.extend(words.next().into_iter().flat_map(|value| [word.clone(), value.clone()]));
        } else if is_shared(flag) || flag == "--insecure-skip-tls-verify" {
            kept.push(word.clone());
        }
    }
    kept
}

async fn values<P: Plugin>(
    arg: &Arg,
    slot: Slot<'_>,
    words: Vec<OsString>,
    commands: Commands,
) -> Vec<String> {
    let fixed = arg.get_possible_values();
    if !fixed.is_empty() {
        return fixed.iter().map(|value| value.get_name().to_owned()).collect();
    }
    let shared = <Flags as clap::Args>::augment_args(Command::new("")).args_override_self(true);
    let Ok(mut flags) =
        shared.try_get_matches_from(words).and_then(|matches| Flags::from_arg_matches(&matches))
    else {
        return Vec::new();
    };
    // Pressing tab must not write a file, or wait for standard input.
    flags.save = None;
    match slot.arg {
        "ignore" => P::spec().all_codes().iter().map(|code| code.name.to_owned()).collect(),
        "contexts" => triage_client::cluster::kubeconfig_names(&flags.connection, "context"),
        "context" | "cluster" | "user" => {
            triage_client::cluster::kubeconfig_names(&flags.connection, slot.arg)
        }
        _ if flags.from.iter().any(|path| path.as_os_str() == "-") => Vec::new(),
        _ => match Session::new(P::spec(), flags, commands) {
            Ok(session) => tokio::time::timeout(LIVE_TIMEOUT, P::complete(slot, &session))
                .await
                .unwrap_or_default(),
            Err(_) => Vec::new(),
        },
    }
}
