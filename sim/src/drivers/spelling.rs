//! Help with a misspelled name.

/// A sentence that gives the nearest of the right spellings, or all of them if none is near.
pub fn suggestion(word: &str, known: &[&str]) -> String {
    let distance = |name: &str| strsim::osa_distance(&word.to_lowercase(), &name.to_lowercase());
    match known.iter().min_by_key(|name| distance(name)) {
        Some(name) if distance(name) <= 1 + name.len() / 4 => format!("Did you mean \"{name}\"?"),
        _ => format!("Use one of: {}.", known.join(", ")),
    }
}
