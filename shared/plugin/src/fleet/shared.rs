//! Problems that several clusters of a fleet have.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;
use triage_health::Severity;

use super::row::Row;
use crate::{Cause, Spec};

/// One problem of several clusters.
#[derive(Serialize, JsonSchema)]
pub(super) struct Shared {
    /// The code of its cause.
    pub code: &'static str,
    /// Null if the clusters have it on different objects, such as each on its own node.
    pub object: Option<String>,
    /// The worst in any of the clusters.
    pub severity: Severity,
    /// What the code means.
    pub summary: &'static str,
    /// The `name` of each cluster that has it.
    pub clusters: Vec<String>,
    /// Their places among the rows.
    #[serde(skip)]
    pub rows: BTreeSet<usize>,
}

/// Each cause with the place of its row, by its code and its object.
type Groups<'a> = BTreeMap<(&'static str, Option<&'a str>), Vec<(usize, &'a Cause)>>;

impl Shared {
    /// Causes on one object are shared first. The others are shared if they have one code.
    pub fn among(rows: &[Row], spec: &Spec) -> Vec<Self> {
        let mut groups = Groups::new();
        for (at, row) in rows.iter().enumerate() {
            for cause in &row.causes {
                groups.entry((cause.code, Some(&cause.object))).or_default().push((at, cause));
            }
        }
        let is_of_one_row =
            |causes: &[(usize, &Cause)]| causes.iter().all(|(at, _)| *at == causes[0].0);
        let alone = Vec::from_iter(groups.extract_if(.., |_, causes| is_of_one_row(causes)));
        for ((code, _), causes) in alone {
            groups.entry((code, None)).or_default().extend(causes);
        }
        groups.retain(|_, causes| !is_of_one_row(causes));

        let codes = spec.all_codes();
        let mut shared = Vec::new();
        for ((code, object), causes) in groups {
            let places = BTreeSet::from_iter(causes.iter().map(|(at, _)| *at));
            shared.push(Self {
                code,
                object: object.map(str::to_owned),
                severity: causes
                    .iter()
                    .map(|(_, it)| it.severity)
                    .fold(Severity::Info, Severity::max),
                summary: codes.iter().find(|known| known.name == code).map_or("", |it| it.summary),
                clusters: places.iter().map(|at| rows[*at].name.clone()).collect(),
                rows: places,
            });
        }
        shared.sort_by_key(|own| Reverse((own.severity, own.clusters.len())));
        shared
    }
}
