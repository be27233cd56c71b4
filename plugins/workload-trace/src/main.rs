fn main() -> std::process::ExitCode {
    triage_plugin::main::<workload_trace::WorkloadTrace>()
}
