//! Notes that a server has a credential, and where. The value is never kept.

use super::config::Entry;
use crate::setup::mask::{self, MASK};
use crate::setup::tables::lists;
use crate::setup::words::is_one_of;

#[derive(Debug, Clone, PartialEq)]
pub struct Credential {
    /// Such as "variable GITHUB_TOKEN".
    pub place: String,
    pub held: Held,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Held {
    /// Written in the file. A grave one opens a cloud account or a database, or is a private key.
    Literal {
        grave: bool,
    },
    /// A reference with a default that is written in the file.
    Default,
    Elsewhere,
}

impl Entry {
    pub(super) fn add_credential(&mut self, place: String, held: Held) {
        match self.credentials.iter_mut().find(|own| own.place == place) {
            Some(own) if own.held == Held::Elsewhere => own.held = held,
            Some(_) => {}
            None => self.credentials.push(Credential { place, held }),
        }
    }

    /// `kind` is what has this name: a variable, a header, a flag or a setting.
    pub(super) fn read_value(&mut self, kind: &str, name: &str, value: &str) {
        let value = value.trim();
        let (is_named, is_url) = (mask::is_secret_name(name), value.contains("://"));
        let has_token = value.split([' ', '"', '=']).any(mask::is_token);
        let held = match () {
            () if is_url && let Some(held) = in_url(value) => held,
            () if !is_named && !has_token => {
                // Such as GOOGLE_CREDENTIALS_FILE.
                if !(mask::is_path(value) && lists().secret_name.matches_name(name)) {
                    return;
                }
                Held::Elsewhere
            }
            () if is_one_of(value, "true false") => return,
            () if value.contains(":-") && !value.contains(":-}") && value.contains("${") => {
                Held::Default
            }
            () if value.is_empty() || mask::is_reference(value) && !has_token => Held::Elsewhere,
            () if is_url && !name.to_ascii_lowercase().contains("webhook") => Held::Elsewhere,
            () if mask::is_path(value) && mask::name(value) == value && value.contains('.') => {
                Held::Elsewhere
            }
            () => Held::Literal {
                grave: lists().grave_secret.matches_name(name)
                    || ["AKIA", "-----BEGIN"].iter().any(|start| value.starts_with(start)),
            },
        };
        self.add_credential(
            format!("{kind} {}", if mask::is_plain(name) { name } else { MASK }),
            held,
        );
    }

    pub(super) fn read_url(&mut self, url: &str) {
        if let Some(held) = in_url(url) {
            let address = mask::name(&mask::without_defaults(url));
            let address = if address.contains("://") { &address } else { MASK };
            self.add_credential(format!("address {address}"), held);
        }
    }
}

/// A password before the host, a token in the path, or a secret in the query.
fn in_url(url: &str) -> Option<Held> {
    let url = mask::without_defaults(url);
    let (scheme, rest) = url.split_once("://").unwrap_or(("", &url));
    let (host, path) = rest.split_once(['/', '?']).unwrap_or((rest, ""));
    let has_port =
        |after: &str| after.split('/').next().is_some_and(|own| own.parse::<u16>().is_ok());
    let user = rest.rsplit_once('@').map(|(user, _)| user);
    let password = user.and_then(|user| user.split_once(':')).filter(|(name, password)| {
        !name.contains('/') && (host.contains('@') || !has_port(password))
    });
    let in_path =
        path.split(['/', '?', '&', ';', '#']).find_map(|part| match part.split_once('=') {
            Some((name, value)) => mask::is_secret_name(name).then_some(value),
            None => mask::looks_random(part).then_some(part),
        });
    let value = (password.map(|(_, password)| password))
        .or(user.filter(|user| host.contains('@') && mask::looks_random(user)))
        .or(in_path)?;
    Some(match value.is_empty() || mask::is_reference(value) {
        true => Held::Elsewhere,
        false => Held::Literal { grave: lists().grave_secret.matches_name(scheme) },
    })
}
