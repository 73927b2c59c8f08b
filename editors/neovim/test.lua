-- `typein lsp`, as Neovim's own client sees it. Run `nvim -u SETUP -l test.lua` with typein on PATH,
-- where SETUP holds the lines that docs/editors.md gives.

local folder = vim.fn.tempname() .. " £"
vim.fn.mkdir(folder)

local function check(what, actual, expected)
  assert(vim.deep_equal(actual, expected), ("%s: %s, not %s"):format(what, vim.inspect(actual), vim.inspect(expected)))
  io.write("ok  ", what, "\n")
end

--- For what the server does in its own time.
local function eventually(what, actual, expected)
  vim.wait(30000, function() return vim.deep_equal(actual(), expected) end, 10)
  check(what, actual(), expected)
end

local function write(name, lines)
  vim.fn.writefile(vim.tbl_map(function(line) return line .. "\r" end, lines), folder .. "/" .. name)
end

local function edit(name)
  vim.cmd.edit(vim.fn.fnameescape(folder .. "/" .. name))
  eventually("it attaches to " .. name, function() return #vim.lsp.get_clients({ bufnr = 0 }) end, 1)
end

local function go_to(text)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search([[\V]] .. text, "c") > 0, text)
end

local function marked()
  return vim.tbl_map(function(it)
    return vim.api.nvim_buf_get_text(0, it.lnum, it.col, it.end_lnum, it.end_col, {})[1]
  end, vim.diagnostic.get(0))
end

local function ask(method)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  params.context = { includeDeclaration = true, triggerKind = 1 }
  return assert(client:request_sync("textDocument/" .. method, params, 30000)).result
end

local function line(number)
  return function() return vim.fn.getline(number) end
end

write("game.bas", {
  "# 😀",
  '10 PRINT "£Ⓐ": lNK 2: LET score=0',
  "25 gosub 100:poke 23692,255: STOP",
  "# include: draw.bas",
})
write("draw.bas", { '100 PRINT "Ⓐ";score: RETURN' })
write("game.zxt", { 'load "game.bas"', 'test "😀" now' })

edit("game.zxt")
eventually("a script's mistake is marked", marked, { "now" })
edit("game.bas")
eventually("an error is marked after £ and Ⓐ", marked, { "lNK" })
go_to("lNK")
vim.lsp.buf.code_action({ apply = true, context = { only = { "quickfix" } } })
eventually("a quick fix mends it", line(2), '10 PRINT "£Ⓐ": INK 2: LET score=0')
eventually("the mark goes", marked, {})
eventually("it is coloured", function()
  return (vim.lsp.semantic_tokens.get_at_pos(0, 1, #'10 PRINT "£Ⓐ": ')[1] or {}).type
end, "keyword")

go_to("23692")
check("a system variable is named", ask("hover").contents.value:match("SCR_CT"), "SCR_CT")
go_to("STOP")
check("keywords are offered", vim.iter(ask("completion")):any(function(it) return it.label == "GO SUB" end), true)
vim.lsp.buf.format({ timeout_ms = 30000 })
check("it is formatted", line(3)(), "  25 GO SUB 100: POKE 23692,255: STOP")
vim.lsp.buf.code_action({ apply = true, context = { only = { "source" } } })
eventually("it is renumbered", line(3), "  20 GO SUB 100: POKE 23692,255: STOP")

go_to("score")
check("references are found across files", #ask("references"), 2)
vim.lsp.buf.rename("points")
eventually("a variable is renamed", line(2), '  10 PRINT "£Ⓐ": INK 2: LET points=0')
go_to("100")
vim.lsp.buf.definition()
eventually("a jump leads into the renamed include", line("."), '100 PRINT "Ⓐ";points: RETURN')
check("the outline has the subroutine", ask("documentSymbol")[1].name, "100")
