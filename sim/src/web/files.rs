//! The page's files, embedded in the program.

macro_rules! page_files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = page_files![
    "board.css",
    "card.js",
    "commands.js",
    "console.js",
    "devices.css",
    "dom.js",
    "icon.svg",
    "index.html",
    "io-board.css",
    "keyboard.js",
    "kit.js",
    "link.js",
    "log.js",
    "main.js",
    "modules.css",
    "page.css",
    "pane.js",
    "screen-board.css",
    "side.css",
    "sound.js",
    "stored.js",
    "traces.svg",
    "words.js",
    "devices/buttons.js",
    "devices/buzzer.js",
    "devices/card.js",
    "devices/digits.js",
    "devices/dots.js",
    "devices/lamps.js",
    "devices/levers.js",
    "devices/motor.js",
    "devices/number.js",
    "devices/part.js",
    "devices/picture.js",
    "devices/port.js",
    "devices/screen.js",
    "devices/speaker.js",
    "devices/text.js",
    "devices/value.js",
    "words/en.js",
    "words/ko.js",
    "words/zh.js"
];

/// A file's media type and text.
pub fn find(name: &str) -> Option<(&'static str, &'static str)> {
    let &(_, text) = FILES.iter().find(|&&(known, _)| known == name)?;
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        _ => "image/svg+xml",
    };
    Some((media_type, text))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn every_file_of_the_page_is_embedded() {
        let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/web/page");
        for folder in ["", "devices", "words"] {
            for path in page.join(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()) {
                let name = path.strip_prefix(&page).unwrap().to_str().unwrap();
                assert!(path.is_dir() || find(name).is_some(), "add {name} to FILES");
            }
        }
    }
}
