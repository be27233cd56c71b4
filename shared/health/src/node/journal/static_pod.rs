//! Why a static pod does not show up, in its kubelet's words.

use super::message::{Topic, error_in};
use super::read::Said;
use super::select::NodeJournal;

/// What a kubelet still logs about one static pod.
#[derive(Debug, Clone)]
pub struct Complaint {
    pub obstacle: Obstacle,
    pub error: String,
    pub said: Said,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Obstacle {
    /// The kubelet cannot read the manifest, so the pod does not run.
    Manifest,
    /// The pod may well run, but the API server refuses its mirror pod.
    MirrorPod { webhook: Option<String> },
}

/// `pod` is `NAMESPACE/NAME`, and `manifest` the name of its file. The newest complaint counts.
pub fn complaint(journal: &NodeJournal, pod: &str, manifest: &str) -> Option<Complaint> {
    let mut all = Vec::new();
    for (topic, said) in journal.recent() {
        let error = error_in(&said.message);
        let obstacle = match topic {
            Topic::Manifest(file) if file == manifest => Obstacle::Manifest,
            Topic::MirrorPod(name) if name == pod => {
                let webhook = triage_text::between(&error, "webhook \"", "\"").map(str::to_owned);
                Obstacle::MirrorPod { webhook }
            }
            _ => continue,
        };
        all.push(Complaint { obstacle, error, said });
    }
    all.into_iter().max_by_key(|complaint| complaint.said.last)
}
