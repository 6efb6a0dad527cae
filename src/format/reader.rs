//! Reads a JSON value as one of our types, and names the field that does not fit.
//!
//! `serde_path_to_error` does the same, but compiles every way of reading each type, which made the
//! page 40 kB heavier. This offers a type only the form that it asks for, so no struct reads a list.

use std::fmt::{self, Display};

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Expected, Unexpected, Visitor};
use serde_json::Value;

#[derive(Clone, Copy)]
pub struct Reader<'a>(pub &'a Value);

/// A field's path, and what is wrong there.
#[derive(Debug)]
pub struct Misfit(Box<[String; 2]>);

type Read<T> = Result<T, Misfit>;

impl Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [path, problem] = &*self.0;
        match path.strip_prefix('.').unwrap_or(path) {
            "" => f.write_str(problem),
            path => write!(f, "field `{path}`: {problem}"),
        }
    }
}

impl std::error::Error for Misfit {}

impl de::Error for Misfit {
    fn custom<T: Display>(problem: T) -> Self {
        Self::of(&problem)
    }
}

impl Misfit {
    fn of(problem: &dyn Display) -> Self {
        // With `arbitrary_precision`, this is all that serde_json says of `4.5` or `-1` for a count.
        let problem = problem
            .to_string()
            .replace("invalid number", "expected a whole number in range, such as 4");
        Self(Box::new([String::new(), problem]))
    }

    fn under(mut self, key: &str) -> Self {
        self.0[0].insert_str(0, &format!(".{key}"));
        self
    }

    fn at(mut self, index: usize) -> Self {
        self.0[0].insert_str(0, &format!("[{index}]"));
        self
    }
}

impl Reader<'_> {
    fn is_not(self, expected: &dyn Expected) -> Misfit {
        let found = match self.0 {
            Value::Null => Unexpected::Other("null"),
            Value::Bool(flag) => Unexpected::Bool(*flag),
            Value::Number(_) => Unexpected::Other("number"),
            Value::String(text) => Unexpected::Str(text),
            Value::Array(_) => Unexpected::Seq,
            Value::Object(_) => Unexpected::Map,
        };
        de::Error::invalid_type(found, expected)
    }
}

/// Methods that take one kind of value.
macro_rules! only {
    ($($($method:ident),+: $kind:ident($inner:ident), $visitor:ident => $read:expr;)+) => {$($(
        fn $method<V: Visitor<'a>>(self, $visitor: V) -> Read<V::Value> {
            match self.0 {
                Value::$kind($inner) => $read,
                _ => Err(self.is_not(&$visitor)),
            }
        }
    )+)+};
}

/// Methods for numbers, which serde_json parses as the type asks.
macro_rules! numbers {
    ($($method:ident)+) => {
        only! { $($method: Number(number), visitor => number.$method(visitor).map_err(|error| Misfit::of(&error));)+ }
    };
}

impl<'a> Deserializer<'a> for Reader<'a> {
    type Error = Misfit;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Read<V::Value> {
        match self.0 {
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
            scalar => scalar.deserialize_any(visitor).map_err(|error| Misfit::of(&error)),
        }
    }

    only! {
        deserialize_bool: Bool(flag), visitor => visitor.visit_bool(*flag);
        deserialize_str, deserialize_string, deserialize_identifier: String(text), visitor => visitor.visit_borrowed_str(text);
        deserialize_seq: Array(items), visitor => visitor.visit_seq(Items(items, 0));
        deserialize_map: Object(fields), visitor => visitor.visit_map(Fields(fields.iter(), "", &Value::Null));
    }

    numbers!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_i64 deserialize_f64);

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Read<V::Value> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Read<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'a>>(self, length: usize, visitor: V) -> Read<V::Value> {
        match self.0.as_array() {
            Some(items) if items.len() > length => {
                Err(de::Error::invalid_length(items.len(), &visitor))
            }
            _ => self.deserialize_seq(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Read<V::Value> {
        self.deserialize_map(visitor)
    }

    /// Our enums are plain words, or else carry a tag, which serde reads by itself.
    fn deserialize_enum<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Read<V::Value> {
        match self.0 {
            Value::String(word) => visitor.visit_enum(BorrowedStrDeserializer::new(word)),
            _ => Err(self.is_not(&"a string")),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>> i8 i16 i32 f32 char bytes byte_buf unit unit_struct tuple_struct
    }
}

/// A list, and the index of its next item.
struct Items<'a>(&'a [Value], usize);

impl<'a> de::SeqAccess<'a> for Items<'a> {
    type Error = Misfit;

    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        let Some(item) = self.0.get(self.1) else { return Ok(None) };
        self.1 += 1;
        seed.deserialize(Reader(item)).map(Some).map_err(|misfit| misfit.at(self.1 - 1))
    }
}

/// The fields still to come, and the key and value of the current one.
struct Fields<'a>(serde_json::map::Iter<'a>, &'a str, &'a Value);

impl<'a> de::MapAccess<'a> for Fields<'a> {
    type Error = Misfit;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        let Some((key, value)) = self.0.next() else { return Ok(None) };
        (self.1, self.2) = (key, value);
        seed.deserialize(BorrowedStrDeserializer::<Misfit>::new(key))
            .map(Some)
            .map_err(|misfit| misfit.under(key))
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Read<S::Value> {
        seed.deserialize(Reader(self.2)).map_err(|misfit| misfit.under(self.1))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::format::json::typed;

    #[derive(Debug, PartialEq, serde::Deserialize)]
    struct Tree {
        size: Option<[u32; 2]>,
        #[serde(default)]
        kids: Vec<Tree>,
    }

    #[test]
    fn a_misfit_is_named_by_its_path() {
        let leaf = Tree { size: Some([1, 2]), kids: Vec::new() };
        assert_eq!(
            typed(&json!({"kids": [{"size": [1, 2]}], "other": {}})),
            Ok(Tree { size: None, kids: vec![leaf] })
        );
        for (document, start) in [
            (
                json!({"kids": [{}, {"size": [1, -2]}]}),
                "field `kids[1].size[1]`: expected a whole number",
            ),
            (json!({"size": [1, 2, 3]}), "field `size`: invalid length 3"),
            (json!({"kids": null}), "field `kids`: invalid type: null"),
            (json!([null, []]), "invalid type: sequence"),
        ] {
            let problem = typed::<Tree>(&document).unwrap_err().to_string();
            assert!(problem.starts_with(start), "{problem}");
        }
    }
}
