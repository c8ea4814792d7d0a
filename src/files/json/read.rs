//! JSON as people write it, for configs and scenes.
//!
//! serde_json does the parsing. Each value stays a slice of the source until it is asked for, so
//! that any error about it, however late, can mark its position.

use crate::files::{Problem, Source, problem::is_typo};
use crate::geom::Colour;
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{de::StrRead, value::RawValue};
use std::{borrow::Cow, cell::RefCell, collections::BTreeSet, iter::from_fn};

/// The most unknown keys that one file gets warnings for.
const MAX_WARNINGS: usize = 20;

/// The most items in a list or an object. Each takes many times its bytes in memory.
const MAX_ITEMS: usize = 10_000_000;

/// A JSON text, and the warnings that reading it has raised.
pub struct JsonDocument<'a> {
    source: &'a Source,
    unknown_keys: RefCell<BTreeSet<String>>,
    warnings: RefCell<Vec<Problem>>,
}

/// A value in a [`JsonDocument`], and the key that it, or the list it is in, stands under.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    document: &'a JsonDocument<'a>,
    key: &'a str,
    text: &'a str,
}

impl<'a> JsonDocument<'a> {
    /// Starts to read `source`.
    pub fn new(source: &'a Source) -> Self {
        Self { source, unknown_keys: RefCell::default(), warnings: RefCell::default() }
    }

    /// The top value, once the whole text is known to be JSON.
    pub fn root(&'a self) -> Result<Value<'a>, Problem> {
        let text = self.source.text();
        let raw: &RawValue = serde_json::from_str(text).map_err(|error| self.syntax_error(text, &error))?;
        if let Some((_, lost)) = text.match_indices(char::REPLACEMENT_CHARACTER).next() {
            let problem = self.source.error(lost, "this character cannot be read, as the file is not in UTF-8");
            self.warnings.borrow_mut().push(problem.with_help("save it as UTF-8, not ANSI").into_omission());
        }
        Ok(Value { document: self, key: "", text: raw.get() })
    }

    /// Takes the warnings so far.
    pub fn take_warnings(&self) -> Vec<Problem> {
        self.warnings.take()
    }

    fn syntax_error(&self, parsed: &str, error: &serde_json::Error) -> Problem {
        let line: usize = parsed.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let at = if error.is_eof() { parsed.trim_end().len() } else { line + error.column() };
        let (before, rest) = parsed.split_at(parsed.floor_char_boundary(at.saturating_sub(1)));
        let cause = error.to_string();
        let cause = cause.split(" at line ").next().unwrap_or_default();
        let problem = self.source.error(&rest[..rest.ceil_char_boundary(1)], format!("this is not JSON: {cause}"));
        let (before, word) = (before.trim_end(), rest.chars().next().filter(|_| !error.is_eof()));
        problem.with_help(match word {
            _ if parsed.trim().is_empty() => "the file is empty",
            None => "the file ends too soon: close every \", [ and {",
            Some('“' | '”' | '„' | '‘' | '’' | '\'') => "use straight double quotes: \"",
            Some('/' | '#') => "JSON has no comments: remove this one",
            Some('`') => "remove the Markdown fence",
            Some(']' | '}') if before.ends_with(',') => "remove the comma before this",
            Some('0'..='9') if before.ends_with(',') => "write decimals with a point, and keys in double quotes",
            Some(c) if c.is_whitespace() && !c.is_ascii() => "replace this no-break space with a plain one",
            _ if cause.starts_with("expected `:`") => "put a colon after the key",
            _ if cause.starts_with("expected `,`") => "put a comma between items, and match each bracket",
            _ if cause.starts_with("trailing") => {
                "a file holds one object: remove what follows it, or match the brackets"
            }
            _ if ["True", "False", "None"].iter().any(|word| rest.starts_with(word)) => "write true, false or null",
            Some(',') => "remove this comma, or put a value before it",
            _ => "put keys and text in double quotes, and write numbers like -0.5",
        })
    }
}

impl<'a> Value<'a> {
    /// An error that marks this value.
    pub fn error(&self, message: impl Into<String>) -> Problem {
        self.document.source.error(self.text, message)
    }

    /// An error that marks this value, names its key and says what it `must be`.
    pub fn must_be(&self, what: &str) -> Problem {
        let problem = self.error(format!("{} must be {what}", self.subject()));
        let is_cut_off = ["\"@{", "\"System."].iter().any(|start| self.text.starts_with(start));
        if is_cut_off { problem.with_help("PowerShell cut it off: give ConvertTo-Json -Depth 10") } else { problem }
    }

    /// The error for an object that lacks the key `name`. It marks a key that looks like a typo of it, if there is one.
    pub fn lacks(&self, name: &str, message: &str, help: &str) -> Problem {
        let is_misspelt = |key: &str| !key.eq_ignore_ascii_case(name) && is_typo(key, name);
        match self.entries().into_iter().flatten().find(|(_, value)| is_misspelt(value.key)) {
            Some((key, value)) => key.error(message).with_suggestion(value.key, [name]),
            None => self.error(message).with_help(help),
        }
    }

    fn subject(&self) -> String {
        if self.key.is_empty() { "the file".into() } else { format!("\"{}\"", self.key) }
    }

    /// Whether it is a list.
    pub fn is_list(&self) -> bool {
        self.text.starts_with('[')
    }

    /// A finite number, in quotes or not.
    pub fn number(&self) -> Result<f64, Problem> {
        let number = self.text.trim_matches('"').trim().parse().ok();
        number.filter(|number: &f64| number.is_finite()).ok_or_else(|| self.must_be("a number, such as 1.5"))
    }

    /// `true` or `false`, in quotes or not.
    pub fn boolean(&self) -> Result<bool, Problem> {
        self.text.trim_matches('"').to_ascii_lowercase().parse().map_err(|_| self.must_be("true or false"))
    }

    /// A string.
    pub fn string(&self) -> Result<Cow<'a, str>, Problem> {
        match self.text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
            Some(plain) if !plain.contains('\\') => Ok(plain.into()),
            _ => serde_json::from_str(self.text).map(Cow::Owned).map_err(|_| self.must_be("text in double quotes")),
        }
    }

    /// A CSS colour.
    pub fn colour(&self) -> Result<Colour, Problem> {
        let colour = self.string().ok().and_then(|text| crate::files::parse_colour(&text));
        colour.ok_or_else(|| self.must_be("a CSS colour name such as \"tomato\", or \"#rrggbb\""))
    }

    /// The items of a list, of which there may be 10 million.
    pub fn list(&self) -> Result<Vec<Self>, Problem> {
        self.list_up_to(MAX_ITEMS)
    }

    /// The same with another limit, in whole millions.
    pub fn list_up_to(&self, most: usize) -> Result<Vec<Self>, Problem> {
        let items = self.parts(most, "a list in [ ]", |text, parts| text.deserialize_seq(parts))?;
        Ok(items.into_iter().map(|item| Self { text: item.get(), ..*self }).collect())
    }

    /// The keys and values of an object whose keys are the user's own names, in order.
    pub fn entries(&self) -> Result<impl Iterator<Item = (Self, Self)> + use<'a>, Problem> {
        let (parts, this) =
            (self.parts(MAX_ITEMS, "an object in { }", |text, parts| text.deserialize_map(parts))?, *self);
        Ok((0..parts.len()).step_by(2).map(move |at| {
            let (key, value) = (parts[at], parts[at + 1]);
            let value = Self { key: key.get().trim_matches('"'), text: value.get(), ..this };
            (Self { text: key.get(), ..this }, value)
        }))
    }

    /// The value under `name`, if this is an object that has one. Unlike [`Self::fields`], it warns of no other key.
    pub fn get(&self, name: &str) -> Option<Self> {
        let is_named = |key: &Self| key.string().is_ok_and(|key| key.trim().eq_ignore_ascii_case(name));
        self.entries().ok()?.find(|(key, _)| is_named(key)).map(|(_, value)| value).filter(|value| value.text != "null")
    }

    /// The values under each of `known` keys of an object; `None` if absent or `null`.
    ///
    /// Keys match in any letter case, and `color` is `colour`. A key given twice is an error. An
    /// unknown key raises one warning in the document, however often it appears.
    pub fn fields<const N: usize>(&self, known: [&str; N]) -> Result<[Option<Self>; N], Problem> {
        let mut found: [Option<Self>; N] = [None; N];
        for (key, value) in self.entries()? {
            let name = key.string()?;
            let name = if name.eq_ignore_ascii_case("color") { "colour" } else { name.trim() };
            match known.iter().position(|known| known.eq_ignore_ascii_case(name)) {
                Some(slot) if found[slot].is_some() => {
                    return Err(key.error(format!("\"{name}\" is given twice")).with_help("remove one of them"));
                }
                Some(slot) => found[slot] = Some(value),
                None => key.warn_unknown(name, &known),
            }
        }
        Ok(found.map(|value| value.filter(|value| value.text != "null")))
    }

    fn warn_unknown(&self, name: &str, known: &[&str]) {
        let mut seen = self.document.unknown_keys.borrow_mut();
        if seen.len() == MAX_WARNINGS || !seen.insert(name.to_owned()) {
            return;
        }
        let warning = self.error(format!("unknown key \"{name}\" is ignored")).into_omission();
        let warning = warning.with_help(format!("the keys here are {}", known.join(", ")));
        self.document.warnings.borrow_mut().push(warning.with_suggestion(name, known.iter().copied()));
    }

    /// Splits this value into its parts with `split`, or reports that it must be `what`.
    fn parts(
        &self,
        most: usize,
        what: &str,
        split: impl FnOnce(&mut serde_json::Deserializer<StrRead<'a>>, &mut RawMembers<'a>) -> serde_json::Result<()>,
    ) -> Result<Vec<&'a RawValue>, Problem> {
        let mut parts = RawMembers { found: Vec::new(), items: 0, most };
        match split(&mut serde_json::Deserializer::from_str(self.text), &mut parts) {
            Ok(()) => Ok(parts.found),
            Err(_) if parts.items <= most => Err(self.must_be(what)),
            Err(_) => {
                let message =
                    format!("{} has more items than the limit of {} million", self.subject(), most / 1_000_000);
                Err(self.error(message).with_help("split the file"))
            }
        }
    }
}

/// A list's items, or an object's keys and values alternating, as written. A map would lose their order, positions and
/// duplicates, and a plain vector would not stop at the limit.
struct RawMembers<'a> {
    found: Vec<&'a RawValue>,
    items: usize,
    most: usize,
}

impl<'a> RawMembers<'a> {
    fn add<E: Error>(&mut self, item: &[&'a RawValue]) -> Result<(), E> {
        self.found.extend(item);
        self.items += 1;
        if self.items > self.most { Err(E::custom("too many")) } else { Ok(()) }
    }
}

impl<'a> Visitor<'a> for &mut RawMembers<'a> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<S: SeqAccess<'a>>(self, mut list: S) -> Result<(), S::Error> {
        from_fn(|| list.next_element().transpose()).try_for_each(|item| self.add(&[item?]))
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<(), M::Error> {
        from_fn(|| map.next_entry().transpose()).try_for_each(|entry| self.add(&<[_; 2]>::from(entry?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_match_loosely_and_unknown_ones_warn_once() {
        let text = r#"[{"Color": "Tomato", "MASS": "2.5", "radus": 1}, {"radus": 2, "mass": null}]"#;
        let source = Source::new("a.json", text);
        let document = JsonDocument::new(&source);
        let items = document.root().unwrap().list().unwrap();
        let [colour, mass, radius] = items[0].fields(["colour", "mass", "radius"]).unwrap();
        assert_eq!(colour.unwrap().colour().unwrap(), Colour::hex(0xff6347));
        assert_eq!(mass.unwrap().number().unwrap(), 2.5);
        assert!(radius.is_none() && items[1].fields(["mass"]).unwrap()[0].is_none());
        let warnings = document.take_warnings();
        assert!(warnings.len() == 1 && warnings[0].to_string().contains("did you mean \"radius\"?"));
    }

    #[test]
    fn broken_json_is_refused_at_its_line() {
        for (text, line, hint) in [
            ("{\n “a”: 1}", 2, "straight double quotes"),
            ("{\"a\": [1,\n2,\n]}", 3, "remove the comma"),
            ("{\"a\": 1\n\n", 1, "EOF"),
            ("", 1, "empty"),
            ("{\n\"a\": 0,5}", 2, "with a point"),
            ("{\"a\" 1}", 1, "a colon"),
            ("{\"a\": 1\r\"b\": 2}", 2, "a comma"),
            ("{\"a\":\u{a0}1}", 1, "no-break space"),
            ("```json\n{}\n```", 1, "Markdown"),
        ] {
            let source = Source::new("a.json", text);
            let problem = JsonDocument::new(&source).root().map(|_| ()).unwrap_err();
            assert!(problem.line() == Some(line) && problem.to_string().contains(hint), "{problem}");
        }
    }
}
