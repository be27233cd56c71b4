//! The reference pages, JSON Schemas and read roles under `docs/`, which a test keeps equal to the code.

use clap::{Arg, Args, Command};
use triage_client::limits::Limit;
use triage_health::Commands;

use super::flags::Flags;
use super::{Exit, Plugin, parse};
use crate::output::print_plain;
use crate::roles;
use crate::write::WriteResult;

/// Prints one JSON object of file name to Markdown.
pub(super) fn print<P: Plugin>() -> anyhow::Result<Exit> {
    let pages =
        serde_json::json!({"common.md": common(), format!("{}.md", P::SPEC.name): plugin::<P>()});
    print_plain(&pages.to_string())?;
    Ok(Exit::Ok)
}

/// Prints one JSON object of kind to schema.
pub(super) fn print_schemas<P: Plugin>() -> anyhow::Result<Exit> {
    let schemas = P::schemas()
        .into_iter()
        .chain([crate::schema::<WriteResult>(), crate::schema::<crate::fleet::Fleet>()]);
    print_plain(&serde_json::to_string(&schemas.collect::<std::collections::BTreeMap<_, _>>())?)?;
    Ok(Exit::Ok)
}

/// Prints one JSON object of file name to YAML. A plugin that only runs others has no roles.
pub(super) fn print_roles<P: Plugin>() -> anyhow::Result<Exit> {
    let (spec, mut files) = (P::SPEC, serde_json::Map::new());
    if !spec.checks.is_empty() {
        let yaml = roles::yaml(spec.name, spec.about_roles, spec.grants());
        files.insert(format!("{}-read.yaml", spec.name), yaml.into());
    }
    print_plain(&serde_json::to_string(&files)?)?;
    Ok(Exit::Ok)
}

const GENERATED: &str = "<!-- Generated from the code: see docs/testing.md. -->";

fn common() -> String {
    let command = Flags::augment_args(Command::new("common"));
    let flags = flag_table(command.get_arguments());
    let limits: String = Limit::ALL.iter().map(|limit| format!("- {limit}\n")).collect();
    format!(
        "{GENERATED}\n# Flags and limits of every plugin\n\n\
         Flags work before or after a subcommand.\n\n{flags}\n\
         ## Limits\n\nInput is refused when it is:\n\n{limits}"
    )
}

fn plugin<P: Plugin>() -> String {
    let spec = P::SPEC;
    let common = Flags::augment_args(Command::new("common"));
    let is_own = |arg: &&Arg| common.get_arguments().all(|shared| shared.get_id() != arg.get_id());
    let command = parse::command::<P>(&Commands::plain(spec.name));
    let mut page = format!(
        "{GENERATED}\n# Reference: kubectl {}\n\n{}\n\nSee also the [flags of every plugin](common.md).\n\n{}",
        spec.name,
        spec.about,
        flag_table(command.get_arguments().filter(is_own)),
    );
    for subcommand in command.get_subcommands() {
        let about = subcommand.get_about().map(ToString::to_string).unwrap_or_default();
        let flags = flag_table(subcommand.get_arguments());
        page += &format!("\n## {}\n\n{about}.\n\n{flags}", subcommand.get_name());
    }
    if spec.all_codes().is_empty() {
        return page.replace("\n\n\n", "\n\n");
    }
    page += "\n## Finding codes\n";
    for code in spec.all_codes() {
        let (name, severity) = (code.name, code.severity.name());
        page += &format!("\n### {name} ({severity})\n\n{}\n\n{}\n", code.meaning, code.action);
    }
    page += "\n## Checks\n\nThese appear in `skipped`, and `--require` takes them.\n\n| check | what it checks |\n| --- | --- |\n";
    for check in spec.all_checks() {
        page += &format!("| `{}` | {} |\n", check.name, check.summary);
    }
    page.replace("\n\n\n", "\n\n")
}

fn flag_table<'a>(args: impl Iterator<Item = &'a Arg>) -> String {
    let rows: String = args.filter(|arg| !arg.is_hide_set()).map(flag_row).collect();
    if rows.is_empty() { rows } else { format!("| argument | meaning |\n| --- | --- |\n{rows}") }
}

fn flag_row(arg: &Arg) -> String {
    let takes_value = arg.get_action().takes_values() && !arg.is_require_equals_set();
    let short = arg.get_short().map(|short| format!("-{short},"));
    let long = arg.get_long().map(|long| format!("--{long}"));
    let value = if takes_value { arg.get_value_names().map(|names| names.join(" ")) } else { None };
    let usage: Vec<String> = [short, long, value].into_iter().flatten().collect();
    let mut meaning = arg.get_help().map(ToString::to_string).unwrap_or_default();
    let values: Vec<String> =
        arg.get_possible_values().iter().map(|value| format!("`{}`", value.get_name())).collect();
    if takes_value && !values.is_empty() && !arg.is_hide_possible_values_set() {
        meaning += &format!(" [one of: {}]", values.join(", "));
    }
    if takes_value && let [default] = arg.get_default_values() {
        meaning += &format!(" [default: `{}`]", default.display());
    }
    format!("| `{}` | {} |\n", usage.join(" ").replace('|', "\\|"), meaning.replace('|', "\\|"))
}
