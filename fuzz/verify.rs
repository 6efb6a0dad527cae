//! No zip may panic the verifier, and no edit to a bundle may verify with another score.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    caap_workbench::internals::verify_hostile(bytes);
});
