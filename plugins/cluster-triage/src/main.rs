fn main() -> std::process::ExitCode {
    triage_plugin::main::<cluster_triage::ClusterTriage>()
}
