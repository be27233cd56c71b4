//! How the user called the plugin, so that a suggested command works here too.

use std::ffi::OsString;
use std::path::Path;

use triage_health::Commands;

/// kubectl reads a dash in the file's name as a space, and an underscore as a dash.
pub(super) fn as_invoked(plugin: &str, argv0: Option<&OsString>) -> Commands {
    let file = argv0.and_then(file_stem).unwrap_or_default();
    let client = if is_run_by_oc(file) { "oc" } else { "kubectl" };
    if file.ends_with(plugin) {
        Commands::spelled(client, &plugin.replace('-', " "))
    } else {
        Commands::spelled(client, plugin)
    }
}

fn is_run_by_oc(file: &str) -> bool {
    // Shells put the program that they ran in `_`, and kubectl and oc pass it on.
    let caller = std::env::var_os("_");
    file.starts_with("oc-")
        || caller.as_ref().and_then(file_stem) == Some("oc")
        || (which::which("kubectl").is_err() && which::which("oc").is_ok())
}

fn file_stem(path: &OsString) -> Option<&str> {
    Path::new(path).file_stem()?.to_str()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spelling_follows_the_file_name() {
        let name = |file: &str| as_invoked("csr-audit", Some(&file.into())).name();
        assert_eq!(name("/bin/oc-csr-audit"), "oc csr audit");
        assert_eq!(name("/bin/oc-csr_audit"), "oc csr-audit");
    }
}
