//! `puz lsp`: `editor` over the Language Server Protocol 3.17, on standard input and output.

mod answers;
mod connection;
mod server;
mod uri;
mod workspace;

use connection::Connection;
use puz_base::source::Diagnostic;
use server::Server;

use super::Session;
use crate::app::Outcome;

#[derive(clap::Args)]
pub struct Arguments {
    /// Some editors pass this; there is no other way to talk
    #[arg(long, hide = true)]
    stdio: bool,
    /// End when this process, the editor, has ended
    #[arg(long = "clientProcessId", value_name = "PID")]
    client_process_id: Option<u32>,
}

pub fn run(arguments: &Arguments, session: &mut Session) {
    let mut connection = Connection::open();
    connection.follow(arguments.client_process_id);
    match Server::new(connection).serve() {
        Ok(was_shut_down) => {
            session.record(if was_shut_down { Outcome::Done } else { Outcome::Failed });
        }
        Err(error) => {
            let diagnostic =
                Diagnostic::new(format!("the conversation with the editor broke: {error}"));
            session.refuse(diagnostic.hint("`puz lsp` is started by an editor, not by hand"));
        }
    }
}
