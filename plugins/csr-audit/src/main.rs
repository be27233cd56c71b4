fn main() -> std::process::ExitCode {
    triage_plugin::main::<csr_audit::CsrAudit>()
}
