pub mod kubelet;
pub mod lab;
pub mod loopback;
pub mod openshift;
pub mod operator;

use std::io::Read;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

/// The members of every test cluster, and of the nodes that they run on.
pub const NAMES: [&str; 3] = ["m0", "m1", "m2"];

/// From a range that is reserved for documentation. Only namespaces of the tests have them.
pub fn address(member: usize) -> String {
    format!("192.0.2.1{member}")
}

/// One field of each item of a report's list.
pub fn column(report: &Value, list: &str, field: &str) -> Value {
    report[list].as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// All that a `--save` archive holds.
pub fn unpacked(archive: &Path) -> String {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(archive).unwrap();
    flate2::read::GzDecoder::new(file).read_to_end(&mut bytes).unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Fails if `text` holds the key, as PEM or as a Secret would.
#[track_caller]
pub fn assert_no_key(text: &str, key_pem: &str) {
    // The first line of a key is mostly its algorithm, and ends in the secret itself.
    let secret = &key_pem.lines().nth(1).unwrap()[48..];
    let encoded = BASE64_STANDARD.encode(key_pem);
    assert!(!text.contains(secret) && !text.contains(&encoded[104..140]), "a key got out:\n{text}");
    assert!(!text.contains("PRIVATE KEY"), "a key got out:\n{text}");
}
