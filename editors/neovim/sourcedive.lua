vim.lsp.config("sourcedive", {
  cmd = { "sourcedive", "lsp" },
  filetypes = { "markdown", "csv", "tsv", "toml" },
  root_markers = { "sourcedive.toml" },
  workspace_required = true,
})
vim.lsp.enable("sourcedive")
vim.lsp.inlay_hint.enable()
