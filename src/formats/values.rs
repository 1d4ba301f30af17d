//! The values of other programs' JSON, which may be missing or of the wrong type.

use serde_json::Value as Json;

/// A whole number, which may be written as a string.
pub fn integer(value: &Json) -> Option<i64> {
    value.as_i64().or_else(|| value.as_str()?.trim().parse().ok())
}

pub fn items(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// Whether a value says no more than its absence would.
pub fn is_blank(value: &Json) -> bool {
    match value {
        Json::Null | Json::Bool(false) => true,
        Json::String(text) => text.trim().is_empty(),
        Json::Array(list) => list.iter().all(is_blank),
        Json::Object(map) => map.is_empty(),
        Json::Bool(true) | Json::Number(_) => false,
    }
}

/// A value as it stands in a sentence: a string has no quotes.
pub fn shown(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// What an object says under keys that are not `known`.
pub fn other_keys<'a>(
    object: &'a Json,
    known: &'a [&str],
) -> impl Iterator<Item = (&'a str, &'a Json)> {
    let entries = object.as_object().into_iter().flatten().map(|(key, it)| (key.as_str(), it));
    entries.filter(|(key, value)| !known.contains(key) && !is_blank(value))
}
