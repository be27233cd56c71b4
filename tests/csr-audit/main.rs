//! End-to-end tests of `kubectl-csr-audit`.

mod approve;
mod contests;
mod examples;
mod expiry;
mod faults;
mod gauge;
mod inspect;
mod interrupted;
mod kubelets;
mod readers;
mod runbooks;
mod scene;
mod sweeps;
mod watch;

const BIN: &str = env!("CARGO_BIN_EXE_kubectl-csr-audit");
/// How its user agent starts.
const AGENT: &str = "kubectl-csr-audit";
