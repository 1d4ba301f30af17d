use serde_json::{Value, json};

use crate::harness::{Folder, piped};

/// Holds a conversation, and gives what the server said between its greeting and its farewell.
fn converse(messages: &[(&str, Value)]) -> Vec<Value> {
    let opening = [("initialize", json!({"capabilities": {}})), ("initialized", json!({}))];
    let closing = [("shutdown", Value::Null), ("exit", Value::Null)];
    let mut input = String::new();
    for (id, (method, params)) in opening.iter().chain(messages).chain(&closing).enumerate() {
        let mut message = json!({"jsonrpc": "2.0", "method": method, "params": params});
        if !method.contains("/did") && !["initialized", "exit"].contains(method) {
            message["id"] = id.into();
        }
        input += &format!("Content-Length: {}\r\n\r\n{message}", message.to_string().len());
    }
    let output = piped("lsp", input).expect(0);
    let bodies =
        output.split("Content-Length: ").skip(1).map(|part| part.split_once("\r\n\r\n").unwrap().1);
    let replies: Vec<Value> = bodies.map(|body| serde_json::from_str(body).unwrap()).collect();
    assert_eq!(replies[0]["result"]["capabilities"]["hoverProvider"], true);
    replies[1..replies.len() - 1].to_vec()
}

fn open(uri: &str, text: &str) -> (&'static str, Value) {
    (
        "textDocument/didOpen",
        json!({"textDocument": {"uri": uri, "languageId": "puz", "version": 1, "text": text}}),
    )
}

fn change(uri: &str, text: &str) -> (&'static str, Value) {
    (
        "textDocument/didChange",
        json!({"textDocument": {"uri": uri, "version": 2}, "contentChanges": [{"text": text}]}),
    )
}

fn at(uri: &str, line: u32, character: u32) -> Value {
    json!({"textDocument": {"uri": uri}, "position": {"line": line, "character": character}})
}

fn range(line: u32, from: u32, to: u32) -> Value {
    json!({"start": {"line": line, "character": from}, "end": {"line": line, "character": to}})
}

#[test]
fn a_mistake_is_shown_completed_and_mended() {
    let uri = "untitled:puzzle";
    let replies = converse(&[
        open(uri, "use sudoku\nrule \"数 🧩\" r1c1.digt == 1\n"),
        ("textDocument/completion", at(uri, 1, 19)),
        change(uri, "use sudoku\nrule \"数 🧩\" r1c1.digit==1\n"),
        ("textDocument/hover", at(uri, 1, 19)),
        ("textDocument/definition", at(uri, 1, 19)),
        ("textDocument/formatting", at(uri, 0, 0)),
        ("textDocument/rename", at(uri, 0, 0)),
        ("textDocument/hover", at("untitled:other", 0, 0)),
    ]);
    let [opened, completed, changed, hovered, defined, formatted, renamed, elsewhere] =
        &replies[..]
    else {
        panic!("{replies:?}")
    };
    let error = &opened["params"]["diagnostics"][0];
    assert_eq!(error["range"], range(1, 17, 21));
    assert_eq!(error["message"], "a cell has no `digt`\nhint: did you mean `digit`?");
    let digit =
        completed["result"].as_array().unwrap().iter().find(|item| item["label"] == "digit");
    assert_eq!(digit.unwrap()["textEdit"]["range"], range(1, 17, 21));
    assert_eq!(changed["params"]["diagnostics"], json!([]));
    assert_eq!(hovered["result"]["range"], range(1, 17, 22));
    assert!(
        hovered["result"]["contents"]["value"].as_str().unwrap().contains("find digit on cells")
    );
    assert!(defined["result"]["uri"].as_str().unwrap().ends_with("/library/sudoku.puz"));
    assert_eq!(formatted["result"][0]["newText"], "use sudoku\nrule \"数 🧩\" r1c1.digit == 1\n");
    assert_eq!([&renamed["error"]["code"], &elsewhere["error"]["code"]], [-32601, -32602]);
}

#[test]
fn a_used_file_counts_as_it_stands_in_the_editor() {
    let folder = Folder::with(&[("my rules.puz", "find star on cells\n"), ("a.puz", "")]);
    let uri = |name| format!("file://{}", folder.path(name).display()).replace(' ', "%20");
    let (puzzle, rules) = (uri("a.puz"), uri("my rules.puz"));
    let replies = converse(&[
        open(&puzzle, "use \"my rules.puz\"\nrule \"A\" r1c1.star\n"),
        ("textDocument/definition", at(&puzzle, 1, 15)),
        open(&rules, "find moon on cells\n"),
    ]);
    assert_eq!(replies[0]["params"]["diagnostics"], json!([]));
    assert!(replies[1]["result"]["uri"].as_str().unwrap().ends_with("/my%20rules.puz"));
    assert_eq!(replies[1]["result"]["range"], range(0, 5, 9));
    assert_eq!(replies[2]["params"]["uri"], puzzle);
    assert_eq!(replies[2]["params"]["diagnostics"][0]["range"], range(1, 14, 18));
}

#[test]
fn what_is_not_the_protocol_is_refused() {
    piped("lsp", "hello\n").expect(2);
}
