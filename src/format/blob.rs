//! A file's bytes, shared between copies of a session and hashed at most once.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::checked::Digest;

#[derive(Debug, Clone, Default)]
pub struct Blob(Arc<(Vec<u8>, OnceLock<Digest>)>);

impl Blob {
    pub fn sha256(&self) -> &Digest {
        self.0.1.get_or_init(|| Digest::of_bytes(self))
    }
}

impl Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0.0
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || **self == **other
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Arc::new((bytes, OnceLock::new())))
    }
}

impl From<&[u8]> for Blob {
    fn from(bytes: &[u8]) -> Self {
        bytes.to_vec().into()
    }
}
