//! Input that cannot be used gets a true message, within a small address space.

use harness::Plugin;
use serde_json::json;

use crate::{PLUGINS, binary, csr, demo, files, gzip, list, plugin, tar, write};

/// csr-audit with 700 MB of address space, which is less than the object file limit.
fn confined() -> Plugin {
    let script = r#"ulimit -v 700000 && exec "$0" "$@""#;
    Plugin::new("/bin/sh").args(["-c", script]).arg(binary("csr-audit"))
}

#[test]
fn each_limit_is_refused_by_name() {
    let aliases: String =
        (1..30).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9))).collect();
    let run = confined();
    let huge = std::fs::File::options()
        .write(true)
        .open(write(&run, "huge.json", list([csr("a")]).to_string()))
        .unwrap();
    huge.set_len((1 << 30) + 1).unwrap();
    write(&run, "deep.json", format!("{{\"kind\": \"List\", \"items\": {}", "[".repeat(1 << 20)));
    write(&run, "deep.yaml", format!("kind: List\nitems: {}", "[".repeat(1 << 20)));
    write(&run, "blocks.yaml", format!("kind: List\nitems:\n{}x\n", "- ".repeat(500)));
    write(&run, "aliases.yaml", format!("kind: List\na0: &a0 x\n{aliases}"));
    write(&run, "line.txt", format!("mapi_current_pending_csr 1\n{}", "x".repeat(17 << 20)));
    let nested = (0..5).fold(Vec::new(), |inner, _| tar(&[("inner.tar".to_owned(), inner)]));
    write(&run, "nested.tar", nested);
    write(&run, "window.zst", b"\x28\xb5\x2f\xfd\x00\xa8");
    let limits = [
        ("nested.tar", "limit of 4 archives"),
        ("window.zst", "window limit of 256 MiB"),
        ("huge.json", "object file limit of 1 GiB"),
        ("deep.json", "nesting limit of 128"),
        ("deep.yaml", "nesting limit of 128"),
        ("blocks.yaml", "nesting limit of 128"),
        ("aliases.yaml", "alias limit of 100 times"),
        ("line.txt", "line limit of 16 MiB"),
    ];
    for (file, limit) in limits {
        run.args(["-f", file]).run().assert_code(1).assert_stderr(file).assert_stderr(limit);
    }
}

#[test]
fn a_file_given_by_mistake_is_named_with_its_cause() {
    let whole = format!("{:#}", list([csr("a"), csr("b")]));
    let mistakes = [
        (String::new(), "it is empty"),
        ("Rar!\x1a\x07\0".to_owned(), "packed with RAR"),
        ("\x1b[1;39m{\x1b[0m\n".to_owned(), "colour codes"),
        (whole.lines().map(|line| format!("> {line}\n")).collect(), "quoted mail"),
        ("> apiVersion: v1\n>\n> kind: List\n".to_owned(), "quoted mail"),
        ("NAME    AGE   SIGNERNAME\ncsr-a   5m    x\n".to_owned(), "add -o json or -o yaml"),
        ("Name:   csr-a\nLabels: <none>\n".to_owned(), "kubectl describe"),
        ("No resources found\n".to_owned(), "No resources found"),
        (json!({"kind": "Status", "message": "no"}).to_string(), "a server's error"),
        (whole[..whole.len() / 2].to_owned(), "truncated"),
        (format!("apiVersion: v1\nitems:\n- {}\n", csr("a")), "truncated"),
        (format!("apiVersion: v1\nitems:\n- {}\nkind: LIST\n", csr("a")), "does not end in List"),
        (format!("{whole}\nsome words"), "is not JSON, YAML or a shell prompt"),
        (format!("{whole}\nError from server (Forbidden): nodes\n"), "kubectl's error"),
        ("apiVersion: v1\nkind: Node\nkind: Pod\n".to_owned(), "line 3: a key appears twice\n"),
        ("\0\u{1}\u{2}".to_owned(), "binary"),
    ];
    for name in PLUGINS {
        let run = plugin(name);
        for (content, cause) in &mistakes {
            write(&run, "given.txt", content);
            run.args(["-f", "given.txt"])
                .run()
                .assert_code(1)
                .assert_stderr("given.txt: ")
                .assert_stderr(cause);
        }
        run.args(["-f", "absent"]).run().assert_code(1).assert_stderr("absent: No such file");
    }
}

#[test]
fn a_truncated_archive_is_never_whole() {
    for name in PLUGINS {
        let (run, packed) = (plugin(name).arg("--fail-on=never"), tar(&files(&demo(name))));
        let compressed = gzip(&packed);
        let cuts = [
            &packed[..packed.len() - 1024],
            &packed[..700],
            &compressed[..compressed.len() / 2],
            &compressed[..compressed.len() - 4],
        ];
        for cut in cuts {
            write(&run, "cut", cut);
            run.args(["-f", "cut"]).run().assert_code(1).assert_stderr("truncated");
        }
        write(&run, "case/cut.tar.gz", cuts[2]);
        run.args(["-f", "case"])
            .run()
            .assert_code(1)
            .assert_stderr("cut.tar.gz: the archive is truncated");
    }
}

#[test]
fn a_link_loop_is_reported_and_the_rest_is_read() {
    let run = plugin("csr-audit");
    write(&run, "dump/csr.json", list([csr("a")]).to_string());
    std::os::unix::fs::symlink(".", run.dir().join("dump/again")).unwrap();
    std::os::unix::fs::symlink("self", run.dir().join("self")).unwrap();
    run.args(["-f", "dump"])
        .run()
        .assert_code(0)
        .assert_stdout("csr-a")
        .assert_stdout("symbolic link loop");
    run.args(["-f", "self"]).run().assert_code(1).assert_stderr("symbolic links");
}

#[test]
fn two_clusters_are_not_merged() {
    for name in PLUGINS {
        let run = plugin(name);
        for id in ["one", "two"] {
            let version = json!({"apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion", "metadata": {"name": "version"}, "spec": {"clusterID": id}});
            write(
                &run,
                &format!(
                    "{id}/cluster-scoped-resources/config.openshift.io/clusterversions/version.yaml"
                ),
                version.to_string(),
            );
        }
        run.args(["-f", "one", "-f", "two"])
            .run()
            .assert_code(1)
            .assert_stderr("different clusters");
        run.args(["-f", "."]).run().assert_code(1).assert_stderr("different clusters");
    }
}

#[test]
fn an_archive_from_a_later_release_says_so() {
    let archive =
        tar(&[("cluster-triage-manifest.json".to_owned(), br#"{"formatVersion": 99}"#.to_vec())]);
    plugin("fallback")
        .args(["-f", "-"])
        .stdin(archive)
        .run()
        .assert_code(1)
        .assert_stderr("format version 99");
}

#[test]
fn a_dumps_object_that_is_cut_off_is_damage() {
    const NODE: &str = "---\napiVersion: v1\nkind: Node\nmetadata:\n  creationTimestamp: \"2025-03-01T09:00:00Z\"\n  \
        name: a\n  resourceVersion: \"1\"\n  uid: u\nspec: {}\nstatus:\n  addresses:\n  - address: 192.0.2.10\n    \
        type: InternalIP\n  allocatable:\n    cpu: \"1\"\n  conditions:\n  - status: \"False\"\n    type: DiskPressure\n  \
        - status: \"False\"\n    type: Ready\n  nodeInfo:\n    architecture: amd64\n";
    let run = plugin("csr-audit").args(["-o", "json", "-f", "."]);
    write(&run, "csrs.json", list([csr("a")]).to_string());
    let line_ends = NODE.match_indices('\n').map(|(at, _)| at + 1);
    for end in line_ends.chain([NODE.len() - 3]) {
        write(&run, "cluster-scoped-resources/core/nodes/a.yaml", &NODE[..end]);
        let output = run.run();
        let is_damage = output.skipped().contains(&"input".to_owned());
        assert_eq!(is_damage, end < NODE.len(), "{}\n{output}", &NODE[..end]);
    }
}

#[test]
fn the_last_item_of_a_cut_list_is_not_used() {
    let run = plugin("csr-audit").args(["-o", "json", "-f", "."]);
    let last = "- apiVersion: certificates.k8s.io/v1\n  kind: CertificateSigningRequest\n  metadata:\n    name: cut\n";
    for end in [last, "kind: Li"] {
        let text = format!("apiVersion: v1\nitems:\n- {}\n{end}", csr("a"));
        write(
            &run,
            "cluster-scoped-resources/certificates.k8s.io/certificatesigningrequests.yaml",
            text,
        );
        let output = run.run();
        assert_eq!(
            crate::request_names(output.assert_code(1).assert_stderr("truncated")),
            ["csr-a"]
        );
    }
}

#[test]
fn save_replaces_only_its_own_archive_and_not_one_that_it_reads() {
    let run = plugin("csr-audit");
    write(&run, "case/csrs.json", list([csr("a")]).to_string());
    write(&run, "dump.tar.gz", gzip(&tar(&files(&run.dir().join("case")))));
    write(&run, "notes.txt", "notes");
    write(&run, "empty", "");
    for path in ["own.tar.gz", "own.tar.gz", "empty", "case/own.tar.gz"] {
        run.args(["-f", "case", "--save", path]).run().assert_code(0);
    }
    std::fs::hard_link(run.dir().join("own.tar.gz"), run.dir().join("link")).unwrap();
    let before = files(run.dir());
    // An input that does not exist shows that the refusal comes before the read.
    for (input, path, why) in [
        ("absent", "notes.txt", "--save did not write it"),
        ("absent", "dump.tar.gz", "--save did not write it"),
        ("absent", "case", "is not a file"),
        ("absent", "no/such.tar.gz", "its folder does not exist"),
        ("case/csrs.json", "case/csrs.json", "this command reads it"),
        ("own.tar.gz", "./own.tar.gz", "this command reads it"),
        ("own.tar.gz", "link", "this command reads it"),
        ("case", "case/own.tar.gz", "this command reads it"),
    ] {
        run.args(["-f", input, "--save", path]).run().assert_code(1).assert_stderr(why);
    }
    let piped = Plugin::new("/bin/sh").current_dir(run.dir());
    let piped = piped.args(["-c", r#""$0" -f - --save own.tar.gz < own.tar.gz"#]);
    piped.arg(binary("csr-audit")).run().assert_code(1).assert_stderr("this command reads it");
    assert!(files(run.dir()) == before);
}
