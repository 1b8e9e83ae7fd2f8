// Starts `sourcedive lsp` for the files of a wiki. All that it knows of a wiki comes from there.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

exports.activate = async () => {
  const command = vscode.workspace.getConfiguration("sourcedive").get("path", "sourcedive");
  const documentSelector = [
    { scheme: "file", language: "markdown" },
    { scheme: "file", pattern: "**/*.{mdx,csv,tsv,json,yaml,yml}" },
    { scheme: "file", pattern: "**/sourcedive.toml" },
  ];
  client = new LanguageClient("sourcedive", { command, args: ["lsp"] }, { documentSelector });
  await client.start().catch(() => {
    vscode.window.showErrorMessage(`Cannot run "${command} lsp". Install sourcedive, or set sourcedive.path.`);
  });
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
