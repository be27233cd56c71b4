//! The links of the examples' findings, which no output of this plugin shows.

use std::fs;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::Value;
use triage_client::Answer;
use triage_health::{Finding, Severity, Subject};
use triage_plugin::Context;

use crate::catalogue::Operand;
use crate::evidence::revision::Revisions;
use crate::evidence::{Evidence, NodeLogs};

fn select<T: DeserializeOwned>(
    objects: &[Value],
    kind: &str,
    namespace: Option<&str>,
) -> Answer<T> {
    let found = (objects.iter()).filter(|object| {
        object["kind"] == kind && object["metadata"]["namespace"].as_str() == namespace
    });
    let found: Vec<T> =
        found.map(|object| serde_json::from_value(object.clone()).unwrap()).collect();
    if found.is_empty() { Answer::default() } else { Answer::Complete(found) }
}

fn findings(example: &Path) -> Vec<Finding> {
    let mut objects: Vec<Value> = Vec::new();
    for file in fs::read_dir(example.join("input")).unwrap() {
        let path = file.unwrap().path();
        // A folder has a node's logs.
        if path.is_dir() {
            continue;
        }
        let text = fs::read_to_string(path).unwrap();
        for document in triage_client::parse_yaml::<Value>(&text).unwrap() {
            objects.extend(document["items"].as_array().cloned().unwrap_or(vec![document]));
        }
    }
    let evidence = Operand::ALL.map(|operand| Evidence {
        operand,
        operator: select(&objects, operand.kind().name, None),
        pods: select(&objects, "Pod", Some(&operand.namespace())),
        revisions: Revisions::new(select(&objects, "ConfigMap", Some(&operand.namespace()))),
        deployment: Answer::default(),
        platform: None,
        logs: NodeLogs::default(),
    });
    let context = Context::at("2025-03-04T10:05:00Z".parse().unwrap(), "fallback");
    super::build(&evidence, &context).findings
}

#[test]
fn each_fault_names_its_operand_and_only_the_cause_that_the_evidence_shows() {
    let mut linked = 0;
    for example in fs::read_dir(harness::root().join("tests/examples/fallback")).unwrap() {
        let example = example.unwrap();
        let name = example.file_name().into_string().unwrap();
        let causes = match &*name {
            "dead-node" | "dead-node-redeployed" => vec![Subject::Node("m0".into())],
            "member-down" | "member-cut-off" => vec![Subject::Member("m2".into())],
            _ => Vec::new(),
        };
        for finding in
            findings(&example.path()).iter().filter(|finding| finding.severity > Severity::Info)
        {
            let Some(Subject::Operator(operand)) = &finding.links.subject else {
                panic!("{name}: {finding:?}");
            };
            assert!(finding.object.contains(operand), "{name}: {finding:?}");
            assert!(
                finding.links.headline.as_ref().unwrap().contains(operand),
                "{name}: {finding:?}"
            );
            let expected = match (&*name, &**operand) {
                ("pods-only", "etcd") => &vec![Subject::Member("m2".into())],
                _ => &causes,
            };
            assert_eq!(&finding.links.causes, expected, "{name}: {finding:?}");
            linked += 1;
        }
    }
    assert!(linked > 60, "{linked}");
}
