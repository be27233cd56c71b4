fn main() -> std::process::ExitCode {
    triage_plugin::main::<cert_audit::CertAudit>()
}
