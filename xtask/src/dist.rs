//! `cargo xtask dist`: one archive per plugin for one platform.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::krew;
use crate::platform::{Platform, default_target};
use crate::workspace::{Binaries, Build, PLUGINS, root};

#[derive(clap::Args)]
pub struct Args {
    /// The Rust target to build for [default: this machine's, with musl if that is installed]
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    #[command(flatten)]
    binaries: Binaries,
    #[command(flatten)]
    manifests: krew::Args,
}

pub fn run(args: &Args) -> Result<()> {
    let target = args.target.clone().map_or_else(default_target, Ok)?;
    let platform = Platform::of_target(&target)?;
    let built = args.binaries.folder(Build::Portable(&target))?;
    let out = args.manifests.folder();
    fs::create_dir_all(&out).with_context(|| format!("cannot create {}", out.display()))?;
    for plugin in PLUGINS {
        let binary = platform.binary(plugin);
        let bytes = pack(&[(&built, &binary, 0o755), (root(), "LICENSE", 0o644)])?;
        let archive = out.join(platform.archive(plugin));
        fs::write(&archive, bytes)
            .with_context(|| format!("cannot write {}", archive.display()))?;
        println!("{}", archive.display());
    }
    krew::run(&args.manifests)
}

/// Packs each (folder, name, mode) as a plain file, since krew refuses links. There is no owner or
/// real time in it, so the same files give the same checksum.
fn pack(files: &[(&Path, &str, u32)]) -> Result<Vec<u8>> {
    // GNU tar warns about a time of zero.
    const YEAR_2000: u64 = 946_684_800;
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for &(folder, name, mode) in files {
        let path = folder.join(name);
        let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut header = tar::Header::new_ustar();
        header.set_entry_type(tar::EntryType::Regular);
        header.set_size(bytes.len() as u64);
        header.set_mode(mode);
        header.set_uid(0);
        header.set_gid(0);
        header.set_mtime(YEAR_2000);
        archive.append_data(&mut header, name, bytes.as_slice())?;
    }
    Ok(archive.into_inner()?.finish()?)
}
