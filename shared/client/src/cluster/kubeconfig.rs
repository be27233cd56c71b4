//! Reading kubeconfig files. kube's loader refuses some that kubectl takes, and quotes their lines.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use kube::config::Kubeconfig;
use serde_json::Value;
use serde_saphyr::DuplicateKeyPolicy;
use triage_text::redact;

use super::{ConnectionFlags, text_file};

/// The fields of a cluster or a user that name a file.
const PATH_FIELDS: [&str; 4] =
    ["certificate-authority", "client-certificate", "client-key", "tokenFile"];

/// For completion: the names of the `context`s, `cluster`s or `user`s.
pub fn kubeconfig_names(flags: &ConnectionFlags, of: &str) -> Vec<String> {
    let kubeconfig = merged(flags).unwrap_or_default();
    names(&kubeconfig, of).into_iter().cloned().collect()
}

fn names<'a>(kubeconfig: &'a Kubeconfig, of: &str) -> Vec<&'a String> {
    match of {
        "context" => kubeconfig.contexts.iter().map(|named| &named.name).collect(),
        "cluster" => kubeconfig.clusters.iter().map(|named| &named.name).collect(),
        _ => kubeconfig.auth_infos.iter().map(|named| &named.name).collect(),
    }
}

/// Of two entries with one name, the first file's counts.
pub(super) fn merged(flags: &ConnectionFlags) -> Result<Arc<Kubeconfig>, String> {
    let mut files = files(flags)?.into_iter();
    let Some((_, mut merged)) = files.next() else { return Ok(Arc::default()) };
    for (path, file) in files {
        let both = Arc::unwrap_or_clone(merged).merge(Arc::unwrap_or_clone(file));
        merged = Arc::new(both.map_err(|error| format!("{}: {error}", path.display()))?);
    }
    Ok(merged)
}

/// Each file is read once, however many contexts are used. A pipe can be read only once.
pub(super) fn files(flags: &ConnectionFlags) -> Result<Vec<(PathBuf, Arc<Kubeconfig>)>, String> {
    static PARSED: Mutex<BTreeMap<PathBuf, Arc<Kubeconfig>>> = Mutex::new(BTreeMap::new());
    let mut parsed = PARSED.lock().unwrap_or_else(PoisonError::into_inner);
    let mut files = Vec::new();
    for path in paths(flags) {
        if !parsed.contains_key(&path) {
            parsed.insert(path.clone(), Arc::new(read(&path)?));
        }
        files.push((path.clone(), parsed[&path].clone()));
    }
    Ok(files)
}

fn paths(flags: &ConnectionFlags) -> Vec<PathBuf> {
    if let Some(path) = &flags.kubeconfig {
        return vec![path.clone()];
    }
    let listed = std::env::var_os("KUBECONFIG").unwrap_or_default();
    let mut paths = if listed.is_empty() {
        Vec::from_iter(std::env::home_dir().map(|home| home.join(".kube/config")))
    } else {
        std::env::split_paths(&listed).collect()
    };
    paths.retain(|path| path.exists());
    paths
}

fn read(path: &Path) -> Result<Kubeconfig, String> {
    let text = text_file::read(path)?;
    let folder = path.parent().unwrap_or(Path::new(""));
    decode(&text, folder).map_err(|cause| {
        let invalid = format!("{}: not a valid kubeconfig", path.display());
        if starts_with_prompt(&text) {
            return format!("{invalid}: it starts with a shell prompt. Remove that line");
        }
        format!("{invalid}{cause}")
    })
}

/// As when the file was copied from a terminal.
fn starts_with_prompt(text: &str) -> bool {
    let first_line = text.trim_start().lines().next().unwrap_or_default();
    let may_be_yaml = first_line.starts_with(['#', '{']) || first_line.contains(": ");
    !may_be_yaml && ["$ ", "# ", "% ", "> "].iter().any(|sign| first_line.contains(sign))
}

/// The error is the end of a sentence. It quotes no line, as that may hold a token.
fn decode(text: &str, folder: &Path) -> Result<Kubeconfig, String> {
    let options = serde_saphyr::options! { duplicate_keys: DuplicateKeyPolicy::LastWins };
    let documents: Vec<Value> =
        serde_saphyr::from_multiple_with_options(text, options).map_err(|error| {
            error.location().map(|at| format!(" (line {})", at.line())).unwrap_or_default()
        })?;
    let mut merged = Kubeconfig::default();
    for mut document in documents {
        normalize(&mut document, folder);
        let kubeconfig: Kubeconfig = serde_json::from_value(document)
            .map_err(|error| format!(": {}", redact::decode_error(&error)))?;
        refuse_repeated_names(&kubeconfig)?;
        merged = merged.merge(kubeconfig).map_err(|error| format!(": {error}"))?;
    }
    Ok(merged)
}

/// Makes a document mean to kube what it means to kubectl.
fn normalize(document: &mut Value, folder: &Path) {
    drop_unset_fields(document);
    for context in entries(document, "contexts", "context") {
        drop_unset_fields(context);
        if context.get("cluster").is_none() {
            context["cluster"] = "".into();
        }
    }
    for (list, key) in [("clusters", "cluster"), ("users", "user")] {
        for entry in entries(document, list, key) {
            drop_unset_fields(entry);
            for field in PATH_FIELDS {
                start_path_at(folder, entry.get_mut(field));
            }
        }
    }
    for exec in entries(document, "users", "user").filter_map(|user| user.get_mut("exec")) {
        drop_unset_fields(exec);
        // A bare name is looked for on PATH.
        if exec["command"].as_str().is_some_and(|name| name.contains(std::path::is_separator)) {
            start_path_at(folder, exec.get_mut("command"));
        }
    }
}

/// The object under `key` in each item of `list`.
fn entries<'a>(
    document: &'a mut Value,
    list: &str,
    key: &'static str,
) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    let items = document.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
    items.filter_map(move |named| named.get_mut(key)).filter(|entry| entry.is_object())
}

/// In Go an empty string is a field that is not set.
fn drop_unset_fields(object: &mut Value) {
    if let Value::Object(fields) = object {
        fields.retain(|_, value| !value.is_null() && value.as_str() != Some(""));
    }
}

fn start_path_at(folder: &Path, field: Option<&mut Value>) {
    if let Some(Value::String(path)) = field {
        *path = folder.join(&path).display().to_string();
    }
}

/// Picking one of two could lead to the wrong cluster.
fn refuse_repeated_names(kubeconfig: &Kubeconfig) -> Result<(), String> {
    for what in ["context", "cluster", "user"] {
        let mut seen = BTreeSet::new();
        for name in names(kubeconfig, what) {
            if !seen.insert(name) {
                return Err(format!(": it has the {what} {name:?} twice"));
            }
        }
    }
    Ok(())
}
