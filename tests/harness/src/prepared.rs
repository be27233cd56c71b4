//! The etcd keys of a control plane that is ready for a test, kept for the next one.
//!
//! With them the API server need not create its roles and the custom resources again.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::{PATIENCE, programs};

/// The code that decides what a new control plane holds.
const RECIPE: [&str; 4] = [
    include_str!("control_plane.rs"),
    include_str!("crds.rs"),
    include_str!("prepared.rs"),
    include_str!("user.rs"),
];
/// etcd takes at most 128 operations in a transaction.
const BATCH: usize = 100;

/// A file in `target/prepared-etcd`, which may not exist yet.
pub(crate) struct Prepared(PathBuf);

impl Prepared {
    /// Its name depends on the options, the recipe and the API server, so it is never stale.
    pub fn of(options: impl Hash) -> Self {
        let server = programs::find("kube-apiserver").expect("found at the start");
        let file = server.metadata().expect("the API server's file is readable");
        let mut hasher = DefaultHasher::new();
        (options, RECIPE, server, file.len(), file.modified().ok()).hash(&mut hasher);
        Self(crate::root().join(format!("target/prepared-etcd/{:016x}.json", hasher.finish())))
    }

    pub fn at(file: PathBuf) -> Self {
        Self(file)
    }

    /// Fills an empty etcd. False if there is nothing to fill it with.
    pub fn restore(&self, etcd: &Etcd) -> bool {
        let bytes = fs::read(&self.0).unwrap_or_default();
        let Ok(puts) = serde_json::from_slice::<Vec<Value>>(&bytes) else { return false };
        for batch in puts.chunks(BATCH) {
            etcd.call("txn", &json!({"success": batch})).expect("write to etcd");
        }
        true
    }

    pub fn save(&self, etcd: &Etcd) {
        // From the key \0 to the end, in base64.
        let everything = json!({"key": "AA==", "range_end": "AA=="});
        let reply = etcd.call("range", &everything).expect("read from etcd");
        let entries = reply["kvs"].as_array().expect("etcd has keys").iter();
        // A key with a lease, such as an event, is meant to expire.
        let puts: Value = entries
            .filter(|entry| entry["lease"].is_null())
            .map(|entry| json!({"request_put": {"key": entry["key"], "value": entry["value"]}}))
            .collect();
        // Other tests may read it at any moment, so it appears whole.
        let folder = self.0.parent().expect("it is in a folder");
        fs::create_dir_all(folder).expect("make target/prepared-etcd");
        let draft = NamedTempFile::new_in(folder).expect("make a file in target/prepared-etcd");
        fs::write(&draft, puts.to_string()).expect("write the prepared keys");
        draft.persist(&self.0).expect("rename the prepared keys");
    }
}

/// A client for etcd's JSON gateway.
pub(crate) struct Etcd {
    url: String,
    agent: ureq::Agent,
}

impl Etcd {
    pub fn new(url: String) -> Self {
        let config = ureq::Agent::config_builder().proxy(None).timeout_global(Some(PATIENCE));
        Self { url, agent: config.build().into() }
    }

    pub fn answers(&self) -> bool {
        self.call("range", &json!({"key": "AA=="})).is_ok()
    }

    pub fn put(&self, key: &str, value: &str) {
        let [key, value] = [key, value].map(|text| BASE64_STANDARD.encode(text));
        self.call("put", &json!({"key": key, "value": value})).expect("write to etcd");
    }

    fn call(&self, method: &str, body: &Value) -> Result<Value, Box<dyn std::error::Error>> {
        let request = self.agent.post(format!("{}/v3/kv/{method}", self.url));
        let bytes = request.send(body.to_string())?.body_mut().read_to_vec()?;
        Ok(serde_json::from_slice(&bytes)?)
    }
}
