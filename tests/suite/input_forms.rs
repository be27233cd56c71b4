//! The same evidence gives the same report, however it is packed or saved.

use std::io::Write;

use harness::Output;
use serde_json::{Value, json};

use crate::{PLUGINS, csr, demo, files, gzip, list, plugin, request_names, tar, write};

const CSR_FOLDER: &str = "cluster-scoped-resources/certificates.k8s.io/certificatesigningrequests";

/// The exit code and the report, without what names the input.
fn answer(output: &Output) -> (i32, Value) {
    let source = output.json()["source"].take();
    let input = source.as_str().unwrap().replace("standard input", "-");
    // This `-f` is kubectl's.
    let text = output.stdout.replace("replace -f -", "replace --filename -");
    let mut report: Value =
        serde_json::from_str(&text.replace(&format!(" -f {input}"), "")).unwrap();
    report["source"].take();
    (output.code, report)
}

fn zip(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    zip_with(zip::CompressionMethod::Deflated, files)
}

/// The zip crate cannot write Deflate64. Without a repeat of 258 bytes, Deflate is the same.
fn zip_deflate64(file: &[(String, Vec<u8>); 1]) -> Vec<u8> {
    let mut archive = zip(file);
    let directory = archive.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    for method in [8, directory + 10] {
        assert_eq!(std::mem::replace(&mut archive[method], 9), 8);
    }
    archive
}

fn zip_with(method: zip::CompressionMethod, files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let options = zip::write::SimpleFileOptions::default().compression_method(method);
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (path, content) in files {
        archive.start_file(path, options).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// In two frames, after one that is to be skipped, as pzstd writes it.
fn zstd(bytes: &[u8]) -> Vec<u8> {
    let frame =
        |half| ruzstd::encoding::compress_to_vec(half, ruzstd::encoding::CompressionLevel::Fastest);
    let (first, second) = bytes.split_at(bytes.len() / 2);
    [b"\x50\x2a\x4d\x18\x01\0\0\0x".to_vec(), frame(first), frame(second)].concat()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn an_archive_inside_a_folder_or_another_archive_is_opened() {
    let run = plugin("csr-audit").args(["-o", "json", "-f"]);
    let dump = [(format!("image/{CSR_FOLDER}/csr-a.yaml"), csr("a").to_string().into_bytes())];
    let inner = [
        ("dump.tar.gz", gzip(&tar(&dump))),
        ("dump.tar (1).zst", zstd(&tar(&dump))),
        ("dump.tar.bz2", bzip2(&tar(&dump))),
        ("dump.zip", zip(&dump)),
        ("bzip2.zip", zip_with(zip::CompressionMethod::Bzip2, &dump)),
        ("deflate64.zip", zip_deflate64(&dump)),
        ("twice.tar.gz", gzip(&gzip(&tar(&dump)))),
    ];
    for (at, (name, archive)) in inner.into_iter().enumerate() {
        let case = [(format!("case/{name}"), archive.clone())];
        write(&run, &format!("folder-{at}/{name}"), &archive);
        write(&run, "case.zip", zip(&case));
        write(&run, "case.tgz", gzip(&tar(&case)));
        let piped = run.arg("-").stdin(&archive);
        for run in
            [run.arg(format!("folder-{at}")), run.arg("case.zip"), run.arg("case.tgz"), piped]
        {
            assert_eq!(request_names(run.run().assert_code(0)), ["csr-a"], "{name}");
        }
        write(&run, "cut", &archive[..archive.len() - 3]);
        run.arg("cut").run().assert_code(1).assert_stderr("truncated");
    }
}

#[test]
fn line_endings_and_no_break_spaces_change_no_report() {
    for name in PLUGINS {
        let run = plugin(name).args(["-o", "json", "-f", "demo.tar"]);
        let report = |from: &str, to: &str| {
            let change = |(path, bytes): (String, Vec<u8>)| {
                (path, String::from_utf8(bytes).unwrap().replace(from, to).into_bytes())
            };
            write(
                &run,
                "demo.tar",
                tar(&Vec::from_iter(files(&demo(name)).into_iter().map(change))),
            );
            answer(&run.run())
        };
        let clean = report("\n", "\n");
        for (from, to) in [("\n", "\r"), ("\n", "\r\r\n"), (" ", "\u{a0}")] {
            assert_eq!(report(from, to), clean, "{name} {to:?}");
        }
    }
}

#[test]
fn every_packing_of_the_demo_gives_its_report() {
    for name in PLUGINS {
        let run = plugin(name).args(["-o", "json"]);
        let unpacked = run.arg("-f").arg(demo(name)).args(["--save", "saved.tar.gz"]).run();
        assert!(matches!(unpacked.code, 0 | 3), "{unpacked}");

        let mut files = files(&demo(name));
        write(&run, "a.zip", zip(&files));
        write(&run, "a.tar", tar(&files));
        files.reverse();
        write(&run, "reversed.tgz", gzip(&tar(&files)));
        write(&run, "a.tar.zst", zstd(&tar(&files)));
        write(&run, "a.tar.bz2", bzip2(&tar(&files)));
        for input in ["a.zip", "a.tar", "a.tar.zst", "a.tar.bz2", "reversed.tgz", "saved.tar.gz"] {
            assert_eq!(
                answer(&run.args(["-f", input]).run()),
                answer(&unpacked),
                "{name} -f {input}"
            );
        }
        let piped = run.args(["-f", "-"]).stdin(gzip(&tar(&files))).run();
        assert_eq!(answer(&piped), answer(&unpacked), "{name} -f -");
    }
}

#[test]
fn a_file_reads_the_same_as_users_save_it() {
    let items = [csr("a"), csr("b")];
    let json = format!("{:#}\n", list(items.clone()));
    let yaml = format!("apiVersion: v1\nitems:\n- {}\n- {}\nkind: List\n", items[0], items[1]);
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let kindless =
        items.clone().map(|item| json!({"metadata": item["metadata"], "spec": item["spec"]}));

    let mut forms: Vec<Vec<u8>> = vec![
        format!("{}\n{}", items[0], items[1]).into(),
        format!("# saved\n---\n{}\n---\n{}\n---\n", items[0], items[1]).into(),
        json!(items).to_string().into(),
        json!({"kind": "CertificateSigningRequestList", "apiVersion": "certificates.k8s.io/v1", "items": kindless}).to_string().into(),
        json!({"items": kindless, "apiVersion": "certificates.k8s.io/v1", "kind": "CertificateSigningRequestList"}).to_string().into(),
    ];
    let [json_a, json_b] = items.clone().map(|item| format!("{:#}\n", list([item])));
    let [yaml_a, yaml_b] =
        items.clone().map(|item| format!("apiVersion: v1\nitems:\n- {item}\nkind: List\n"));
    for between in ["", "me@mac ~ % oc get csr b\n", "\u{feff}"] {
        for (first, second) in
            [(&json_a, &json_b), (&yaml_a, &yaml_b), (&json_a, &yaml_b), (&yaml_a, &json_b)]
        {
            forms.push(format!("{first}{between}{second}").into());
        }
    }
    forms.push(yaml.replace("\n- ", "\n  - ").into());
    forms.push(format!("- {}\n- {}\n", items[0], items[1]).into());
    let throttled = "I0301 10:12:01.123456   12345 request.go:697] Waited for 1.04s\n";
    for text in [json, yaml] {
        forms.extend([
            text.replace('\n', "\r\n").into(),
            format!("\u{feff}{text}").into(),
            utf16(&text.replace('\n', "\r\n")),
            format!("[me@bastion ~]$ oc get csr -o json\nWarning: an old client\n{text}").into(),
            format!("{throttled}{text}[me@bastion ~]$ ").into(),
            format!("PS C:\\case> oc get csr\r\n{text}PS C:\\case>").into(),
            format!("```\n{text}```\n").into(),
            format!(
                "Starting pod/m0-debug ...\n{text}\nRemoving debug pod ...\n\x1b[32mme@h\x1b[0m:~$ "
            )
            .into(),
            gzip(text.as_bytes()),
        ]);
    }
    let run = plugin("csr-audit").args(["-o", "json"]);
    for form in forms {
        write(&run, "folder/input", &form);
        for output in [
            run.args(["-f", "folder/input"]),
            run.args(["-f", "folder"]),
            run.args(["-f", "-"]).stdin(&form),
        ]
        .map(|run| run.run())
        {
            assert_eq!(request_names(&output), ["csr-a", "csr-b"], "{output}");
            assert_eq!(output.json()["asOf"], "2025-03-01T10:00:00Z");
        }
    }
}

#[test]
fn a_dump_is_judged_at_its_own_capture_time() {
    let run = plugin("csr-audit").args(["-o", "json", "-f", "."]);
    write(&run, &format!("case/gather/image/{CSR_FOLDER}/csr-a.yaml"), csr("a").to_string());
    write(
        &run,
        "case/gather/image/timestamp",
        "2025-03-01 10:01:00.5 +0000 UTC m=+0.4\n2025-03-01 10:02:00.5 +0000 UTC m=+1\n",
    );
    write(
        &run,
        "case/gather/timestamp",
        "2025-03-01 11:00:00.5 +0100 CET m=+0.4\n2025-03-01 11:30:00.5 +0100 CET m=+9\n",
    );
    assert_eq!(run.run().assert_code(0).json()["asOf"], "2025-03-01T10:02:00Z");
    run.args(["--now", "2025-03-01T11:30:00+01:00"])
        .run()
        .assert_code(3)
        .assert_finding("csr-waiting");
}

#[test]
fn a_damaged_file_that_a_check_needs_fails_the_run() {
    let run = plugin("csr-audit").args(["-o", "json", "-f", "."]);
    write(&run, &format!("{CSR_FOLDER}/csr-a.yaml"), csr("a").to_string());
    write(&run, "cluster-scoped-resources/core/nodes/a.yaml", "kind: Node\n  metadata: [\n");
    let output = run.run();
    output.assert_code(1).assert_stderr("nodes/a.yaml").assert_stdout("Incomplete");
    assert!(output.skipped().contains(&"input".to_owned()));

    write(&run, &format!("{CSR_FOLDER}/csr-b.yaml"), "");
    let output = run.run();
    assert_eq!(
        request_names(
            output.assert_code(1).assert_stderr("csr-b.yaml").assert_stdout("Incomplete")
        ),
        ["csr-a"]
    );
}

#[test]
fn an_empty_list_is_taken_for_the_main_kind_only_if_it_or_the_kind_was_named() {
    let run = plugin("csr-audit").args(["-f", "-", "-o", "json"]).stdin(list([]).to_string());
    assert!(run.run().assert_code(0).json()["summary"].as_str().unwrap().contains("empty List"));

    // In a folder it may be the list of anything.
    let run = plugin("csr-audit").args(["-f", "."]);
    write(&run, "events.json", list([]).to_string());
    run.run().assert_code(1).assert_lacks("empty List");
    write(&run, "csr.json", list([]).to_string());
    run.run().assert_code(0).assert_stdout("csr.json is an empty List");
}
