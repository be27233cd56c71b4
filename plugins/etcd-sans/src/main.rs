fn main() -> std::process::ExitCode {
    triage_plugin::main::<etcd_sans::EtcdSans>()
}
