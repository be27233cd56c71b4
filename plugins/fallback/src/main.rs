fn main() -> std::process::ExitCode {
    triage::main::<fallback::Fallback>()
}
