-- Edits a script in headless Neovim, which is set up by the manual's own lines.
local manual = table.concat(vim.fn.readfile("docs/editors.md"), "\n")
assert(loadstring(manual:match("```lua\n(.-)```")))()
vim.cmd("filetype on")

local function wait_for(what, condition)
    assert(vim.wait(30000, condition), "gave up waiting for " .. what)
end

local function ask(method)
    local client = vim.lsp.get_clients()[1]
    return assert(client:request_sync(method, vim.lsp.util.make_position_params(0, "utf-16"), 30000, 0)).result
end

local folder = vim.fn.tempname() .. " é"
vim.fn.mkdir(folder .. "/lib", "p")
vim.fn.writefile({ 'include = ["lib"]' }, folder .. "/lslvm.toml")
vim.fn.writefile({ "greet(string name) {", "    llSay(0, name);", "}" }, folder .. "/lib/greet.lsl")
local script = { '#include "greet.lsl"', "default { state_entry() {", '    greet("😀" + nobody);', "} }" }
vim.fn.writefile(script, folder .. "/a.lsl")
vim.cmd.edit(vim.fn.fnameescape(folder .. "/a.lsl"))

wait_for("an error", function() return #vim.diagnostic.get(0) == 1 end)
local error_found = vim.diagnostic.get(0)[1]
assert(script[error_found.lnum + 1]:sub(error_found.col + 1, error_found.end_col) == "nobody")

vim.api.nvim_buf_set_text(0, 2, error_found.col, 2, error_found.end_col, { "llGetDate()" })
wait_for("the error to go", function() return #vim.diagnostic.get(0) == 0 end)
wait_for("sizes", function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) == 2 end)

vim.fn.search("llGetDate")
assert(ask("textDocument/hover").contents.value:find("string llGetDate()", 1, true))
assert(vim.iter(ask("textDocument/completion")):any(function(item) return item.label == "greet" end))

vim.fn.search([[greet(]])
local caller = vim.api.nvim_get_current_buf()
vim.lsp.buf.definition()
wait_for("the definition", function() return vim.fn.getline(".") == "greet(string name) {" end)
wait_for("its file to be opened", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.lsp.buf.rename("hail")
wait_for("the rename", function() return vim.fn.getline(".") == "hail(string name) {" end)
assert(vim.fn.getbufoneline(caller, 3):find("hail(", 1, true))

vim.fn.writefile({ "object box a.lsl", "owner touches bx" }, folder .. "/a.scene")
vim.cmd.edit({ vim.fn.fnameescape(folder .. "/a.scene"), mods = { hide = true } })
wait_for("the scene's mistake", function() return (vim.diagnostic.get(0)[1] or {}).lnum == 1 end)
print("Neovim: ok\n")
