const { LanguageClient } = require("vscode-languageclient/node");

/**
 * Starts `puz lsp` for .puz files.
 * @param {import("vscode").ExtensionContext} context
 * @returns {Promise<void>}
 */
exports.activate = async (context) => {
  const server = { command: "puz", args: ["lsp"] };
  const client = new LanguageClient("puz", server, { documentSelector: [{ language: "puz" }] });
  context.subscriptions.push(client);
  await client.start();
};
