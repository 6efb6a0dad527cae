//! What is drawn from a session's seed. Draws are SHA-256, which is fixed for good and the same in
//! every build.

use sha2::{Digest, Sha256};

/// Names that tell no gender, so that any of them fits any story.
const PEOPLE: [&str; 32] = [
    "Adair", "Ainsley", "Amari", "Arden", "Blair", "Bryn", "Carey", "Corin", "Dara", "Devi",
    "Ellis", "Emery", "Farren", "Harper", "Imani", "Jules", "Kiran", "Lior", "Marlo", "Nico",
    "Noor", "Oakley", "Perry", "Quinn", "Reese", "Rowan", "Sasha", "Shay", "Tamsyn", "Teagan",
    "Wren", "Yuki",
];
const FIRMS: [&str; 16] = [
    "Aldwick",
    "Brackley",
    "Corvane",
    "Dunmarsh",
    "Elstow",
    "Fenwold",
    "Garrowby",
    "Holmvale",
    "Kestwick",
    "Larkmoor",
    "Marrable",
    "Northmere",
    "Ottervale",
    "Penhallow",
    "Rushmead",
    "Thornlea",
];

/// A number that depends on nothing but `seed` and `label`.
pub fn draw(seed: u64, label: &str) -> u64 {
    let hash = Sha256::digest(format!("{seed} {label}"));
    u64::from_be_bytes(hash[..8].try_into().expect("a hash is longer"))
}

/// Each placeholder and its value, for both twins of a pattern.
pub fn values(seed: u64, pattern_id: &str) -> Vec<(String, String)> {
    let own = |label: &str, range: usize| {
        (draw(seed, &format!("{pattern_id} {label}")) % range as u64) as usize
    };
    let mut people = PEOPLE.to_vec();
    let mut names: Vec<_> = (1..=4)
        .map(|number| {
            (format!("P{number}"), people.remove(own(&format!("person {number}"), people.len())))
        })
        .collect();
    names.push(("Org".to_owned(), FIRMS[own("firm", FIRMS.len())]));
    let both_cases = names.into_iter().flat_map(|(key, name)| {
        [(key.to_lowercase(), name.to_lowercase()), (key, name.to_owned())]
    });
    let markers = (1..=2).map(|number| {
        let digits = 10_000 + own(&format!("marker {number}"), 90_000);
        (format!("m{number}"), format!("{}-{digits}", ["KX", "VR"][number - 1]))
    });
    both_cases.chain(markers).map(|(key, value)| (format!("{{{key}}}"), value)).collect()
}

/// An item's id. It has no vowel, so it spells nothing, and no two characters that look alike.
pub fn opaque_id(seed: u64, label: &str) -> String {
    const LETTERS: &[u8] = b"bcdfghjkmnpqrstvwxz";
    const DIGITS: &[u8] = b"23456789";
    let mut number = draw(seed, label);
    let next = |set: &[u8]| {
        let chosen = set[(number % set.len() as u64) as usize];
        number /= set.len() as u64;
        char::from(chosen)
    };
    [LETTERS, LETTERS, DIGITS, LETTERS, LETTERS, DIGITS, LETTERS, LETTERS]
        .map(next)
        .iter()
        .collect()
}
