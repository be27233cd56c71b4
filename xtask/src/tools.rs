//! Installing the programs that the live tests run.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::workspace::{self, root};

/// Where some programs come from. A set is installed if any of its programs is missing.
#[derive(Clone, Copy)]
pub enum Set {
    /// conda-forge packages that are installed together.
    Conda { packages: &'static [&'static str], programs: &'static [&'static str] },
    /// Programs from the first of these Debian packages that the release has.
    Debian { packages: &'static [&'static str], programs: &'static [&'static str] },
}

pub const FOR_TESTS: &[Set] = &[
    Set::Conda {
        packages: &[
            "kubernetes-server=1.34",
            "kubernetes-node=1.34",
            "kubernetes-client=1.34",
            "etcd",
        ],
        programs: &[
            "etcd",
            "etcdctl",
            "kube-apiserver",
            "kube-controller-manager",
            "kube-scheduler",
            "kubeadm",
            "kubectl",
            "kubelet",
        ],
    },
    Set::Conda { packages: &["openshift-cli"], programs: &["oc"] },
    Set::Conda { packages: &["actionlint"], programs: &["actionlint"] },
    Set::Debian {
        packages: &["containerd"],
        programs: &["containerd", "containerd-shim-runc-v2", "ctr"],
    },
    Set::Debian { packages: &["runc"], programs: &["runc"] },
    Set::Debian { packages: &["busybox-static"], programs: &["busybox-static"] },
    Set::Debian {
        packages: &["containernetworking-plugins"],
        programs: &["cni-bridge", "cni-host-local", "cni-loopback"],
    },
    Set::Debian { packages: &["promtool", "prometheus"], programs: &["promtool"] },
    Set::Debian { packages: &["prometheus-pushgateway"], programs: &["prometheus-pushgateway"] },
];

pub const FOR_BENCHMARK: &[Set] = &[
    Set::Conda { packages: &["go-yq"], programs: &["yq"] },
    Set::Conda { packages: &["jq"], programs: &["jq"] },
    Set::Conda { packages: &["time"], programs: &["time"] },
];

pub fn install_missing(sets: &[Set]) -> Result<()> {
    // First, because conda makes no prefix in a folder that already has files.
    install_from_conda(sets)?;
    for set in sets {
        if let Set::Debian { packages, programs } = set
            && let Some(missing) = programs.iter().find(|it| find(it).is_none())
        {
            unpack_from_debian(packages, programs)
                .with_context(|| format!("the live tests need {missing}: put it on PATH"))?;
        }
    }
    Ok(())
}

fn install_from_conda(sets: &[Set]) -> Result<()> {
    let packages = missing_packages(sets);
    if packages.is_empty() {
        return Ok(());
    }
    install(&prefix(), &packages).context("the tests' programs are not on PATH")?;
    let left = missing_packages(sets).join(" ");
    ensure!(left.is_empty(), "programs of {left} are still missing");
    Ok(())
}

/// Installs conda-forge packages into a folder.
pub fn install(prefix: &Path, packages: &[impl AsRef<str>]) -> Result<()> {
    let packages: Vec<&str> = packages.iter().map(AsRef::as_ref).collect();
    let list = packages.join(" ");
    let installer = ["micromamba", "mamba", "conda"].into_iter().find_map(find);
    let installer = installer.with_context(|| {
        format!("this needs {list} from conda-forge: install micromamba, mamba or conda")
    })?;
    eprintln!("Installing {list} into {}", prefix.display());
    let exists = prefix.join("conda-meta").is_dir();
    workspace::run(
        Command::new(installer)
            .arg(if exists { "install" } else { "create" })
            .args(["--yes", "--quiet", "--override-channels", "--channel=conda-forge"])
            .arg("--prefix")
            .arg(prefix)
            .args(packages),
    )
}

fn missing_packages(sets: &[Set]) -> Vec<&'static str> {
    let missing = |set: &Set| match *set {
        Set::Conda { packages, programs } if programs.iter().any(|it| find(it).is_none()) => {
            packages
        }
        _ => &[],
    };
    sets.iter().flat_map(missing).copied().collect()
}

/// Copies programs out of their package. Installing the package would start its service.
fn unpack_from_debian(packages: &[&str], programs: &[&str]) -> Result<()> {
    let is_known = |package: &&&str| {
        let shown = Command::new("apt-cache").args(["show", package]).output();
        shown.is_ok_and(|it| it.stdout.starts_with(b"Package:"))
    };
    let package = packages.iter().find(is_known).with_context(|| {
        format!("apt has no package {}; `apt-get update` may help", packages.join(" or "))
    })?;
    let folder = prefix().join("bin");
    eprintln!("Unpacking the package {package} into {}", folder.display());
    fs::create_dir_all(&folder)?;
    let scratch = tempfile::tempdir_in(prefix())?;
    let script = r#"apt-get download -qq "$0" && dpkg-deb --extract ./*.deb ."#;
    workspace::run(Command::new("sh").args(["-c", script, package]).current_dir(&scratch))?;
    for program in programs {
        let file = find_in_package(scratch.path(), program)
            .with_context(|| format!("the package {package} has no {program}"))?;
        fs::rename(file, folder.join(program))?;
    }
    Ok(())
}

/// Some programs get a longer name than in their package: iproute2 has a `bridge` too, and a
/// `busybox` on PATH may need libraries that an image lacks.
fn find_in_package(unpacked: &Path, program: &str) -> Option<PathBuf> {
    let name = program.trim_start_matches("cni-").trim_end_matches("-static");
    ["usr/bin", "usr/sbin", "bin", "usr/lib/cni"]
        .into_iter()
        .map(|folder| unpacked.join(folder).join(name))
        .find(|file| file.is_file() && !file.is_symlink())
}

fn prefix() -> PathBuf {
    root().join("target/tools")
}

/// Looks where the harness does. Using the harness here would make the demo wait for its build.
pub fn find(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let assets = env::var_os("KUBEBUILDER_ASSETS").map(PathBuf::from);
    assets
        .into_iter()
        .chain([prefix().join("bin")])
        .chain(env::split_paths(&path))
        .map(|folder| folder.join(name))
        .find(|file| file.is_file())
}
