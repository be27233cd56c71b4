//! Building for other platforms on x86_64 Linux, and running what can run there.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::tools;
use crate::workspace::{self, PLUGINS, binary_name, root};

/// The newest Rust for which conda-forge has all three standard libraries. It is older than the
/// workspace's `rust-version`.
const RUST: &str = "1.94.0";
const HOST: &str = "x86_64-unknown-linux-gnu";
const C_TOOLS: [&str; 2] = ["zig=0.15", "gcc_impl_linux-aarch64=15"];
const QEMU: &str = "qemu-aarch64-static";

#[derive(clap::Args)]
pub struct Args {
    /// The platforms [default: all]
    platforms: Vec<Platform>,
    /// Build the workspace in this folder instead, such as an export of one commit
    #[arg(long, value_name = "DIR")]
    source: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Platform {
    /// Build, and run the examples under qemu
    LinuxArm64,
    /// `cargo check`: linking needs Apple's SDK
    MacosArm64,
    /// `cargo check`: linking needs Microsoft's SDK
    WindowsAmd64,
}

impl Platform {
    const ALL: [Self; 3] = [Self::LinuxArm64, Self::MacosArm64, Self::WindowsAmd64];

    fn target(self) -> &'static str {
        match self {
            Self::LinuxArm64 => "aarch64-unknown-linux-gnu",
            Self::MacosArm64 => "aarch64-apple-darwin",
            Self::WindowsAmd64 => "x86_64-pc-windows-msvc",
        }
    }

    /// The C compiler and the archiver, for the dependencies' C code.
    fn c_tools(self) -> Result<[PathBuf; 2]> {
        let tool = |name: &str| folder().join("c/bin").join(name);
        let (zig_target, archiver) = match self {
            Self::LinuxArm64 => {
                return Ok(["gcc", "ar"].map(|it| tool(&format!("aarch64-conda-linux-gnu-{it}"))));
            }
            Self::MacosArm64 => ("aarch64-macos", "ar"),
            // zig has MinGW's headers, and not Microsoft's.
            Self::WindowsAmd64 => ("x86_64-windows-gnu", "lib"),
        };
        let zig = quoted(&tool("zig"));
        let compile = format!(
            "# zig does not know Rust's names for targets.\n\
             for word; do shift; case $word in --target=*) ;; *) set -- \"$@\" \"$word\";; esac; done\n\
             exec {zig} cc -target {zig_target} \"$@\""
        );
        Ok([
            script(&format!("scripts/{zig_target}-cc"), &compile)?,
            script(&format!("scripts/zig-{archiver}"), &format!("exec {zig} {archiver} \"$@\""))?,
        ])
    }
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(
        (env::consts::OS, env::consts::ARCH) == ("linux", "x86_64"),
        "this task runs on x86_64 Linux"
    );
    let source = args.source.as_deref().map_or(Ok(root().into()), std::path::absolute)?;
    install_toolchains()?;
    for &platform in if args.platforms.is_empty() { &Platform::ALL } else { &args.platforms[..] } {
        let target = platform.target();
        if let Platform::LinuxArm64 = platform {
            let qemu = tools::find(QEMU).context("install Debian's package qemu-user-static")?;
            compile("build", platform, &source)?;
            run_examples(&qemu, target, &source)?;
            println!("{target}: built, and the examples pass under qemu");
        } else {
            compile("check", platform, &source)?;
            println!("{target}: checked; not linked, and not run");
        }
    }
    Ok(())
}

fn folder() -> PathBuf {
    root().join("target/cross")
}

fn install_toolchains() -> Result<()> {
    let targets = Platform::ALL.map(Platform::target);
    let libraries = targets.iter().chain(&[HOST]).map(|it| format!("rust-std-{it}={RUST}"));
    // Its only other dependency is a C compiler for this machine, which has one.
    let mut rust = vec!["--no-deps".to_owned(), format!("rust={RUST}")];
    rust.extend(libraries);
    let sets = [
        (format!("rust-{RUST}"), "cargo", rust),
        ("c".into(), "zig", C_TOOLS.map(Into::into).into()),
    ];
    for (name, program, packages) in sets {
        let prefix = folder().join(name);
        if !prefix.join("bin").join(program).exists() {
            tools::install(&prefix, &packages)?;
        }
    }
    Ok(())
}

/// The plugins' binaries, unoptimised.
fn compile(verb: &str, platform: Platform, source: &Path) -> Result<()> {
    let (target, rust) = (platform.target(), folder().join(format!("rust-{RUST}/bin")));
    let [compiler, archiver] = platform.c_tools()?;
    let variable = target.replace('-', "_");
    let mut cargo = workspace::cargo_at(rust.join("cargo"));
    cargo
        .current_dir(source)
        .args([verb, "--locked", "--ignore-rust-version", "--target", target, "--target-dir"])
        .arg(folder().join("build"))
        .args(PLUGINS.map(|plugin| format!("--package=kubectl-{plugin}")))
        .env("RUSTC", rust.join("rustc"))
        .env("CARGO_INCREMENTAL", "0")
        .env(format!("CARGO_TARGET_{}_LINKER", variable.to_uppercase()), &compiler)
        .env(format!("CC_{variable}"), &compiler)
        .env(format!("AR_{variable}"), archiver)
        .env("ZIG_GLOBAL_CACHE_DIR", folder().join("zig-cache"))
        .env("ZIG_LOCAL_CACHE_DIR", folder().join("zig-cache"));
    workspace::run(&mut cargo)
}

/// Each plugin's examples must give the very output that they give on this machine.
fn run_examples(qemu: &Path, target: &str, source: &Path) -> Result<()> {
    let system = quoted(&folder().join("c/aarch64-conda-linux-gnu/sysroot"));
    // libgcc comes with the compiler, and not with the system's libraries.
    let [compiler, _] = Platform::LinuxArm64.c_tools()?;
    let libgcc = Command::new(compiler).arg("-print-file-name=libgcc_s.so.1").output()?.stdout;
    let libgcc = PathBuf::from(String::from_utf8(libgcc)?.trim());
    let libraries = quoted(libgcc.parent().context("the compiler has no libgcc")?);
    let qemu = format!("{} -L {system} -E LD_LIBRARY_PATH={libraries}", quoted(qemu));
    for name in PLUGINS.map(binary_name) {
        let binary = quoted(&folder().join("build").join(target).join("debug").join(&name));
        script(&format!("emulated/{name}"), &format!("exec {qemu} {binary} \"$@\""))?;
    }
    let mut test = workspace::cargo();
    test.args([
        "test",
        "--locked",
        "--package=xtask",
        "--test=xtask",
        "--",
        "--ignored",
        "cross::",
    ])
    .env("CROSS_BINARIES", folder().join("emulated"))
    .env("CROSS_SOURCE", source)
    .env("INSTA_UPDATE", "no");
    workspace::run(&mut test)
}

fn script(name: &str, body: &str) -> Result<PathBuf> {
    let path = folder().join(name);
    fs::create_dir_all(path.parent().context("a script has a folder")?)?;
    fs::write(&path, format!("#!/bin/sh\n{body}\n"))?;
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755))?;
    Ok(path)
}

fn quoted(path: &Path) -> String {
    format!("'{}'", path.display().to_string().replace('\'', r"'\''"))
}
