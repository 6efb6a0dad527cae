//! No reply may panic the reader, or leave a session that does not open.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    caap_workbench::internals::import(bytes);
    caap_workbench::internals::import_edited(bytes);
});
