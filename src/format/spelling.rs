//! Suggestions for a misspelt name. The build script uses this file too.

/// The valid name that is closest to `given`, ignoring letter case.
pub fn nearest<'a>(given: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance is quadratic, and no valid name is this long.
    let given: String = given.chars().take(64).flat_map(char::to_lowercase).collect();
    valid.into_iter().min_by_key(|name| strsim::osa_distance(&given, &name.to_lowercase()))
}

/// Checks that `given` is one of `valid`. The error names the nearest one.
pub fn one_of<'a>(
    given: &str,
    noun: &str,
    valid: impl IntoIterator<Item = &'a str> + Clone,
) -> Result<(), String> {
    if valid.clone().into_iter().any(|name| name == given) {
        return Ok(());
    }
    Err(unknown(given, noun, valid))
}

/// Says that `given` is none of `valid`, and names the nearest one.
pub fn unknown<'a>(given: &str, noun: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let hint = nearest(given, valid).map(|name| format!("; the nearest is \"{name}\""));
    format!("there is no {noun} {given:?}{}", hint.unwrap_or_default())
}
