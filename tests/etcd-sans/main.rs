mod damaged_logs;
mod direct;
mod examples;
mod faults;
mod health;
mod kubeadm;
mod live;
mod model;
mod reissue;
mod runbook;
mod slow_and_dying;
mod support;
mod sweeps;

const BIN: &str = env!("CARGO_BIN_EXE_kubectl-etcd-sans");
/// The start of the plugin's user agent.
const AGENT: &str = "kubectl-etcd-sans";
