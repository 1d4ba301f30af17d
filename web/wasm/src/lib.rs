//! The library's playground requests, as the exports of a WebAssembly module.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn answer(request: &str) -> String {
    puz::playground::answer(request)
}

#[wasm_bindgen]
pub fn decode(bytes: &[u8]) -> String {
    puz::playground::decode(bytes)
}
