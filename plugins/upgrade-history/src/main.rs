fn main() -> std::process::ExitCode {
    triage_plugin::main::<upgrade_history::UpgradeHistory>()
}
