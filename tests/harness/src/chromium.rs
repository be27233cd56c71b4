//! Drives a headless Chromium over its DevTools pipe, with real mouse, touch and key input.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use base64::prelude::*;
use flate2::read::ZlibDecoder;
use serde_json::{Value, json};

use crate::{Plugin, programs};

const HELPERS: &str = "const all = (selector) => [...document.querySelectorAll(selector)];\
    const one = (selector) => document.querySelector(selector);\
    const box = (selector) => one(selector).getBoundingClientRect();\
    const texts = (selector) => all(selector).map((element) => element.textContent);";

pub struct Chromium {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    events: Vec<Value>,
    /// Owns the folder of the profile and the pages.
    scratch: Plugin,
}

impl Chromium {
    /// `None` if it is not installed.
    pub fn start() -> Option<Self> {
        let program = programs::require("chromium")?;
        let scratch = Plugin::new(&program);
        // Chromium will not start as root with its sandbox.
        let is_root = scratch.dir().metadata().unwrap().uid() == 0;
        let mut process = Command::new("/bin/sh")
            .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#])
            .arg(program)
            .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"])
            .args(["--disable-background-networking", "--disable-component-update"])
            .args(["--disable-sync", "--user-data-dir=profile", "--remote-debugging-pipe"])
            .args(is_root.then_some("--no-sandbox"))
            .env("HOME", scratch.home())
            .current_dir(scratch.dir())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser =
            Self { process, replies, session: None, calls: 0, events: Vec::new(), scratch };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let tab = json!({"targetId": target["targetId"], "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", tab)["sessionId"].take());
        browser.call("Page.enable", json!({}));
        browser.call("Runtime.enable", json!({}));
        browser.screen(1400, 800, false);
        Some(browser)
    }

    pub fn dir(&self) -> &Path {
        self.scratch.dir()
    }

    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.replies.read_until(0, &mut bytes).unwrap();
        assert_eq!(bytes.pop(), Some(0), "Chromium has exited");
        let message: Value = serde_json::from_slice(&bytes).unwrap();
        assert_ne!(message["method"], "Runtime.exceptionThrown", "{message:#}");
        message
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": params});
        self.session.iter().for_each(|session| request["sessionId"] = session.clone());
        write!(self.process.stdin.as_mut().unwrap(), "{request}\0").unwrap();
        loop {
            let mut message = self.receive();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message:#}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    pub fn screen(&mut self, width: u32, height: u32, is_phone: bool) {
        let metrics =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": is_phone});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
        self.call("Emulation.setTouchEmulationEnabled", json!({"enabled": is_phone}));
    }

    /// The drawing commands of a print, made as a browser does by default: without backgrounds.
    pub fn print(&mut self) -> String {
        let reply = self.call("Page.printToPDF", json!({"printBackground": false}));
        let pdf = BASE64_STANDARD.decode(reply["data"].as_str().expect("a PDF")).expect("base64");
        let mut drawn = Vec::new();
        for start in (0..pdf.len()).filter(|at| pdf[..*at].ends_with(b" stream\n")) {
            let _ = ZlibDecoder::new(&pdf[start..]).read_to_end(&mut drawn);
        }
        String::from_utf8_lossy(&drawn).into_owned()
    }

    /// Loads a file of [`Self::dir`] anew. `name` may end in a fragment.
    pub fn open(&mut self, name: &str) {
        for url in ["about:blank".to_owned(), format!("file://{}/{name}", self.dir().display())] {
            let loader = self.call("Page.navigate", json!({"url": url}))["loaderId"].take();
            self.call("Page.setLifecycleEventsEnabled", json!({"enabled": true}));
            let is_load =
                |it: &Value| it["params"]["name"] == "load" && it["params"]["loaderId"] == loader;
            while !self.events.iter().any(is_load) {
                let event = self.receive();
                self.events.push(event);
            }
        }
    }

    /// The value of a JavaScript expression, which may use `one`, `all`, `box` and `texts`.
    pub fn value(&mut self, expression: &str) -> Value {
        let expression = format!("(async () => {{ {HELPERS} return {expression}; }})()");
        let params = json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        let mut reply = self.call("Runtime.evaluate", params);
        assert!(reply["exceptionDetails"].is_null(), "{reply:#}");
        reply["result"]["value"].take()
    }

    /// Scrolls to an element, and gives the point that is this share of the way along it.
    pub fn point(&mut self, selector: &str, share: f64) -> (f64, f64) {
        let rect = self.value(&format!(
            "(one({selector:?}).scrollIntoView({{block: 'nearest'}}), box({selector:?}).toJSON())"
        ));
        let [x, y, width, height] =
            ["x", "y", "width", "height"].map(|it| rect[it].as_f64().unwrap());
        (x + share * width, y + height / 2.0)
    }

    pub fn mouse(&mut self, action: &str, (x, y): (f64, f64)) {
        let event = json!({"type": action, "x": x, "y": y, "button": "left", "clickCount": 1});
        self.call("Input.dispatchMouseEvent", event);
    }

    pub fn click_at(&mut self, selector: &str, share: f64) {
        let point = self.point(selector, share);
        ["mousePressed", "mouseReleased"].into_iter().for_each(|action| self.mouse(action, point));
    }

    pub fn click(&mut self, selector: &str) {
        self.click_at(selector, 0.5);
    }

    /// Presses and releases a key. `code` is its Windows key code, and `text` what it types.
    pub fn press(&mut self, key: &str, code: u32, text: &str) {
        for (action, text) in [("keyDown", text), ("keyUp", "")] {
            let event =
                json!({"type": action, "key": key, "windowsVirtualKeyCode": code, "text": text});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Types one key after another.
    pub fn type_text(&mut self, text: &str) {
        text.chars().map(String::from).for_each(|key| self.press(&key, 0, &key));
    }

    /// Moves a finger from a point by this many pixels.
    pub fn swipe(&mut self, (x, y): (f64, f64), (right, down): (f64, f64)) {
        for step in 0..=10 {
            let part = f64::from(step) / 10.0;
            let action = if step == 0 { "touchStart" } else { "touchMove" };
            let points = json!([{"x": x + part * right, "y": y + part * down}]);
            self.call("Input.dispatchTouchEvent", json!({"type": action, "touchPoints": points}));
        }
        self.call("Input.dispatchTouchEvent", json!({"type": "touchEnd", "touchPoints": []}));
    }
}

impl Drop for Chromium {
    /// It exits when its pipe closes.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = std::io::copy(&mut self.replies, &mut std::io::sink());
        let _ = self.process.wait();
    }
}
