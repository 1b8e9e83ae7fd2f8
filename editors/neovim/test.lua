-- Writes a page in Neovim with the settings of the manual. `sourcedive` must be on PATH.
--   nvim --headless --clean -l editors/neovim/test.lua

dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), "sourcedive.lua"))

local wiki = vim.fn.tempname() .. " wiki"
vim.fn.mkdir(wiki .. "/content/fen", "p")
vim.fn.writefile({}, wiki .. "/sourcedive.toml")
local rules = { "# Rules", "", "```formula", "/// Whether it bites.", "def bites(hunger) = chance(ratio(hunger, 4))", "```" }
vim.fn.writefile(rules, wiki .. "/content/fen/rules.md")

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 20), "waited in vain for " .. what)
end

local function line(buffer, number)
  return vim.api.nvim_buf_get_lines(buffer, number - 1, number, true)[1]
end

-- The page is never saved.
vim.cmd.edit(vim.fn.fnameescape(wiki .. "/content/fen/toad.md"))
local page = vim.api.nvim_get_current_buf()
wait_for("the server", function() return #vim.lsp.get_clients({ bufnr = page }) == 1 end)
vim.api.nvim_buf_set_lines(page, 0, -1, true, { "# Toad", "", "Épée 🗡 `= bits(2)`" })
wait_for("a diagnostic", function() return #vim.diagnostic.get(page) == 1 end)
local typo = vim.diagnostic.get(page)[1]
assert(line(page, 3):sub(typo.col + 1, typo.end_col) == "bits", vim.inspect(typo))

vim.api.nvim_win_set_cursor(0, { 3, typo.col })
vim.lsp.buf.code_action({ apply = true })
wait_for("the fix", function() return line(page, 3) == "Épée 🗡 `= bites(2)`" and #vim.diagnostic.get(page) == 0 end)
wait_for("the value", function()
  local hint = vim.lsp.inlay_hint.get({ bufnr = page })[1]
  return hint ~= nil and hint.inlay_hint.label == "50%"
end)

local function ask(method)
  local answers = vim.lsp.buf_request_sync(page, method, vim.lsp.util.make_position_params(0, "utf-16"), 60000)
  return select(2, next(answers)).result
end
assert(ask("textDocument/hover").contents.value:find("Whether it bites.", 1, true))
assert(vim.iter(ask("textDocument/completion").items):any(function(item) return item.label == "bites" end))

vim.lsp.buf.definition()
wait_for("the definition", function() return vim.api.nvim_get_current_line():find("^def bites") ~= nil end)
wait_for("the server there", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.lsp.buf.rename("gnaws")
wait_for("the rename", function() return line(page, 3) == "Épée 🗡 `= gnaws(2)`" end)
assert(vim.api.nvim_get_current_line():find("^def gnaws"))

vim.fn.delete(wiki, "rf")
print("Neovim wrote a page with the language server.\n")
