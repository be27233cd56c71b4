//! `--probe`. The other checks judge the certificates that it reads.

use triage_plugin::{Check, Needed};

use super::unknown::failure_of;
use crate::model::Etcd;
use crate::needs;

pub static CHECK: Check<Etcd> = Check {
    name: "probe",
    summary: "With --probe, every port returned its certificate",
    needs: &[Needed::When(&[&needs::PROBES], |etcd, _| {
        failure_of(&etcd.evidence.probes).is_some()
    })],
    ..Check::EMPTY
};
