use std::ffi::OsString;

use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, Command, FromArgMatches};
use triage_health::Commands;

use super::Plugin;
use super::flags::Flags;

pub(super) enum Invocation<A> {
    Plugin(A),
    Explain(Option<String>),
    Setup,
}

const FORMATS: [&str; 6] = ["table", "wide", "json", "yaml", "markdown", "prometheus"];
const EXIT_CODES: &str =
    "Exit codes: 0 answered, 1 could not be done, 2 wrong usage, 3 a finding at or above --fail-on";

pub(super) fn command<P: Plugin>(commands: &Commands) -> Command {
    let spec = P::spec();
    let name = commands.name();
    let examples: String = (spec.examples.iter())
        .map(|(what, args)| format!("  # {what}\n  {}\n\n", format!("{name} {args}").trim_end()))
        .collect();
    let own = spec.formats.iter().filter(|format| !FORMATS.contains(format));
    let formats = FORMATS.iter().chain(own).copied();
    let checks = spec.all_checks().into_iter().map(|check| check.name).chain(["all".to_owned()]);
    let codes = spec.all_codes().into_iter().map(|code| code.name);

    let command = P::Args::augment_args(Command::new(format!("kubectl-{}", spec.name)));
    let mut command = Flags::augment_args(command);
    if let Some(help) = P::NAMESPACE_HELP {
        command = command.mut_arg("namespace", |arg| arg.hide(false).help(help).help_heading(None));
    }
    command
        .bin_name(name)
        .version(env!("CARGO_PKG_VERSION"))
        .about(spec.about)
        .long_about(None)
        .after_help(EXIT_CODES)
        .after_long_help(format!("Examples:\n{examples}{EXIT_CODES}"))
        .max_term_width(120)
        .args_override_self(true)
        .disable_help_subcommand(true)
        .mut_arg("output", |arg| arg.value_parser(PossibleValuesParser::new(formats)))
        .mut_arg("require", |arg| arg.value_parser(PossibleValuesParser::new(checks)))
        .subcommand(
            Command::new("explain").about("Say what a finding means and what to do about it").arg(
                Arg::new("code")
                    .value_name("CODE")
                    .help("The finding's code [default: list them all]")
                    .hide_possible_values(true)
                    .value_parser(PossibleValuesParser::new(codes)),
            ),
        )
        .subcommand(
            Command::new("setup")
                .about("Create the links for every spelling of the name, and for tab completion"),
        )
}

pub(super) fn parse<P: Plugin>(
    mut argv: Vec<OsString>,
    commands: &Commands,
) -> Result<(Flags, Invocation<P::Args>), clap::Error> {
    let command = command::<P>(commands);
    if let Some(at) = argv.get(1..).and_then(|words| subcommand_position(&command, words)) {
        // clap would drop a repeatable flag's values from before the subcommand.
        argv[1..=at + 1].rotate_right(1);
    }
    let matches = command.try_get_matches_from(argv)?;
    let invocation = match matches.subcommand() {
        Some(("explain", args)) => Invocation::Explain(args.get_one("code").cloned()),
        Some(("setup", _)) => Invocation::Setup,
        _ => Invocation::Plugin(P::Args::from_arg_matches(&matches)?),
    };
    Ok((Flags::from_arg_matches(&matches)?, invocation))
}

/// Where the subcommand stands, if it is the first word that is no flag and no flag's value.
pub(super) fn subcommand_position(command: &Command, words: &[OsString]) -> Option<usize> {
    let mut words = words.iter().map(|word| word.to_string_lossy()).enumerate();
    while let Some((at, word)) = words.next() {
        if word == "--" || !word.starts_with('-') {
            return command.find_subcommand(&*word).map(|_| at);
        }
        let mut scopes = std::iter::once(command).chain(command.get_subcommands());
        if scopes.any(|scope| flag_awaiting_value(scope, &word).is_some()) {
            words.next();
        }
    }
    None
}

/// The flag that `word` names, if the next word is its value.
pub(super) fn flag_awaiting_value<'a>(command: &'a Command, word: &str) -> Option<&'a Arg> {
    command.get_arguments().find(|arg| {
        let is_named = match word.strip_prefix("--") {
            Some(long) => arg.get_long() == Some(long),
            None => arg.get_short().is_some_and(|short| word == format!("-{short}")),
        };
        is_named && arg.get_action().takes_values() && !arg.is_require_equals_set()
    })
}
