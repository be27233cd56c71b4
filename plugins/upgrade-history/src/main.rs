fn main() -> std::process::ExitCode {
    triage::main::<upgrade_history::UpgradeHistory>()
}
