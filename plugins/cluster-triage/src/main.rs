fn main() -> std::process::ExitCode {
    triage::main::<cluster_triage::ClusterTriage>()
}
