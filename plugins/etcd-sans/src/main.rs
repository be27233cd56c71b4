fn main() -> std::process::ExitCode {
    triage::main::<etcd_sans::EtcdSans>()
}
