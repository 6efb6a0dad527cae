//! Cuts a command line into words and operators. Unlike `shlex`, it keeps the operators and the
//! backslashes of Windows paths, and takes a broken line.

/// A word without its quotes, or an operator.
#[derive(Default)]
pub struct Piece {
    pub text: String,
    pub is_operator: bool,
    pub is_quoted: bool,
    /// Whether there is a space before it. Without one, what follows `&` may be the rest of a password.
    pub is_apart: bool,
}

/// The longer before the shorter.
const OPERATORS: [&str; 19] = [
    "2>&1", "<<<", "&&", "||", "|&", "$(", "<(", ">>", ">&", "<<", "2>", "|", "&", ";", "(", ")",
    "<", ">", "`",
];

pub fn split(line: &str) -> Vec<Piece> {
    let (mut pieces, mut rest) = (Vec::new(), line);
    let operator = |text: &str| OPERATORS.into_iter().find(|own| text.starts_with(own));
    loop {
        let is_apart = pieces.is_empty() || rest.starts_with(char::is_whitespace);
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
        if let Some(after) = rest.strip_prefix("\\\n") {
            rest = after;
        } else if let Some(own) = operator(rest).or(rest.starts_with('\n').then_some(";")) {
            pieces.push(Piece {
                text: own.to_owned(),
                is_operator: true,
                is_quoted: false,
                is_apart,
            });
            rest = &rest[own.len()..];
        } else if rest.is_empty() {
            return pieces;
        } else {
            let mut word = Piece { is_apart, ..Piece::default() };
            let (mut quote, mut chars) = (None, rest.chars());
            while let Some(c) = chars.clone().next() {
                if quote.is_none()
                    && (c.is_whitespace() || c != '2' && operator(chars.as_str()).is_some())
                {
                    break;
                }
                chars.next();
                match c {
                    // Elsewhere a backslash is part of a Windows path.
                    '\\' if chars
                        .as_str()
                        .starts_with(['"', '\'', ' ', ';', '&', '|', '(', ')']) =>
                    {
                        word.text.extend(chars.next());
                    }
                    _ if quote == Some(c) => quote = None,
                    '"' | '\'' if quote.is_none() => (quote, word.is_quoted) = (Some(c), true),
                    _ => word.text.push(c),
                }
            }
            rest = chars.as_str();
            pieces.push(word);
        }
    }
}

/// `npx` of `C:\Tools\NPX.cmd`.
pub fn program(word: &str) -> String {
    let name = word.rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase();
    let stem = [".exe", ".cmd", ".bat"].iter().find_map(|ending| name.strip_suffix(ending));
    stem.unwrap_or(&name).to_owned()
}

/// Programs that run the command which follows them.
pub const WRAPPERS: &str =
    "env sudo exec nohup time command xargs export wsl if then else elif do while ! {";
pub const SHELLS: &str = "sh bash zsh dash fish cmd powershell pwsh";
/// The flags after which a shell takes a command line.
pub const SCRIPT_FLAGS: &str = "-c -lc -ic -ec -cl /c /C /k -Command -command";

/// The name and value of `NAME=value`. A token that ends in `=` has no value, and is none.
pub fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(name, value)| {
        crate::setup::mask::is_plain(name)
            && !name.starts_with('-')
            && !value.trim_matches('=').is_empty()
    })
}
