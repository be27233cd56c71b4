//! The HTML page, in a real headless browser.

use std::path::Path;

use harness::{Plugin, programs};
use serde_json::{Value, json};

use crate::{BIN, example};

/// Runs `script` in the timeline of `input`, and gives what it returns.
fn in_page(input: &Path, script: &str) -> Option<Value> {
    let names = ["chromium", "chromium-browser", "google-chrome"];
    let Some(browser) = names.into_iter().find_map(programs::find) else {
        programs::skip("no Chromium is on PATH", "install Chromium or Chrome");
        return None;
    };
    let page = Plugin::new(BIN).args(["timeline", "-o", "html", "-f"]).arg(input).run();
    page.assert_code(0);
    let driver = format!(
        "<script>const all = (selector) => [...document.querySelectorAll(selector)];\
         const one = (selector) => document.querySelector(selector);\
         let result; try {{ result = (() => {{ {script} }})(); }} catch (error) {{ result = `${{error}}`; }}\
         document.title = 'RESULT' + [...new TextEncoder().encode(JSON.stringify(result))] + 'END';</script></body>"
    );
    let browser = Plugin::new(browser).env("PATH", std::env::var_os("PATH").unwrap_or_default());
    let file = browser.dir().join("page.html");
    std::fs::write(&file, page.stdout.replace("</body>", &driver)).unwrap();
    // Chromium will not start as root with its sandbox.
    let is_root = std::os::unix::fs::MetadataExt::uid(&file.metadata().unwrap()) == 0;
    let dom = browser
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"])
        .args(["--disable-background-networking", "--disable-component-update"])
        .args(["--user-data-dir=profile", "--window-size=1400,800", "--dump-dom"])
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("file://{}", file.display()))
        .run();
    let bytes = dom.stdout.split_once("<title>RESULT").and_then(|(_, rest)| rest.split_once("END"));
    let bytes = bytes.unwrap_or_else(|| panic!("the script did not run:\n{dom}")).0.split(',');
    serde_json::from_slice(&bytes.map(|byte| byte.parse().unwrap()).collect::<Vec<u8>>()).ok()
}

#[test]
fn the_page_draws_explains_filters_and_zooms() {
    let script = r##"
        const names = () => all(".operator .name").map((name) => name.textContent);
        const width = () => one(".track .degraded").getBoundingClientRect().width;
        const seen = { lanes: names().length, findings: all(".finding").length };
        seen.marks = ["progressing", "unavailable", "degraded", "version", "early"]
            .map((kind) => all(`.track .${kind}`).length);
        seen.hover = one(".track .unavailable").title.includes("the route returns 503");
        one(".track .degraded").click();
        seen.clicked = one("#detail pre").textContent;

        const before = width();
        const track = one(".track .degraded").parentNode, box = track.getBoundingClientRect();
        const pointer = (type, share) => track.dispatchEvent(
            new PointerEvent(type, { bubbles: true, clientX: box.left + share * box.width }));
        pointer("pointerdown", 0.7); pointer("pointermove", 0.8); pointer("pointerup", 0.95);
        seen.dragged = Math.round(width() / before);
        one("#zoom-out").click();
        seen.zoomedOut = Math.round(width() / before);

        one("#filter").value = "net";
        one("#filter").dispatchEvent(new Event("input"));
        seen.filtered = names();
        one("#reset").click();
        one("#only-findings").click();
        seen.faulty = names();
        seen.fetched = performance.getEntriesByType("resource").length;
        return seen;"##;
    let demo = harness::root().join("tests/examples/demo/upgrade-history");
    let Some(seen) = in_page(&demo, script) else { return };
    let expected = json!({
        "lanes": 7, "findings": 3, "marks": [7, 1, 1, 7, 1], "hover": true,
        "clicked": "EtcdMembersDegraded: 2 of 3 members are available",
        "dragged": 4, "zoomedOut": 2, "filtered": ["network"],
        "faulty": ["console", "etcd", "network"], "fetched": 0,
    });
    assert_eq!(seen, expected);
}

#[test]
fn cluster_text_makes_no_element() {
    let script = r##"
        all("#lanes button").forEach((button) => button.click());
        return { made: all("img, b").length, scripts: all("script").length, text: document.body.innerText };"##;
    let Some(seen) = in_page(&example("hostile-text"), script) else { return };
    assert_eq!((&seen["made"], &seen["scripts"]), (&json!(0), &json!(3)), "{seen}");
    let text = seen["text"].as_str().unwrap();
    assert!(text.contains("</script><img src=x onerror=alert(1)>") && text.contains(r"\u{202e}"));
}
