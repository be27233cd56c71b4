fn main() -> std::process::ExitCode {
    triage::main::<csr_audit::CsrAudit>()
}
