fn main() -> std::process::ExitCode {
    triage_plugin::main::<fallback::Fallback>()
}
